// Reading a time as `SimpleDateFormat` does: it ignores what follows the pattern, and unless it is
// told otherwise takes 32 January for 1 February.

import { unsupported } from "../unsupported.js";
import { javaException } from "./classes.js";
import { EPOCH, MONTHS, WEEKDAYS, clockAt, dayNumber, millisecondsOf, modulo } from "./clock.js";
import { isNumeric } from "./date-pattern.js";
import { HOUR, MINUTE } from "./zone.js";

/**
 * @typedef {import("./date-pattern.js").Part} Part
 * @typedef {import("./zone.js").Zone} Zone
 */

/** @type {Record<string, string[]>} */
const NAMES = { M: MONTHS, L: MONTHS, E: WEEKDAYS, a: ["AM", "PM"] };

/** @type {Record<string, [number, number]>} */
const HOUR_RANGES = { h: [1, 12], K: [0, 11], k: [1, 24] };

/** For X, XX and XXX. */
const ISO_OFFSETS = [/^([+-])(\d\d)/, /^([+-])(\d\d)(\d\d)/, /^([+-])(\d\d):(\d\d)/];

function refusal() {
  return unsupported(new Error("this date or its pattern cannot be read as Java reads it"));
}

class Reader {
  /** By their pattern letters, with the month from 1. */
  fields = /** @type {Record<string, number>} */ ({});
  hasShortYear = false;
  #text;
  #at = 0;
  #zone;

  /**
   * @param {string} text
   * @param {Zone} zone
   */
  constructor(text, zone) {
    this.#text = text;
    this.#zone = zone;
  }

  /** @type {(part: Part, next?: Part) => boolean} */
  read(part, next) {
    if (!part.letter) return this.#skip(this.#text.startsWith(part.text, this.#at) && part.text);
    if ("GwWFu".includes(part.letter)) throw refusal();
    const start = this.#at;
    while (this.#text[this.#at] === " " || this.#text[this.#at] === "\t") this.#at++;
    if ("zZX".includes(part.letter)) return this.#offset(part);
    if (!isNumeric(part)) return this.#name(part.letter);
    // Only a number that touches the next one is held to its width.
    const end = next && isNumeric(next) ? start + part.count : this.#text.length;
    return end <= this.#text.length && this.#number(part, this.#text.slice(this.#at, end));
  }

  /** @param {string | false | undefined} found */
  #skip(found) {
    if (found) this.#at += found.length;
    return Boolean(found);
  }

  /** @type {(part: Part, text: string) => boolean} */
  #number({ letter, count }, text) {
    const digits = /^-?\d+/.exec(text)?.[0];
    if (/^-?(?:\d{19}|\d+E-?\d)/.test(text)) throw refusal();
    if (!digits) return false;
    if ("yY".includes(letter)) this.hasShortYear = count <= 2 && /^\d\d$/.test(digits);
    this.#set(letter === "L" ? "M" : letter, Number(BigInt.asIntN(32, BigInt(digits))));
    return this.#skip(digits);
  }

  /** @param {string} letter */
  #name(letter) {
    const rest = this.#text.slice(this.#at, this.#at + 9).toLowerCase();
    const index = NAMES[letter].findIndex((it) => rest.startsWith(it.slice(0, 3).toLowerCase()));
    if (index < 0) return false;
    const name = NAMES[letter][index].toLowerCase();
    if ("ML".includes(letter)) this.#set("M", index + 1);
    else this.#set(letter, index);
    return this.#skip(rest.startsWith(name) ? name : name.slice(0, 3));
  }

  /** @param {Part} part */
  #offset({ letter, count }) {
    const rest = this.#text.slice(this.#at);
    const forms =
      letter === "X" ? [ISO_OFFSETS[count - 1]] : [ISO_OFFSETS[1], /^GMT([+-])(\d\d?):(\d\d)/];
    const zero = letter === "X" ? /^Z/ : /^(?:UTC|GMT(?![+-]))/;
    const [found, sign, hours = 0, minutes = 0] =
      [...forms, zero].map((form) => form?.exec(rest)).find(Boolean) ?? [];
    if (!found && letter !== "X" && /^[A-Za-z]/.test(rest)) return this.#ownZoneName(rest);
    this.#set("Z", (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE));
    return Number(hours) < 24 && Number(minutes) < 60 && this.#skip(found);
  }

  /**
   * The name of any other zone would also change the zone of Java's formatter.
   * @param {string} rest
   */
  #ownZoneName(rest) {
    const seasons = [Date.UTC(2037, 0), Date.UTC(2037, 6)];
    const season = seasons.find((time) => rest.startsWith(this.#zone.nameAt(time)));
    if (season === undefined) throw refusal();
    this.#set("Z", this.#zone.offsetAt(season));
    return this.#skip(this.#zone.nameAt(season));
  }

  /** @type {(letter: string, value: number) => void} */
  #set(letter, value) {
    this.fields[letter] = value;
  }
}

