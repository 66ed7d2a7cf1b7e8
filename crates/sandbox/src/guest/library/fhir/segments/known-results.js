// Which of a report's earlier results each OBX replaces, and what becomes of the others.

import { append } from "../rules.js";
import { tidyCode } from "../types/codes.js";
import { factsOfResult, nameOfObservation } from "./observation.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Memory } from "../memory.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Order } from "./order-groups.js" */

/**
 * The ordinal counts the results of one name.
 * @typedef {[name: string, ordinal: number, time: string, status?: string]} Result
 */

/**
 * A correction may carry only the result that has changed, but the report must list them all.
 * @param {Order} order
 * @param {Element} report
 * @param {Memory} memory
 * @returns {Result[]} all of its results
 */
export function withEarlierResults(order, report, { kept, conversion }) {
  const earlier = Map.groupBy(/** @type {Result[]} */ (kept?.results ?? []), ([name]) => name);
  const sent = Map.groupBy(resultsIn(order), nameOfObservation);
  const ordinals = (order.ordinals = new Map());
  /** @type {Result[]} */
  const results = [];
  for (const [name, known] of earlier) {
    const segments = sent.get(name) ?? [];
    const left = unmatched(known, segments, ordinals, report.status === "corrected");
    if (left.size === 0) continue;
    const hasValues = segments.some((obx) => obx.peek(11) !== "U");
    const replaced = known.filter((result) => hasValues && !left.has(result));
    const replacedTimes = new Set(replaced.map(([, , time]) => time));
    for (const result of left) {
      // HL7 replaces those of one name and time as a whole, such as the lines of a text.
      if (replacedTimes.has(result[2])) save(result, "entered-in-error", conversion);
      else results.push(stillListed(result, report, conversion));
    }
  }
  for (const [name, segments] of sent) {
    let last = earlier.get(name)?.reduce((most, it) => Math.max(most, it[1]), 0) ?? 0;
    for (const obx of segments) {
      if (!ordinals.has(obx)) ordinals.set(obx, ++last);
      results.push([name, ordinals.get(obx), timeOf(obx), obx.fields[11]]);
    }
  }
  return results;
}

/** @param {Order} order */
function resultsIn({ segments }) {
  const results = [];
  for (const segment of segments) {
    if (segment.name === "SPM" && results.length > 0) break;
    if (segment.name === "OBX" && (segment.fields[3] || segment.fields[5])) results.push(segment);
  }
  return results;
}

/** @param {Segment} obx */
function timeOf(obx) {
  return obx.fields[14] ?? "";
}

/**
 * Gives each OBX the ordinal of an earlier result: one with its time, or else the next in order.
 * @param {Result[]} known
 * @param {Segment[]} segments
 * @param {Map<Segment, number>} ordinals
 * @param {boolean} isCorrected Whether the report says so of itself.
 * @returns {Set<Result>} those that are left
 */
function unmatched(known, segments, ordinals, isCorrected) {
  const left = new Set(known);
  const byTime = Map.groupBy(known.toReversed(), ([, , time]) => time);
  /** @type {(obx: Segment, result: Result | undefined) => void} */
  const match = (obx, result) => {
    if (result && left.delete(result)) ordinals.set(obx, result[1]);
  };
  for (const obx of segments) match(obx, byTime.get(timeOf(obx))?.pop());
  const inOrder = left.values();
  for (const obx of segments.filter((it) => !ordinals.has(it))) {
    const next = inOrder.next().value;
    if (next && (isCorrected || !isFurtherMeasurement(obx, next))) match(obx, next);
  }
  return left;
}

/**
 * Only a correction changes a final value, so a number for another time is one more of a series.
 * @param {Segment} obx
 * @param {Result} earlier
 */
function isFurtherMeasurement(obx, [, , time, status]) {
  const isNumber = obx.fields[2] === "NM" || obx.fields[2] === "SN";
  const isSettled = status === "F" || status === "C";
  return isNumber && isSettled && ["F", "P", "R"].includes(obx.fields[11]) && Boolean(time && timeOf(obx));
}

/**
 * @param {Result} result
 * @param {Element} report
 * @param {Conversion} conversion
 */
function stillListed(result, report, conversion) {
  const isCancelled = report.status === "cancelled";
  const reference = isCancelled ? cancel(result, conversion) : save(result, "unknown", conversion);
  append(report, "result", reference);
  return result;
}

/**
 * @param {Result} result
 * @param {Conversion} conversion
 */
function cancel([name, ordinal], conversion) {
  const facts = factsOfResult(conversion.urls.DiagnosticReport, name, ordinal);
  const known = conversion.nameOf("Observation", facts);
  const reference = conversion.transaction.patchNamed("Observation", known, { status: "cancelled" });
  return { reference };
}

/**
 * With the status `unknown`, it is made only if the server lacks it.
 * @param {Result} result
 * @param {string} status
 * @param {Conversion} conversion
 */
function save([name, ordinal], status, conversion) {
  const code = { text: tidyCode(name.slice(0, name.lastIndexOf("|"))) || "unknown" };
  const subject = conversion.reference("Patient");
  const facts = factsOfResult(conversion.urls.DiagnosticReport, name, ordinal);
  const observation = { resourceType: "Observation", status, code, subject };
  return conversion.saveBy(observation, facts, status !== "unknown");
}
