// What Mirth's serializers share: how they read their settings, and how they write and read XML text.

import { parseDocument } from "../xml/parse.js";

/** @import { Node } from "../xml/node.js" */
/** @typedef {Record<string, any>} Settings A data type's settings for one direction, as Mirth names them. */

/**
 * @typedef {object} Serializer
 * @property {(text: string) => string} toXml
 * @property {(xml: string) => string} fromXml
 * @property {(text: string) => Node} [toTree] a quicker way to what parsing `toXml` gives
 * @property {(root: Node) => string | undefined} [fromTree] a quicker way, for the trees that it can write
 * @property {(text: string, outbound: Settings) => string} [passThrough]
 * @property {(text: string) => Record<string, string>} [metadata]
 */

/** @type {Record<string, string>} */
const CONTROLS = { b: "\b", t: "\t", n: "\n", f: "\f", r: "\r" };
/** @type {Record<string, string>} */
const ENTITIES = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;", "'": "&apos;" };

/**
 * A delimiter as it is typed into Mirth, such as `\r` or `0x1C`.
 * @param {string} setting
 */
export function unescaped(setting) {
  if (/^".*"$/s.test(setting)) return setting.slice(1, -1);
  const text = setting.replace(/\\([btnfr])/g, (_, letter) => CONTROLS[letter]);
  return text.replace(/0x([\da-fA-F]{2})/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
}

/**
 * @param {string} text
 * @param {string} delimiters each of whose characters is one
 */
export function splitAtAny(text, delimiters) {
  if (delimiters === "") return [text];
  for (let i = 1; i < delimiters.length; i++)
    text = text.replaceAll(delimiters[i], () => delimiters[0]);
  return text.split(delimiters[0]);
}

/**
 * It writes the halves of a surrogate pair apart, which is why Mirth cannot parse a message with an emoji.
 * @param {string} text
 */
export function encoded(text) {
  return text.replace(/[<>&"'\n\r\x80-\uffff]/g, (c) => ENTITIES[c] ?? `&#${c.charCodeAt(0)};`);
}

/**
 * @param {Node} node
 * @returns {string}
 */
function markup(node) {
  if (node.kind === "text") return encoded(node.value);
  const attributes = node.attributes.map(({ name, value }) => ` ${name}="${encoded(value)}"`);
  return `<${node.name}${attributes.join("")}>${node.children.map(markup).join("")}</${node.name}>`;
}

/**
 * What a serializer's `toXML` gives.
 * @param {Node} root
 */
export function documentText(root) {
  return `<?xml version="1.0" encoding="UTF-8"?>${markup(root)}`;
}

/**
 * Parses XML as Mirth does for HL7 and EDI: without the white space before a start tag or after an end tag.
 * @param {string} xml
 */
export function parseCompacted(xml) {
  const opened = xml.replace(/(?<![ \t-\r])[ \t-\r]+(?=<[^/])/g, "");
  return parseDocument(opened.replace(/(<(?:[^>]*\/|\/[^>]*)>)[ \t-\r]+/g, "$1"));
}

/**
 * The parts of a name such as `PID.3.1`.
 * @param {string} name
 */
export function partsOf(name) {
  return name.split(".").filter((part) => part !== "");
}

/**
 * Zero unless it is a Java integer.
 * @param {string} part
 */
export function numberOf(part) {
  const number = /^-?\d+$/.test(part) ? Number(part) : 0;
  return number === (number | 0) ? number : 0;
}

/**
 * The delimiters for the parts that are left out between two numbers.
 * @param {string} delimiter
 * @param {number} previous
 * @param {number} number
 */
export function gap(delimiter, previous, number) {
  return number - previous > 1 ? delimiter.repeat(number - previous - 1) : "";
}
