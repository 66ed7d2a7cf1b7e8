// Joda-Time's `DateTimeFormat`, which Mirth's best-known code templates use.
//
// Unlike `SimpleDateFormat` it is strict: the whole text must fit, and each field be in its range.

import { unsupported } from "../unsupported.js";
import { JavaObject, asLong, asText, defineClass, defineInterface } from "./classes.js";
import { javaException, javaString } from "./classes.js";
import { MONTHS, WEEKDAYS, daysInMonth, millisecondsOf } from "./clock.js";
import { formatTime, isNumeric, partsOf } from "./date-pattern.js";
import { DAY, HOUR, MINUTE, serverZone } from "./zone.js";

/** @typedef {import("./date-pattern.js").Part} Part */

/** Before this, Joda's zones and calendar are not those of Java. */
const YEAR_1901 = Date.UTC(1901, 0);

const OFFSET = /Z|([+-])(\d\d)(?::(\d\d)|(\d\d))?/y;

function refusal() {
  return unsupported(new Error("this date or its pattern is not supported with Joda-Time"));
}

/** @param {string[]} names */
function anyOf(names) {
  return new RegExp([...names, ...names.map((it) => it.slice(0, 3))].join("|"), "iy");
}

/** @type {(part: Part, next?: Part) => RegExp} */
function formOf(part, next) {
  const { letter, count, text } = part;
  if (!letter) return new RegExp(text.replace(/[^\w\s]/g, "\\$&"), "iy");
  if (letter === "Z") return OFFSET;
  if (letter === "a") return /[AP]M/iy;
  if (letter === "z" || (letter === "y" && count === 2)) throw refusal();
  if (!isNumeric(part)) return anyOf(letter === "E" ? WEEKDAYS : MONTHS);
  if (letter === "S") return new RegExp(`\\d{1,${count}}`, "y");
  if (letter !== "y") return /\d\d?/y;
  return new RegExp(`[+-]?\\d{1,${next && isNumeric(next) ? count : 9}}`, "y");
}

/** @type {(part: Part, found: RegExpExecArray) => number} */
function valueOf(part, [text, sign, hours = "0", separated, joined]) {
  const minutes = Number(separated ?? joined ?? 0);
  if (part.letter === "Z") {
    const isValid = Number(hours) < 24 && minutes < 60;
    return isValid ? (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + minutes * MINUTE) : NaN;
  }
  if (part.letter === "a") return /p/i.test(text) ? 12 : 0;
  if (part.letter === "S") return Number(text.padEnd(3, "0").slice(0, 3));
  if (isNumeric(part)) return Number(text);
  return MONTHS.findIndex((it) => it.toLowerCase().startsWith(text.toLowerCase())) + 1;
}

/** @type {(parts: Part[], text: string) => Record<string, number> | undefined} */
function fieldsIn(parts, text) {
  /** @type {Record<string, number>} */
  const fields = {};
  let at = 0;
  for (const [place, part] of parts.entries()) {
    const form = formOf(part, parts[place + 1]);
    form.lastIndex = at;
    const found = form.exec(text);
    if (!found) return undefined;
    at = form.lastIndex;
    // Joda reads the seconds of an offset too.
    if (part.letter === "Z" && /^:?\d/.test(text.slice(at))) throw refusal();
    if (part.letter) fields[part.letter] = valueOf(part, found);
  }
  return at === text.length ? fields : undefined;
}

/** @param {Record<string, number>} fields */
function timeOf(fields) {
  if ("E" in fields || ("H" in fields && ("h" in fields || "a" in fields))) throw refusal();
  const hasDate = "M" in fields || "d" in fields;
  const { y = hasDate ? 2000 : 1970, M = 1, d = 1, H, h = 12, a = 0, m = 0, s = 0, S = 0 } = fields;
  const hour = H ?? (h % 12) + a;
  const isDate = M >= 1 && M <= 12 && d >= 1 && d <= daysInMonth(y, M - 1);
  if (!isDate || hour > 23 || h < 1 || h > 12 || m > 59 || s > 59) return NaN;
  const clock = { year: y, month: M - 1, day: d, hour, minute: m, second: s, millisecond: S };
  const shown = millisecondsOf(clock);
  if (shown < YEAR_1901 || y > 9999) throw refusal();
  if ("Z" in fields) return shown - fields.Z;
  // Of a time that the clock repeats, the first counts. One that it skips is an error.
  const zone = serverZone();
  const offsets = [zone.offsetAt(shown - DAY), zone.offsetAt(shown + DAY)];
  return shown - (offsets.find((offset) => zone.offsetAt(shown - offset) === offset) ?? NaN);
}

class DateTimeFormatter extends JavaObject {
  #parts;

  /** @param {unknown} pattern */
  constructor(pattern) {
    super();
    this.#parts = partsOf(asText(pattern));
  }

  #supportedParts() {
    const isOurs = (/** @type {Part} */ { letter, count }) =>
      "yMdEHhamsSZz".includes(letter) && !(letter === "Z" && count > 2);
    if (this.#parts.every(isOurs)) return this.#parts;
    throw refusal();
  }

  /** @param {unknown} value */
  parseMillis(value) {
    const text = asText(value);
    const fields = fieldsIn(this.#supportedParts(), text);
    const time = fields ? timeOf(fields) : NaN;
    if (!Number.isNaN(time)) return time;
    throw javaException("java.lang.IllegalArgumentException", `Invalid format: "${text}"`);
  }

  /** @param {unknown} instant in milliseconds */
  print(instant) {
    const [time, zone] = [asLong(instant), serverZone()];
    if (time < YEAR_1901) throw refusal();
    const inJava = (/** @type {string} */ pattern) => formatTime(partsOf(pattern), time, zone);
    const texts = this.#supportedParts().map((part) => {
      if (part.letter === "S") return inJava("SSS").padEnd(part.count, "0").slice(0, part.count);
      if (part.text === "ZZ" && part.letter) return inJava("XXX").replace("Z", "+00:00");
      return formatTime([part], time, zone);
    });
    return javaString(texts.join(""));
  }
}

defineClass("org.joda.time.format.DateTimeFormatter", DateTimeFormatter);
defineClass("org.joda.time.format.DateTimeFormat", {
  forPattern: (/** @type {unknown} */ pattern) => new DateTimeFormatter(pattern),
});
// No script can make one, since only milliseconds are read and written here.
defineInterface("org.joda.time.ReadableInstant", () => false);
