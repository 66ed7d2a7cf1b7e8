// The two forms of a code table. Each is written as words: `F=female`, or `F` for a code that stays.

import { V2 } from "./coding-systems.js";

/** @typedef {{ name: string, codes: Map<string, string> }} CodeTable */
/**
 * @typedef {object} ConceptTable
 * @property {string} name as a message writes it, such as `HL70002`
 * @property {string} system of HL7's own codes
 * @property {Map<string, { system: string, code?: string }>} codes
 */

/** @param {string} words */
function pairsIn(words) {
  return words
    .trim()
    .split(/\s+/)
    .map((word) => word.split("="));
}

/**
 * For an element that takes a plain code.
 * @param {string} number of the HL7 table
 * @param {string} words
 * @returns {CodeTable}
 */
export function codeTable(number, words) {
  const codes = new Map(pairsIn(words).map(([from, to = from]) => [from, to]));
  return { name: `HL7${number}`, codes };
}

/**
 * For an element that takes codes with their systems.
 * @param {string} number of the HL7 table
 * @param {string} own the codes that stay in that table's system
 * @param {Record<string, string>} [others] by the system that they go to
 * @returns {ConceptTable}
 */
export function conceptTable(number, own, others = {}) {
  const codes = new Map();
  for (const [system, words] of Object.entries({ [V2 + number]: own, ...others })) {
    const unchanged = { system };
    for (const [from, code] of words ? pairsIn(words) : []) {
      codes.set(from, code ? { system, code } : unchanged);
    }
  }
  return { name: `HL7${number}`, system: V2 + number, codes };
}
