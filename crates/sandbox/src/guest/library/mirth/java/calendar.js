// `java.util.Calendar`.

import { unsupported } from "../unsupported.js";
import { JavaObject, asInt, asLong, defineClass } from "./classes.js";
import { EPOCH, MONTHS, WEEKDAYS, clockAt, daysInMonth, millisecondsOf, weekOf } from "./clock.js";
import { JavaDate, TimeZone, asTime, asZone } from "./dates.js";
import { DAY, HOUR, MINUTE, serverZone } from "./zone.js";

/** @typedef {import("./clock.js").Clock} Clock */

const FIELDS = {
  YEAR: 1,
  MONTH: 2,
  WEEK_OF_YEAR: 3,
  DATE: 5,
  DAY_OF_MONTH: 5,
  DAY_OF_YEAR: 6,
  DAY_OF_WEEK: 7,
  AM_PM: 9,
  HOUR: 10,
  HOUR_OF_DAY: 11,
  MINUTE: 12,
  SECOND: 13,
  MILLISECOND: 14,
};

/** @type {Record<number, keyof Clock>} */
const SETTABLE = {
  [FIELDS.YEAR]: "year",
  [FIELDS.MONTH]: "month",
  [FIELDS.DATE]: "day",
  [FIELDS.HOUR_OF_DAY]: "hour",
  [FIELDS.MINUTE]: "minute",
  [FIELDS.SECOND]: "second",
  [FIELDS.MILLISECOND]: "millisecond",
};

/** @type {Record<number, number>} */
const LENGTHS = {
  [FIELDS.WEEK_OF_YEAR]: 7 * DAY,
  [FIELDS.DATE]: DAY,
  [FIELDS.DAY_OF_YEAR]: DAY,
  [FIELDS.DAY_OF_WEEK]: DAY,
  [FIELDS.HOUR]: HOUR,
  [FIELDS.HOUR_OF_DAY]: HOUR,
  [FIELDS.MINUTE]: MINUTE,
  [FIELDS.SECOND]: 1000,
  [FIELDS.MILLISECOND]: 1,
};

/**
 * @template T
 * @param {Record<number, T>} table
 * @param {unknown} field
 */
function entryFor(table, field) {
  if (asInt(field) in table) return table[asInt(field)];
  throw unsupported(new Error("this field of a Calendar is not supported here"));
}

export class Calendar extends JavaObject {
  #zone = serverZone();
  #time = Date.now();
  /** What was set since the time was last read. Java carries fields over only then. */
  #pending = /** @type {Clock | undefined} */ (undefined);

  /** @param {unknown[]} values nothing, a zone, or a year and the fields after it */
  constructor(...values) {
    super();
    if (values.length === 1) this.#zone = asZone(values[0]);
    if (values.length <= 1) return;
    this.clear();
    this.set(...values);
  }

  /** @param {unknown[]} zone */
  static getInstance(...zone) {
    return new Calendar(...zone);
  }

  #clock() {
    const time = this.getTimeInMillis();
    return clockAt(time + this.#zone.offsetAt(time));
  }

  getTimeInMillis() {
    if (this.#pending) this.setTimeInMillis(this.#zone.timeAt(millisecondsOf(this.#pending)));
    return this.#time;
  }

  /** @param {unknown} time */
  setTimeInMillis(time) {
    this.#time = asLong(time);
    this.#pending = undefined;
  }

  getTime() {
    return new JavaDate(this.getTimeInMillis());
  }

  /** @param {unknown} date */
  setTime(date) {
    this.setTimeInMillis(asTime(date));
  }

  getTimeZone() {
    return new TimeZone(this.#zone);
  }

  /** @param {unknown} zone */
  setTimeZone(zone) {
    this.#zone = asZone(zone);
  }

  /** @param {unknown} [field] */
  clear(field) {
    if (field === undefined) this.#pending = { ...EPOCH };
    else entryFor({}, field);
  }

  /** @param {unknown} field */
  get(field) {
    const clock = this.#clock();
    if (asInt(field) === FIELDS.WEEK_OF_YEAR) return weekOf(clock).week;
    const derived = {
      [FIELDS.DAY_OF_YEAR]: clock.dayOfYear,
      [FIELDS.DAY_OF_WEEK]: clock.weekday + 1,
      [FIELDS.AM_PM]: Math.floor(clock.hour / 12),
      [FIELDS.HOUR]: clock.hour % 12,
    };
    return derived[asInt(field)] ?? clock[entryFor(SETTABLE, field)];
  }

  /** @param {unknown[]} values a field and its value, or a year and the fields after it */
  set(...values) {
    const names =
      values.length === 2 ? [entryFor(SETTABLE, values.shift())] : Object.values(SETTABLE);
    const clock = (this.#pending ??= this.#clock());
    values.forEach((value, at) => (clock[names[at]] = asInt(value)));
  }

  /** @type {(field: unknown, amount: unknown) => void} */
  add(field, amount) {
    const [clock, count] = [this.#clock(), asInt(amount)];
    if (count === 0) return;
    if (asInt(field) === FIELDS.YEAR || asInt(field) === FIELDS.MONTH) {
      const month = clock.month + count * (asInt(field) === FIELDS.YEAR ? 12 : 1);
      this.#pending = { ...clock, month, day: Math.min(clock.day, daysInMonth(clock.year, month)) };
      this.#pending = clockAt(millisecondsOf(this.#pending));
      return;
    }
    const length = entryFor(LENGTHS, field);
    const offsetBefore = this.#zone.offsetAt(this.#time);
    this.#time += count * length;
    // Whole days keep the time on the clock across a change to or from summer time.
    if (length >= DAY) this.#time += offsetBefore - this.#zone.offsetAt(this.#time);
  }

  /** @param {unknown} field */
  getActualMaximum(field) {
    const { year, month } = this.#clock();
    return entryFor({ [FIELDS.DATE]: daysInMonth(year, month) }, field);
  }

  /** @param {Calendar} other */
  compareTo(other) {
    return Math.sign(this.getTimeInMillis() - other.getTimeInMillis());
  }

  /** @param {unknown} other */
  before(other) {
    return other instanceof Calendar && this.compareTo(other) < 0;
  }

  /** @param {unknown} other */
  after(other) {
    return other instanceof Calendar && this.compareTo(other) > 0;
  }
}

Object.assign(Calendar, FIELDS, { AM: 0, PM: 1 });
MONTHS.forEach((name, at) => Reflect.set(Calendar, name.toUpperCase(), at));
WEEKDAYS.forEach((name, at) => Reflect.set(Calendar, name.toUpperCase(), at + 1));
defineClass("java.util.Calendar", Calendar);
defineClass("java.util.GregorianCalendar", Calendar);
