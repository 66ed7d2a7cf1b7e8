// The patterns of `SimpleDateFormat`, and writing a time in one.

import { unsupported } from "../unsupported.js";
import { javaException } from "./classes.js";
import { MONTHS, WEEKDAYS, clockAt, weekOf } from "./clock.js";
import { offsetText } from "./zone.js";

/**
 * A field has a letter and how often that stands there; anything else is text.
 * @typedef {{ letter: string, count: number, text: string }} Part
 * @typedef {import("./zone.js").Zone} Zone
 */

/**
 * @param {string} pattern
 * @returns {Part[]}
 */
export function partsOf(pattern) {
  return PREPARED.get(pattern) ?? parsed(pattern);
}

/** These are read once, when the library is loaded. Each acknowledgement uses one. */
const PREPARED = new Map(
  ["yyyyMMddHHmmss.SSS", "yyyyMMddHHmmss", "yyyyMMdd"].map((it) => [it, parsed(it)]),
);

/**
 * @param {string} pattern
 * @returns {Part[]}
 */
function parsed(pattern) {
  const found = pattern.match(/([A-Za-z])\1*|''|'(?:[^']|'')*'|[^]/g) ?? [];
  return found.map((part) => {
    const letter = /^[A-Za-z]/.test(part) ? part[0] : "";
    if (part === "'" || (letter && !"GyYMLwWDdFEuaHkKhmsSzZX".includes(letter))) {
      const detail = letter ? `Illegal pattern character '${letter}'` : "Unterminated quote";
      throw javaException("java.lang.IllegalArgumentException", detail);
    }
    const isQuoted = part[0] === "'" && part !== "''";
    const text = (isQuoted ? part.slice(1, -1) : part).replaceAll("''", "'");
    return { letter, count: part.length, text };
  });
}

/** @param {Part} part */
export function isNumeric({ letter, count }) {
  return letter !== "" && ("ML".includes(letter) ? count < 3 : !"GEazZX".includes(letter));
}

/**
 * The letters that stand for a field of the clock as it is.
 * @type {Record<string, keyof ReturnType<typeof clockAt> | undefined>}
 */
const PLAIN_NUMBERS = {
  D: "dayOfYear",
  d: "day",
  H: "hour",
  m: "minute",
  s: "second",
  S: "millisecond",
};

/** @type {(letter: string, clock: ReturnType<typeof clockAt>) => number} */
function numberFor(letter, clock) {
  switch (letter) {
    case "y":
      return clock.year > 0 ? clock.year : 1 - clock.year;
    case "Y":
      return weekOf(clock).year;
    case "M":
    case "L":
      return clock.month + 1;
    case "w":
      return weekOf(clock).week;
    case "W":
      return Math.ceil((clock.day + 6 - clock.weekday) / 7);
    case "F":
      return Math.ceil(clock.day / 7);
    case "u":
      return clock.weekday || 7;
    case "k":
      return clock.hour || 24;
    case "K":
      return clock.hour % 12;
    default:
      return clock.hour % 12 || 12;
  }
}

/** @type {(part: Part, clock: ReturnType<typeof clockAt>) => string} */
function clockText(part, clock) {
  const { letter, count } = part;
  if (letter === "G") return clock.year > 0 ? "AD" : "BC";
  if (letter === "a") return clock.hour < 12 ? "AM" : "PM";
  if (!isNumeric(part)) {
    const name = letter === "E" ? WEEKDAYS[clock.weekday] : MONTHS[clock.month];
    return count < 4 ? name.slice(0, 3) : name;
  }
  const digits = String(numberFor(letter, clock)).padStart(count, "0");
  return count === 2 && "yY".includes(letter) ? digits.slice(-2) : digits;
}

/** @type {(part: Part, time: number, zone: Zone) => string} */
function zoneText({ letter, count }, time, zone) {
  const offset = zone.offsetAt(time);
  if (letter === "Z") return offsetText(offset, "");
  if (count > 3) throw unsupported(new Error("a date pattern cannot have zzzz or XXXX"));
  if (letter === "z") return zone.nameAt(time);
  if (offset === 0) return "Z";
  return offsetText(offset, count === 3 ? ":" : "").slice(0, count === 1 ? 3 : undefined);
}

/** @type {(parts: Part[], time: number, zone: Zone) => string} */
export function formatTime(parts, time, zone) {
  const clock = clockAt(time + zone.offsetAt(time));
  let text = "";
  for (const part of parts) {
    const plain = PLAIN_NUMBERS[part.letter];
    if (plain) text += String(clock[plain]).padStart(part.count, "0");
    else if (!part.letter) text += part.text;
    else text += "zZX".includes(part.letter) ? zoneText(part, time, zone) : clockText(part, clock);
  }
  return text;
}
