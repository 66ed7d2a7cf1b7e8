// DT, DTM, TS, TM and DR. A time keeps its precision, and is never given a zone that nobody named.

import { at } from "../errors.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Convert } from "../rules.js" */
/** @import { Value } from "../v2/value.js" */

const DATE_LENGTH = "2025-01-02".length;
/** The years and offsets that FHIR allows. */
const IN_RANGE = /^(?!0000)[^T]*(?:$|T.*(?:Z|[+-](?:0\d:..|1[0-3]:..|14:00))$)/;
/** A time without an offset, in the hours in which clocks are changed. */
const AT_NIGHT = /^(?:19|20)\d{6}(?:0[0-3]|23)[\d.]*$/;
const HOUR = 3_600_000;
const TIME_OF_DAY = /^([01]\d|2[0-3]):?([0-5]\d)?:?([0-5]\d(?:\.\d+)?)?$/;

/**
 * @param {Value | undefined} value
 * @param {Conversion} conversion
 * @returns {string | undefined}
 */
export function dateTime(value, conversion) {
  const text = value?.get();
  if (!value || !text) return undefined;
  const known = conversion.times.get(text);
  if (known) return known;

  const iso = toIso(text, conversion.options.timeZone);
  if (!iso) return value.refuse("it is not a valid date or time");
  if (iso.length > DATE_LENGTH && !hasOffset(iso)) {
    const error = new Error("the time has no offset from UTC; give toFhir the site's timeZone");
    throw at(`${value.segment.name}-${value.field}`, error);
  }
  if (!IN_RANGE.test(iso)) return value.refuse("FHIR allows no such year or offset");
  if (AT_NIGHT.test(text)) noteChangeOfClocks(value, text, iso, conversion);
  conversion.times.set(text, iso);
  return iso;
}

/**
 * @param {Value} value
 * @param {string} text
 * @param {string} iso what it was taken to mean
 * @param {Conversion} conversion
 */
function noteChangeOfClocks({ segment, field }, text, iso, { notes, options: { timeZone } }) {
  const path = `${segment.name}-${field}`;
  const hourOf = (/** @type {string} */ time) => time.slice(DATE_LENGTH + 1, DATE_LENGTH + 3);
  const later = Hl7Time.from(new Date(Date.parse(iso) + HOUR), { timeZone }).toIso();
  if (hourOf(iso) !== text.slice(8, 10)) {
    notes.push(`${path} lies in an hour that the clocks skipped, and is moved to the next`);
  } else if (hourOf(later) === hourOf(iso)) {
    notes.push(`${path} lies in an hour that the clocks repeated, and is taken as the first`);
  }
}

/**
 * @param {string} text
 * @param {string | undefined} timeZone
 */
function toIso(text, timeZone) {
  try {
    return Hl7Time.parse(text, { timeZone }).toIso();
  } catch {
    return undefined;
  }
}

/** @param {string} iso with a time of day */
function hasOffset(iso) {
  const sign = iso[iso.length - 6];
  return sign === "+" || sign === "-" || iso.endsWith("Z");
}

/** @param {string | undefined} iso */
export function hasTime(iso) {
  return iso !== undefined && iso.length > DATE_LENGTH;
}

/**
 * The day alone, as it was written, which needs no zone.
 * @param {Value | undefined} value
 */
export function date(value) {
  const text = value?.get();
  if (!text) return undefined;
  const day = toIso(text, undefined)?.slice(0, DATE_LENGTH);
  return day && IN_RANGE.test(day) ? day : value?.refuse("it is not a valid date");
}

/**
 * @param {Value | undefined} value
 * @param {Conversion} conversion
 */
export function instant(value, conversion) {
  const iso = dateTime(value, conversion);
  return !iso || hasTime(iso) ? iso : value?.refuse("FHIR needs a time of day there");
}

/** @param {Value} value */
export function timeOfDay(value) {
  const [, hour, minute = "00", second = "00"] = TIME_OF_DAY.exec(value.get() ?? "") ?? [];
  return hour ? `${hour}:${minute}:${second}` : value.refuse("it is not a time of day alone");
}

/**
 * @param {Value | undefined} first
 * @param {Value | undefined} last
 * @param {Conversion} conversion
 */
export function between(first, last, conversion) {
  const start = first && dateTime(first, conversion);
  const end = last && endAfter(start, last, conversion);
  return start || end ? { start, end } : undefined;
}

/**
 * DR.
 * @param {Value | undefined} value
 * @param {Conversion} conversion
 */
export function period(value, conversion) {
  return value && between(value.part(1), value.part(2), conversion);
}

/**
 * The end of a period that starts in another field.
 * @param {number} field
 * @returns {Convert}
 */
export function endOf(field) {
  return (value, conversion) => {
    const start = conversion.times.get(value.segment.peek(field) ?? "");
    return endAfter(start, value, conversion);
  };
}

/**
 * @param {string | undefined} start
 * @param {Value} last
 * @param {Conversion} conversion
 */
function endAfter(start, last, conversion) {
  const end = dateTime(last, conversion);
  if (!start || !end || start === end) return end;
  if (hasTime(start) && hasTime(end)) {
    return Date.parse(start) <= Date.parse(end) ? end : last.refuse("it lies before the start");
  }
  // FHIR wants it proven that the start comes first, which a day and a time on that day cannot be.
  const length = Math.min(start.length, end.length);
  const isLater = start.slice(0, length) < end.slice(0, length);
  return isLater ? end : last.refuse("it does not lie clearly after the start");
}

/**
 * A later moment, with the same offset.
 * @param {string} start with a time of day
 * @param {number} seconds
 */
export function plusSeconds(start, seconds) {
  try {
    return Hl7Time.from(start)
      .add({ seconds: Math.round(seconds) })
      .toIso();
  } catch {
    return undefined;
  }
}
