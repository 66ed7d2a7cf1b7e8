// Writes HL7 v2 from a tree of the usual shape, and copies the text of each part that is unchanged.
// The bytes are those of write-any.js, which takes every other tree.

import { checkCharacters } from "../../xml/parse.js";
import { gap } from "../text.js";
import { FIELD, ROOT, SEGMENT, SUBCOMPONENT, isHeader } from "./read.js";
import { withoutLoneSeparators } from "./write-any.js";

/** @import { Node } from "../../xml/node.js" */
/** @import { Part } from "./read.js" */

const NAMES = [
  /^[^.]+$/,
  /^[^.]+\.(\d{1,9})$/,
  /^[^.]+\.\d+\.(\d{1,9})$/,
  /^[^.]+\.\d+\.\d+\.(\d{1,9})$/,
];

/** Thrown to give up. It is no Error, since making one is slow. */
const UNUSUAL = Symbol("unusual");

class Writer {
  /** @type {unknown} The last encoding that was found to be the one being written. */
  sameEncoding;

  /**
   * @param {string} field
   * @param {string} characters
   */
  constructor(field, characters) {
    this.field = field;
    this.characters = characters;
    this.repetition = characters[1];
    /** By the level of what they separate. */
    this.separators = ["", field, characters[0], characters[3]];
  }

  /**
   * The text that a node was read from, if that is what writing it would give.
   * @param {Node} node
   * @param {number} level
   */
  unchanged(node, level) {
    if (node.source === null) return null;
    const { encoding, level: own } = /** @type {Part} */ (node);
    if (own !== level) throw UNUSUAL;
    if (encoding !== this.sameEncoding) {
      if (encoding.field !== this.field || encoding.characters !== this.characters) return null;
      this.sameEncoding = encoding;
    }
    return node.source;
  }

  /**
   * @param {Node} node
   * @param {number} level
   */
  numberOf(node, level) {
    if (node.source !== null) return /** @type {Part} */ (node).number;
    const match =
      node.kind === "element" && node.attributes.length === 0 && NAMES[level].exec(node.name);
    if (!match) throw UNUSUAL;
    return Number(match[1]);
  }

  /** @param {Node} node */
  header(node) {
    const source = this.unchanged(node, SEGMENT);
    const start = `MSH${this.field}${this.characters}`;
    if (source?.startsWith(start + this.field)) return source;
    const rest = node.children.slice(2);
    return rest.length > 0 ? start + this.field + this.parts(rest, FIELD, 2) : start;
  }

  /** @param {Node} node */
  segment(node) {
    const name = node.name;
    if (isHeader(name) || name === ROOT || name.includes(".")) throw UNUSUAL;
    const source = this.unchanged(node, SEGMENT);
    if (source !== null && source !== name) return source;
    this.numberOf(node, SEGMENT);
    return name + this.field + this.content(node, SEGMENT);
  }

  /**
   * @param {Node} node
   * @param {number} level
   * @returns {string}
   */
  content(node, level) {
    const children = node.children;
    let text = "";
    let first = 0;
    for (; children[first]?.kind === "text"; first++) text += children[first].value;
    if (text) checkCharacters(text);
    if (first === children.length) return withoutLoneSeparators(text, this.field);
    if (text || level === SUBCOMPONENT) throw UNUSUAL;
    return this.parts(first > 0 ? children.slice(first) : children, level + 1, 0);
  }

  /**
   * @param {Node[]} nodes
   * @param {number} level theirs
   * @param {number} previous the number of the part before them
   */
  parts(nodes, level, previous) {
    const separator = this.separators[level];
    let text = "";
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      const number = this.numberOf(node, level);
      if (level === FIELD && number <= 2 && isHeader(node.name.slice(0, -2))) throw UNUSUAL;
      const isRepetition =
        number === previous && level === FIELD && node.name === nodes[i - 1]?.name;
      if (i > 0) text += isRepetition ? this.repetition : separator;
      if (number > previous + 1) text += gap(separator, previous, number);
      text += this.unchanged(node, level) ?? this.content(node, level);
      previous = number;
    }
    return text;
  }
}

/**
 * MSH-1 and MSH-2.
 * @param {Node} header
 */
function encodingIn(header) {
  if (header.source?.startsWith("MSH|^~\\&|")) {
    const { field, characters } = /** @type {Part} */ (header).encoding;
    return [field, characters];
  }
  return [0, 1].map((index) => {
    const field = header.children[index];
    const isPlain =
      field?.name === `MSH.${index + 1}` && !field.prefix && field.attributes.length === 0;
    const [text, other] = isPlain && field.uri === header.uri ? field.children : [];
    return text?.kind === "text" && !other ? text.value : "";
  });
}

/**
 * @param {Node} root
 * @param {string} delimiter after each segment
 * @returns undefined if the tree is not of the usual shape
 */
export function writeUsual(root, delimiter) {
  const segments = root.children;
  if (root.name !== ROOT || root.attributes.length > 0 || segments[0]?.name !== "MSH")
    return undefined;
  const [field, characters] = encodingIn(segments[0]);
  if (!/^[!-%'-;=?-~][!-;=?-~]{4}$/.test(field + characters) || characters.length !== 4)
    return undefined;
  const writer = new Writer(field, characters);
  try {
    writer.numberOf(segments[0], SEGMENT);
    const lines = [writer.header(segments[0])];
    for (let i = 1; i < segments.length; i++) lines.push(writer.segment(segments[i]));
    return lines.join(delimiter) + delimiter;
  } catch (thrown) {
    if (thrown === UNUSUAL) return undefined;
    throw thrown;
  }
}
