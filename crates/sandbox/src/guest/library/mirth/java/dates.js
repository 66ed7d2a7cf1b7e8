// `java.util.Date`, `TimeZone` and `SimpleDateFormat`.

import { unsupported } from "../unsupported.js";
import { JavaObject, TEXT, asLong, asText, defineClass, javaException } from "./classes.js";
import { javaString, noSuchMethod } from "./classes.js";
import { clockAt } from "./clock.js";
import { parseTime } from "./date-parse.js";
import { formatTime, partsOf } from "./date-pattern.js";
import { HOUR, MINUTE, Zone, serverZone } from "./zone.js";

/**
 * An argument for a Java `Date`, which Rhino also makes of a script's.
 * @param {unknown} value
 */
export function asTime(value) {
  if (value instanceof JavaDate || value instanceof Date) return value.getTime() || 0;
  throw value === null ? javaException("java.lang.NullPointerException") : noSuchMethod();
}

export class JavaDate extends JavaObject {
  #time;

  /** @param {unknown[]} values nothing, or milliseconds since 1970 */
  constructor(...values) {
    super();
    const [time = Date.now()] = values;
    if (values.length > 1 || typeof time === "string" || time instanceof String)
      throw noSuchMethod();
    this.#time = asLong(time);
  }

  #clock() {
    return clockAt(this.#time + serverZone().offsetAt(this.#time));
  }

  [TEXT]() {
    return formatTime(partsOf("EEE MMM dd HH:mm:ss z y"), this.#time, serverZone());
  }

  getTime() {
    return this.#time;
  }

  /** @param {unknown} time */
  setTime(time) {
    this.#time = asLong(time);
  }

  getYear() {
    return this.#clock().year - 1900;
  }

  getMonth() {
    return this.#clock().month;
  }

  getDate() {
    return this.#clock().day;
  }

  getDay() {
    return this.#clock().weekday;
  }

  getHours() {
    return this.#clock().hour;
  }

  getMinutes() {
    return this.#clock().minute;
  }

  getSeconds() {
    return this.#clock().second;
  }

  getTimezoneOffset() {
    return Math.trunc(-serverZone().offsetAt(this.#time) / MINUTE) + 0;
  }

  /** @param {unknown} other */
  before(other) {
    return this.#time < asTime(other);
  }

  /** @param {unknown} other */
  after(other) {
    return this.#time > asTime(other);
  }

  /** @param {unknown} other */
  compareTo(other) {
    return Math.sign(this.#time - asTime(other));
  }

  /** @param {unknown} other */
  equals(other) {
    return other instanceof JavaDate && other.#time === this.#time;
  }
}

/** Java's own abbreviations for zones. */
const SHORT_IDS = new Map([
  ["EST", new Zone("EST", -5 * HOUR)],
  ["MST", new Zone("MST", -7 * HOUR)],
  ["CST", new Zone("America/Chicago")],
  ["PST", new Zone("America/Los_Angeles")],
]);

/** @param {string} id */
function zoneNamed(id) {
  const [, sign, hours, minutes = 0] = /^GMT([+-])([01]?\d)(?::?([0-5]\d))?$/.exec(id) ?? [];
  if (sign) return Zone.at(Number(`${sign}1`) * (Number(hours) * HOUR + Number(minutes) * MINUTE));
  // Java takes a name that it does not know for GMT, even if only its case is wrong.
  const zone = /^(?:UTC|GMT|CET|[A-Z]\w+(?:\/[A-Z][\w+-]*)+)$/.test(id)
    ? new Zone(id)
    : SHORT_IDS.get(id);
  if (zone) return zone;
  throw unsupported(new Error("the time zone is not known; use a name such as Europe/Berlin"));
}

export class TimeZone extends JavaObject {
  #zone;
  #id;

  /**
   * @param {Zone} zone
   * @param {string} id
   */
  constructor(zone, id = zone.id) {
    super();
    this.#zone = zone;
    this.#id = id;
  }

  /** @param {unknown} id */
  static getTimeZone(id) {
    const name = asText(id);
    return new TimeZone(zoneNamed(name), SHORT_IDS.has(name) ? name : undefined);
  }

  static getDefault() {
    return new TimeZone(serverZone());
  }

  getID() {
    return javaString(this.#id);
  }

  getRawOffset() {
    return this.#zone.standardOffset;
  }

  /** @param {unknown} time */
  getOffset(time) {
    return this.#zone.offsetAt(asLong(time));
  }

  /** @param {unknown} date */
  inDaylightTime(date) {
    return this.#zone.isSummerAt(asTime(date));
  }
}

/** @param {unknown} value */
export function asZone(value) {
  if (value instanceof TimeZone) return zoneNamed(String(value.getID()));
  throw noSuchMethod();
}

export class SimpleDateFormat extends JavaObject {
  #parts;
  #zone = serverZone();
  #isLenient = true;

  /** @param {unknown} pattern a locale may follow, since only English ones can be named */
  constructor(pattern) {
    super();
    if (pattern === undefined) throw noSuchMethod();
    this.#parts = partsOf(asText(pattern));
  }

  /** @param {unknown} pattern */
  applyPattern(pattern) {
    this.#parts = partsOf(asText(pattern));
  }

  /** @param {unknown} isLenient */
  setLenient(isLenient) {
    this.#isLenient = Boolean(isLenient);
  }

  /** @param {unknown} zone */
  setTimeZone(zone) {
    this.#zone = asZone(zone);
  }

  /** @param {unknown} date a date, or its milliseconds */
  format(date) {
    const time = typeof date === "number" ? asLong(date) : asTime(date);
    return javaString(formatTime(this.#parts, time, this.#zone));
  }

  /** @type {(text: unknown, position?: unknown) => JavaDate} */
  parse(text, position) {
    if (position !== undefined) throw noSuchMethod();
    return new JavaDate(parseTime(this.#parts, asText(text), this.#zone, this.#isLenient));
  }
}

defineClass("java.util.Date", JavaDate);
defineClass("java.util.TimeZone", TimeZone);
defineClass("java.util.Locale", { US: "en_US", ENGLISH: "en" });
defineClass("java.text.SimpleDateFormat", SimpleDateFormat);
defineClass("java.lang.System", {
  currentTimeMillis: () => Date.now(),
  lineSeparator: () => javaString("\n"),
});
// A script's clock stands still, and a wait changes none of its bytes.
defineClass("java.lang.Thread", { sleep() {} });
