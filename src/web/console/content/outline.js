// Any content as sections of fields, so that one table shows and compares every format.

import { isHl7 } from "./hl7-standard.js";
import { readHl7 } from "./hl7.js";

/**
 * @typedef {object} Field
 * @property {string} key Pairs it with its counterpart in another message.
 * @property {string} path
 * @property {string} name
 * @property {string} value
 * @property {() => Field[]} [parts]
 */

/**
 * @typedef {object} Section An HL7 segment, a JSON document or a line of text.
 * @property {string} kind Only sections of one kind are counterparts.
 * @property {string} path The heading, if it has one.
 * @property {string} name
 * @property {string} identity Equal for sections that say the same, wherever they stand.
 * @property {Field[]} fields
 */

/** @typedef {{ format: "hl7" | "json" | "text", sections: Section[] }} Outline */

/**
 * @param {string} text
 * @returns {Outline}
 */
export function outline(text) {
  if (isHl7(text)) return { format: "hl7", sections: readHl7(text) };
  const fields = jsonFields(text);
  if (fields) return { format: "json", sections: [untitled("", fields)] };
  const lines = text.replace(/[\r\n]+$/, "").split(/\r\n|\r|\n/);
  const sections = lines.map((value, place) =>
    untitled(value, [{ key: "", path: `line ${place + 1}`, name: "", value }]),
  );
  return { format: "text", sections };
}

/**
 * @param {string} identity
 * @param {Field[]} fields
 * @returns {Section}
 */
function untitled(identity, fields) {
  return { kind: "", path: "", name: "", identity, fields };
}

/**
 * Every leaf by its JSON pointer, or null if the text is not a JSON object or array.
 * @param {string} text
 */
function jsonFields(text) {
  if (!/^\s*[[{]/.test(text)) return null;
  try {
    return leaves(JSON.parse(text, asWritten), "");
  } catch {
    return null;
  }
}

/**
 * Keeps a leaf as its JSON text: a result of 1.50 is not one of 1.5, and a long id is not rounded.
 * @param {string} _key
 * @param {unknown} value
 * @param {{ source?: string }} [context]
 */
function asWritten(_key, value, context) {
  if (typeof value === "number" && context?.source) return context.source;
  const hasMembers = value instanceof Object && Object.keys(value).length > 0;
  return hasMembers ? value : JSON.stringify(value);
}

/**
 * @param {string | object} value
 * @param {string} path
 * @returns {Field[]}
 */
function leaves(value, path) {
  if (typeof value === "string") return [{ key: path, path, name: "", value }];
  return Object.entries(value).flatMap(([name, member]) =>
    leaves(member, `${path}/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`),
  );
}
