// JavaScript's own `Date` as Rhino has it: in the server's time zone, and with Rhino's texts.

import { unsupported } from "../unsupported.js";
import { MONTHS, daysInMonth } from "./clock.js";
import { formatTime, partsOf } from "./date-pattern.js";
import { HOUR, MINUTE, offsetText, serverZone } from "./zone.js";

const UtcDate = Date;
const UNITS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];

/** Before 1970, Rhino takes summer time from a later year that starts on the same weekday. */
const COMMON_YEARS = [1978, 1973, 1985, 1986, 1981, 1971, 1977];
const LEAP_YEARS = [1984, 1996, 1980, 1992, 1976, 1988, 1972];

/** @param {number} time */
function since1970(time) {
  if (!(time < 0)) return time;
  const date = new UtcDate(time);
  const weekday = new UtcDate(new UtcDate(time).setUTCMonth(0, 1)).getUTCDay();
  const isLeap = new UtcDate(new UtcDate(time).setUTCMonth(1, 29)).getUTCMonth() === 1;
  return date.setUTCFullYear((isLeap ? LEAP_YEARS : COMMON_YEARS)[weekday]);
}

/** @param {number} time */
function offsetAt(time) {
  const zone = serverZone();
  return zone.standardOffset + (zone.isSummerAt(since1970(time)) ? HOUR : 0);
}

/** @param {number} clock */
function timeAt(clock) {
  return clock - offsetAt(clock - serverZone().standardOffset);
}

/**
 * A date whose UTC fields are this one's local fields.
 * @param {Date} date
 * @returns {any}
 */
function shifted(date) {
  return new UtcDate(date.getTime() + offsetAt(date.getTime()));
}

const ISO =
  /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:T(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{3}))?)?(?:Z|([+-]\d\d):?(\d\d))?)?$/;
const DATES = [
  /^(?<month>[0-6]?\d)\/(?<day>[0-6]?\d)\/(?<year>\d{1,4})(?<rest>.*)/,
  /^(?<year>[1-9]\d{3})\/(?<month>[0-6]?\d)\/(?<day>[0-6]?\d)(?<rest>.*)/,
  /^(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?<name>[a-z]{3,}) (?<day>[0-3]?\d),? (?<year>[1-9]\d{3})(?<rest>.*)/i,
  /^(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?<day>[0-3]?\d) (?<name>[a-z]{3,}),? (?<year>[1-9]\d{3})(?<rest>.*)/i,
];
const TIME =
  /^(?:,? ([0-2]?\d):([0-5]\d)(?::([0-5]\d))?(?: ([AP]M))?)?( (?:GMT|UTC)(?:([+-]\d\d)([03]0))?)?(?: \(\w+\))?$/i;

/** Rhino reads neither HL7's timestamps nor ISO dates with a space or other than 3 decimals. */
const UNREADABLE = /^\s*$|^[\d.+-]+$|^\d{4}-\d\d-\d\d[T ]/;

/**
 * Without an offset, this form is in UTC.
 * @param {RegExpExecArray} found
 */
function fromIso(found) {
  const [, year, month = 1, day = 1, hour = 0, minute = 0, second = 0, fraction = 0] = found;
  const [hours = "+00", minutes = "00"] = found.slice(8);
  if (Number(day) > daysInMonth(Number(year), Number(month) - 1)) return NaN;
  const two = (/** @type {unknown} */ it) => String(it).padStart(2, "0");
  const time = `${two(hour)}:${two(minute)}:${two(second)}.${fraction || "000"}`;
  return UtcDate.parse(`${year}-${two(month)}-${two(day)}T${time}${hours}:${minutes}`);
}

