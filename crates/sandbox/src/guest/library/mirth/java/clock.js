// Between a time and what a calendar and a clock show. As in Java, the calendar is Julian before
// 15 October 1582, and a field that is out of its range carries over into the next.

import { unsupported } from "../unsupported.js";
import { DAY, FOUR_CENTURIES, HOUR, MINUTE } from "./zone.js";

/**
 * @typedef {object} Clock
 * @property {number} year 0 is 1 BC
 * @property {number} month from 0
 * @property {number} day
 * @property {number} hour
 * @property {number} minute
 * @property {number} second
 * @property {number} millisecond
 */

export const MONTHS =
  "January February March April May June July August September October November December".split(
    " ",
  );
export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

/** @type {Clock} */
export const EPOCH = {
  year: 1970,
  month: 0,
  day: 1,
  hour: 0,
  minute: 0,
  second: 0,
  millisecond: 0,
};

const UtcDate = Date;
const FIRST_GREGORIAN_DAY = -141_427;

/** @type {(number: number, divisor: number) => number} */
export function modulo(number, divisor) {
  return ((number % divisor) + divisor) % divisor;
}

/**
 * Days since 1970. The year is counted from March, so that a leap day is its last.
 * @type {(year: number, month: number, day: number) => number}
 */
export function dayNumber(year, month, day) {
  const years = year + Math.floor((month - 2) / 12);
  const days = Math.floor((153 * modulo(month - 2, 12) + 2) / 5) + day;
  const julian = 365 * years + Math.floor(years / 4) + days - 719_471;
  const gregorian = julian + 2 - Math.floor(years / 100) + Math.floor(years / 400);
  return gregorian >= FIRST_GREGORIAN_DAY ? gregorian : julian;
}

/** @type {(year: number, month: number) => number} */
export function daysInMonth(year, month) {
  return dayNumber(year, month + 1, 1) - dayNumber(year, month, 1);
}

/**
 * Milliseconds since 1970 on the same clock.
 * @param {Clock} clock
 */
export function millisecondsOf({ year, month, day, hour, minute, second, millisecond }) {
  return (
    dayNumber(year, month, day) * DAY + hour * HOUR + minute * MINUTE + second * 1000 + millisecond
  );
}

/** @param {number} days since 1970, before the Gregorian calendar began */
function julianDate(days) {
  let year = 1971 + Math.floor(days / 365.24);
  while (dayNumber(year, 0, 1) > days) year--;
  while (dayNumber(year + 1, 0, 1) <= days) year++;
  let month = 11;
  while (dayNumber(year, month, 1) > days) month--;
  return { year, month, day: days - dayNumber(year, month, 1) + 1 };
}

/** @param {number} days since 1970 */
function gregorianDate(days) {
  // The calendar repeats after four centuries, which keeps the date within JavaScript's range.
  const cycles = Math.floor(days / FOUR_CENTURIES);
  const date = new UtcDate((days - cycles * FOUR_CENTURIES) * DAY);
  return {
    year: date.getUTCFullYear() + 400 * cycles,
    month: date.getUTCMonth(),
    day: date.getUTCDate(),
  };
}

/** @param {number} milliseconds since 1970 on the same clock */
export function clockAt(milliseconds) {
  const days = Math.floor(milliseconds / DAY);
  const rest = milliseconds - days * DAY;
  const { year, month, day } = days < FIRST_GREGORIAN_DAY ? julianDate(days) : gregorianDate(days);
  return {
    year,
    month,
    day,
    hour: Math.floor(rest / HOUR),
    minute: Math.floor(rest / MINUTE) % 60,
    second: Math.floor(rest / 1000) % 60,
    millisecond: rest % 1000,
    weekday: modulo(days + 4, 7),
    dayOfYear: days - dayNumber(year, 0, 1) + 1,
  };
}

/**
 * In the United States a week starts on Sunday, and belongs to the year of its Saturday.
 * @param {ReturnType<typeof clockAt>} clock
 */
export function weekOf(clock) {
  if (clock.year <= 1582) throw unsupported(new Error("weeks are counted only from the year 1583"));
  const saturday = clockAt(millisecondsOf(clock) + (6 - clock.weekday) * DAY);
  return { year: saturday.year, week: Math.ceil(saturday.dayOfYear / 7) };
}