/** @param {Record<string, number>} fields */
function clockOf(fields) {
  const has = (/** @type {string} */ letters) => [...letters].some((it) => it in fields);
  const isAmbiguous = (has("D") && has("d")) || (has("Hk") && has("hK")) || (has("y") && has("Y"));
  if (isAmbiguous || (has("E") && (has("Y") || !has("d")))) throw refusal();
  const { y: year = 1970, Y, M = 1, d = 1, D, H, k, h, K = 0, a = 0, m = 0, s = 0, S = 0 } = fields;
  const hour = H ?? (k === 24 ? 0 : k) ?? ((h === 12 ? 0 : h) ?? K) + 12 * a;
  const clock = { ...EPOCH, year, hour, minute: m, second: s, millisecond: S };
  // A week's year gives the Sunday of its first week, whatever the month and the day.
  if (has("Y")) return { ...clock, year: Y, day: 1 - modulo(dayNumber(Y, 0, 1) + 4, 7) };
  return has("D") ? { ...clock, day: D } : { ...clock, month: M - 1, day: d };
}

/**
 * Two digits mean the year that is at most 80 years back.
 * @type {(clock: import("./clock.js").Clock, zone: Zone) => number}
 */
function withCentury(clock, zone) {
  const now = clockAt(Date.now() + zone.offsetAt(Date.now()));
  const earliest = { ...now, year: now.year - 80 };
  const year = earliest.year + modulo(clock.year - earliest.year, 100);
  const isTooEarly = millisecondsOf({ ...clock, year }) < millisecondsOf(earliest);
  return year === earliest.year && isTooEarly ? year + 100 : year;
}

/** @type {(fields: Record<string, number>, clock: import("./clock.js").Clock, shown: number) => boolean} */
function isInRange(fields, clock, shown) {
  if ("Y" in fields || "D" in fields) throw refusal();
  const actual = clockAt(shown);
  const hours = Object.entries(HOUR_RANGES).filter(([letter]) => letter in fields);
  return (
    Object.entries(clock).every(([name, value]) => Reflect.get(actual, name) === value) &&
    hours.every(([letter, [least, most]]) => fields[letter] >= least && fields[letter] <= most) &&
    clock.year > 0 &&
    (fields.E ?? actual.weekday) === actual.weekday
  );
}

/** @type {(parts: Part[], text: string, zone: Zone, isLenient: boolean) => number} */
export function parseTime(parts, text, zone, isLenient) {
  const failure = () => javaException("java.text.ParseException", `Unparseable date: "${text}"`);
  const reader = new Reader(text, zone);
  if (!parts.every((part, at) => reader.read(part, parts[at + 1]))) throw failure();
  const { fields } = reader;
  if (reader.hasShortYear && "Y" in fields) throw refusal();
  const clock = clockOf(fields);
  if (reader.hasShortYear) clock.year = withCentury(clock, zone);
  const shown = millisecondsOf(clock);
  if (!Number.isSafeInteger(shown)) throw refusal();
  // Java has rules of its own for days that carry over between the two calendars.
  if (clock.year === 1582 || clock.year > 1582 !== clockAt(shown).year > 1582) throw refusal();
  const time = "Z" in fields ? shown - fields.Z : zone.timeAt(shown);
  const offset = fields.Z ?? zone.offsetAt(time);
  if (!isLenient && !isInRange(fields, clock, time + offset)) throw failure();
  return time;
}
