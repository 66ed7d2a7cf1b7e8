// Text, numbers and yes or no.

/** @import { Value } from "../v2/value.js" */

const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?$/i;
/** Most numbers are written as JSON writes them, which is quicker to read. */
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const LARGEST_INTEGER = 2 ** 31 - 1;

/**
 * ST, TX and FT.
 * @param {Value} value
 */
export function text(value) {
  return value.text()?.trim();
}

/**
 * All repetitions of a field as the lines of one text.
 * @param {Value} value
 */
export function lines({ segment, field }) {
  const all = segment.repetitions(field).map((line) => line.text() ?? "");
  const joined = all.join("\n");
  return joined.trim() ? joined : undefined;
}

/**
 * A number that keeps its digits.
 * @param {string | undefined} digits
 * @returns {number | undefined}
 */
export function numberIn(digits) {
  if (digits === undefined) return undefined;
  if (JSON_NUMBER.test(digits)) return JSON.parse(digits);
  return NUMBER.test(digits) ? decimal(digits) : undefined;
}

/**
 * NM.
 * @param {Value | undefined} value
 */
export function number(value) {
  const digits = value?.get();
  return digits === undefined ? digits : (numberIn(digits) ?? value?.refuse("it is not a number"));
}

/** @param {Value | undefined} value */
export function count(value) {
  const result = number(value);
  if (result === undefined) return undefined;
  const isCount = Number.isInteger(result * 1) && result >= 0 && result <= LARGEST_INTEGER;
  return isCount ? Math.abs(result) : value?.refuse("it is not a whole number");
}

/** @param {Value | undefined} value */
export function positiveCount(value) {
  const result = count(value);
  return result === 0 ? value?.refuse("FHIR allows only a number above 0 there") : result;
}

/**
 * Table 0136.
 * @param {Value} value
 */
export function yesOrNo(value) {
  const answer = value.get();
  if (answer === "Y" || answer === "N") return answer === "Y";
  return answer && value.refuse("it is neither Y nor N");
}

/**
 * FHIR allows no empty list.
 * @template T
 * @param {(T | undefined)[]} items
 * @returns {T[] | undefined}
 */
export function listOf(...items) {
  let length = 0;
  for (let at = 0; at < items.length; at++) {
    if (items[at] !== undefined) items[length++] = items[at];
  }
  if (length === 0) return undefined;
  items.length = length;
  return /** @type {T[]} */ (items);
}
