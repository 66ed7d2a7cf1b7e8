// When and how often: TQ1, and the TQ, RI and RPT data types.

import { rules, within } from "../rules.js";
import { UCUM } from "../tables/coding-systems.js";
import { EVENT_TIMES, REPEAT_PATTERNS } from "../tables/orders.js";
import { conceptFrom, onlyFrom } from "./codes.js";
import { listOf, positiveCount } from "./primitives.js";
import { duration, inSeconds } from "./quantities.js";
import { between, dateTime, endOf, hasTime, plusSeconds, timeOfDay } from "./time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Value } from "../v2/value.js" */

/** As in Q6H. */
const INTERVAL = /^Q([1-9]\d{0,3})([SMHDWL])$/;
/** As in D7. */
const LENGTH = /^([SMHDWL])([1-9]\d{0,5})$/;
/** @type {Record<string, string>} */
const UNIT_OF_LETTER = { S: "s", M: "min", H: "h", D: "d", W: "wk", L: "mo" };
const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/** FHIR allows no offset from these. */
const AT_MEALS = ["C", "CM", "CD", "CV"];
const repeatPattern = conceptFrom(REPEAT_PATTERNS);
const eventTime = onlyFrom(EVENT_TIMES);

/**
 * @param {Value | undefined} pattern
 * @param {Conversion} conversion
 * @returns {Element}
 */
function patterned(pattern, conversion) {
  const [, period, letter] = INTERVAL.exec(pattern?.peek() ?? "") ?? [];
  const repeat = period && { frequency: 1, period: +period, periodUnit: UNIT_OF_LETTER[letter] };
  return { code: repeatPattern(pattern, conversion), repeat };
}

/**
 * @param {Element} timing
 * @param {Element} more
 */
function addToRepeat(timing, more) {
  for (const [name, value] of Object.entries(more)) {
    if (value !== undefined) (timing.repeat ??= {})[name] = value;
  }
}

/** @param {Element} timing */
function unlessEmpty(timing) {
  return timing.code || timing.repeat ? timing : undefined;
}

/**
 * RPT.
 * @param {Value} value
 * @param {Conversion} conversion
 */
function repetition(value, conversion) {
  const timing = patterned(value.part(1), conversion);
  const every = duration(value.part(5), value.part(6));
  addToRepeat(timing, { period: every?.value, periodUnit: every?.code });
  const [first, last] = [Number(value.peek(3)), Number(value.peek(4) ?? value.peek(3))];
  if (value.peek(2) === "DW" && first >= 1 && first <= last && last <= DAYS.length) {
    [2, 3, 4].forEach((part) => value.get(part));
    addToRepeat(timing, { dayOfWeek: DAYS.slice(first - 1, last) });
  }
  // FHIR allows either events or times of day.
  const when = value.segment.peek(4) ? undefined : eventTime(value.part(8));
  addToRepeat(timing, { when: listOf(when) });
  if (when && !AT_MEALS.includes(when)) addToRepeat(timing, { offset: minutesIn(value, 9) });
  return unlessEmpty(timing);
}

/**
 * @param {Value} value
 * @param {number} place of the number, which its units follow
 */
function minutesIn(value, place) {
  const seconds = inSeconds(duration(value.part(place), value.part(place + 1)));
  if (seconds === undefined || seconds % 60 === 0) return seconds && seconds / 60;
  return value.part(place)?.refuse("FHIR allows only whole minutes there");
}

/** @param {Value} value a CQ */
function lengthOfTime(value) {
  return duration(value.part(1), value.part(2));
}

/**
 * The rules by which TQ1 makes a Timing.
 * @param {string} owner the element that it goes into
 */
export function timingRules(owner) {
  return rules(owner, [
    [4, "repeat.timeOfDay[]", timeOfDay],
    [6, "repeat.boundsDuration", (value) => (hasBounds(value) ? undefined : lengthOfTime(value))],
    [7, "repeat.boundsPeriod.start", dateTime],
    [8, "repeat.boundsPeriod.end", endOf(7)],
    [13, "repeat.duration", within(lengthOfTime, (length) => length.value)],
    [13, "repeat.durationUnit", within(lengthOfTime, (length) => length.code)],
    [14, "repeat.count", positiveCount],
  ]);
}

/** @param {Value} value */
function hasBounds({ segment }) {
  return segment.peek(7) ?? segment.peek(8);
}

/**
 * @param {import("../v2/segment.js").Segment} tq1
 * @param {import("../rules.js").Rules} timingRules
 * @param {string} element
 * @param {Conversion} conversion
 */
export function timingOf(tq1, timingRules, element, conversion) {
  const pattern = tq1.field(3, element);
  const timing = (pattern && repetition(pattern, conversion)) ?? {};
  const bounds = conversion.apply(tq1, timingRules, timing).repeat?.boundsPeriod;
  const length = isOpenEnded(bounds) ? tq1.field(6, element) : undefined;
  if (length) bounds.end = endOfCourse(bounds.start, lengthOfTime(length), length);
  return unlessEmpty(timing);
}

/** @param {Element | undefined} period */
function isOpenEnded(period) {
  return period !== undefined && period.start !== undefined && !period.end;
}

/**
 * FHIR takes either a start or a length, and a course of five days must not become an endless one.
 * @param {string} start
 * @param {{ value: number, code: string } | undefined} length
 * @param {Value | undefined} sent the length
 */
function endOfCourse(start, length, sent) {
  const seconds = inSeconds(length);
  if (seconds !== undefined && hasTime(start)) return plusSeconds(start, seconds);
  return length && sent?.refuse("FHIR takes no length beside a start, and it gives no exact end");
}

/**
 * The part of a TQ that says when and how often.
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function timingInTq(value, conversion) {
  const interval = value.part(2);
  const timing = patterned(interval?.part(1), conversion);
  const times = interval?.peek(2)?.split(",") ?? [];
  if (times.length > 0 && times.every((time) => /^(?:[01]\d|2[0-3])[0-5]\d$/.test(time))) {
    interval?.get(2);
    addToRepeat(timing, { timeOfDay: times.map((it) => `${it.slice(0, 2)}:${it.slice(2)}:00`) });
  }
  const boundsPeriod = between(value.part(4), value.part(5), conversion);
  const sent = boundsPeriod?.end ? undefined : value.part(3);
  const [, letter, count] = LENGTH.exec(sent?.peek() ?? "") ?? [];
  const code = letter && sent?.get() && UNIT_OF_LETTER[letter];
  const length = code ? { value: Number(count), system: UCUM, code } : undefined;
  if (boundsPeriod?.start) boundsPeriod.end ??= endOfCourse(boundsPeriod.start, length, sent);
  const boundsDuration = boundsPeriod ? undefined : length;
  addToRepeat(timing, { boundsPeriod, boundsDuration, count: positiveCount(value.part(12)) });
  return unlessEmpty(timing);
}
