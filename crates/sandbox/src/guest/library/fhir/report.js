// Says which populated fields went into which elements, and which went nowhere.

import { NULL, isPopulated, vacancies, wasRead } from "./v2/value.js";

/** @import { FhirReport } from "pathways:fhir" */
/** @import { Conversion } from "./conversion.js" */
/** @import { Segment } from "./v2/segment.js" */

/**
 * @typedef {object} Listener
 * @property {(segment: Segment, field: number, element: string) => void} mapped
 * @property {(segment: Segment, field: number, element: string) => void} cleared
 * @property {(segment: Segment, path: string, reason: string | undefined) => void} unmapped
 *   with the path after the segment's name, such as `3[2].6`
 */

const NOT_AN_UPDATE = "this type of message does not update the resource, so it clears nothing";

/**
 * @param {Segment} segment
 * @param {Listener} listener
 */
function review(segment, listener) {
  const { fields, values, elements, inherited } = segment;
  for (let field = 1; field < fields.length; field++) {
    const raw = fields[field];
    if (!raw || inherited?.has(field)) continue;
    const element = elements[field];
    const repetitions = values[field];
    if (element && repetitions) {
      const first = repetitions[0];
      if (first.read || repetitions.some(wasRead)) listener.mapped(segment, field, element);
      if (repetitions.length === 1 && first.isUsedUp()) continue;
    } else if (raw === NULL) {
      if (element && segment.mayClear) listener.cleared(segment, field, element);
      else listener.unmapped(segment, `${field}`, element && NOT_AN_UPDATE);
      continue;
    } else if (!segment.reasons || !repetitions) {
      if (isPopulated(raw)) listener.unmapped(segment, `${field}`, undefined);
      continue;
    }
    reviewParts(segment, field, listener);
  }
}

/**
 * @param {Segment} segment
 * @param {number} field
 * @param {Listener} listener
 */
function reviewParts(segment, field, listener) {
  const repetitions = segment.repetitions(field);
  if (repetitions.every((value) => value.isUsedUp())) return;
  /** @type {(path: string, reason: string | undefined) => void} */
  const note = (path, reason) => listener.unmapped(segment, path, reason);
  repetitions.forEach((value, at) => {
    value.eachUnread(repetitions.length > 1 ? `${field}[${at + 1}]` : `${field}`, note);
  });
}

/**
 * @param {Segment[]} segments
 * @param {Conversion} conversion
 * @returns {FhirReport}
 */
export function reportOf(segments, { notes }) {
  /** @type {FhirReport} */
  const report = { mapped: [], cleared: [], unmapped: [], notes };
  /** @type {Map<string, number>} */
  const seen = new Map();
  for (const segment of segments) {
    const occurrence = (seen.get(segment.name) ?? 0) + 1;
    seen.set(segment.name, occurrence);
    const name = occurrence > 1 ? `${segment.name}[${occurrence}]` : segment.name;
    /** @type {(list: FhirReport["mapped"]) => Listener["mapped"]} */
    const listIn = (list) => (_, field, element) =>
      list.push({ path: `${name}-${field}`, elements: element.split(", ") });
    review(segment, {
      mapped: listIn(report.mapped),
      cleared: listIn(report.cleared),
      unmapped: (_, path, reason) =>
        report.unmapped.push({ path: `${name}-${path}`, ...(reason && { reason }) }),
    });
  }
  return report;
}

/**
 * Writes the report to the message's log, where `try` and the console show it. It is stored with
 * every message, so segments of one name are taken together.
 * @param {Segment[]} segments
 * @param {Conversion} conversion
 */
export function logReport(segments, { notes }) {
  /** @type {Map<string, string[]>} */
  const elementsByName = new Map();
  /** @type {string[]} */
  let elements = [];
  /** @type {string[]} */
  const lines = [];
  /** @type {Set<string>} */
  const unmapped = new Set();
  /** @type {Set<string>} */
  const refused = new Set();
  /** @type {Listener} */
  const listener = {
    mapped({ name }, field, element) {
      if (elements[field] === element) return;
      const line = `${name}-${field} → ${element}`;
      if (!elements[field] || !lines.includes(line)) lines.push(line);
      elements[field] = element;
    },
    cleared: ({ name }, field, element) => lines.push(`${name}-${field} clears ${element}`),
    unmapped({ name }, path, reason) {
      if (reason) refused.add(`${name}-${path}: ${reason}`);
      else unmapped.add(`${name}-${path}`);
    },
  };
  for (const segment of segments) {
    elements = elementsByName.get(segment.name) ?? vacancies(segment.fields.length);
    elementsByName.set(segment.name, elements);
    review(segment, listener);
  }
  // The log has a limit, so what went nowhere comes first.
  for (const line of refused) console.warn(`toFhir left out ${line}`);
  for (const note of new Set(notes)) console.info(`toFhir: ${note}`);
  if (unmapped.size > 0) console.info(`toFhir did not map ${[...unmapped].join(", ")}`);
  console.info(`toFhir mapped\n${lines.join("\n")}`);
}