/** @param {unknown} value */
function parse(value) {
  const text = String(value);
  const iso = ISO.exec(text);
  if (iso) return fromIso(iso);
  if (UNREADABLE.test(text)) return NaN;
  const date = DATES.map((form) => form.exec(text.trim())?.groups).find(Boolean);
  const time = date && TIME.exec(date.rest);
  const named = MONTHS.findIndex((it) =>
    it.toLowerCase().startsWith(date?.name?.toLowerCase() ?? "?"),
  );
  if (!date || !time || (date.name && named < 0) || Number(date.month) === 0) {
    throw unsupported(new Error("new Date() was given text in a form that is not supported"));
  }
  const [, hours = 0, minute = 0, second = 0, half, zone, offsetHours = "0", offsetMinutes = 0] =
    time;
  if (half && Number(hours) > 12) return NaN;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : hours;
  const month = date.name ? named : Number(date.month) - 1;
  const clock = Reflect.apply(UtcDate.UTC, null, [
    date.year,
    month,
    date.day,
    hour,
    minute,
    second,
  ]);
  const offset = Number(offsetHours) * HOUR + Number(offsetHours[0] + offsetMinutes) * MINUTE;
  return zone ? clock - offset : timeAt(clock);
}

/** @param {any[]} values */
function timeOf(values) {
  if (values.length === 0) return UtcDate.now();
  if (values.length > 1) return timeAt(Reflect.apply(UtcDate.UTC, null, values));
  const [value] = values;
  if (value instanceof UtcDate) return value.getTime();
  // Adding to an object gives its primitive, as the constructor would take it.
  const isText =
    typeof value === "string" || (value instanceof Object && typeof (value + 0) === "string");
  return isText ? parse(value) : Number(value);
}

/** @param {Date} date */
function dateText(date) {
  const [weekday, day, month, year] = shifted(date).toUTCString().split(" ");
  return `${weekday.slice(0, 3)} ${month} ${day} ${year}`;
}

/** @param {Date} date */
function timeText(date) {
  const offset = offsetText(offsetAt(date.getTime()), "").replace("+0000", "-0000");
  const name = serverZone().nameAt(since1970(date.getTime()));
  return `${shifted(date).toUTCString().split(" ")[4]} GMT${offset} (${name})`;
}

/**
 * @param {string} pattern
 * @returns {(date: Date) => string}
 */
function inPattern(pattern) {
  return (date) => formatTime(partsOf(pattern), date.getTime(), serverZone());
}

/** @type {Record<string, (date: Date) => string>} */
const TEXTS = {
  toString: (/** @type {Date} */ date) => `${dateText(date)} ${timeText(date)}`,
  toDateString: dateText,
  toTimeString: timeText,
  toLocaleString: inPattern("MMMM d, yyyy h:mm:ss a z"),
  toLocaleDateString: inPattern("MMMM d, yyyy"),
  toLocaleTimeString: inPattern("h:mm:ss a z"),
};

/** @type {(name: string, method: (date: Date, values: unknown[]) => unknown) => void} */
function replaceMethod(name, method) {
  Reflect.set(UtcDate.prototype, name, function (/** @type {unknown[]} */ ...values) {
    // @ts-expect-error `this` is the date
    return method(this, values);
  });
}

for (const unit of [...UNITS, "Day"]) {
  replaceMethod(`get${unit}`, (date) => shifted(date)[`getUTC${unit}`]());
}
for (const unit of UNITS) {
  replaceMethod(`set${unit}`, (date, values) =>
    date.setTime(timeAt(shifted(date)[`setUTC${unit}`](...values))),
  );
}
for (const [name, text] of Object.entries(TEXTS)) {
  replaceMethod(name, (date) => (Number.isNaN(date.getTime()) ? "Invalid Date" : text(date)));
}
replaceMethod("getYear", (date) => date.getFullYear() - 1900);
replaceMethod("getTimezoneOffset", (date) => (date.getTime() - shifted(date).getTime()) / MINUTE);

export const ScriptDate = new Proxy(UtcDate, {
  construct: (_, values) => new UtcDate(timeOf(values)),
  apply: () => String(new UtcDate()),
  get: (target, key) => (key === "parse" ? parse : Reflect.get(target, key)),
});

UtcDate.prototype.constructor = ScriptDate;
