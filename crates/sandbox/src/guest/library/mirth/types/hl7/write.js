// Writes HL7 v2 from a tree of the usual shape, and copies the text of each part that is unchanged.
// The bytes are those of write-any.js, which takes every other tree.

import { checkCharacters } from "../../xml/parse.js";
import { gap } from "../text.js";
import { FIELD, Part, ROOT, SEGMENT, Segment, SUBCOMPONENT, isHeader } from "./parts.js";
import { withoutLoneSeparators } from "./write-any.js";

/** @import { Node } from "../../xml/node.js" */
/** @import { Encoding } from "./parts.js" */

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

  /** @param {Encoding} encoding */
  writes(encoding) {
    if (encoding === this.sameEncoding) return true;
    const isSame = encoding.field === this.field && encoding.characters === this.characters;
    if (isSame) this.sameEncoding = encoding;
    return isSame;
  }

  /**
   * @param {Node} node
   * @param {number} level
   */
  numberOf(node, level) {
    if (node.source !== null && node instanceof Part && node.level === level) return node.number;
    const isPlain = node.kind === "element" && node.attributes.length === 0;
    const match = isPlain && NAMES[level].exec(node.name);
    if (!match) throw UNUSUAL;
    return Number(match[1]);
  }

  /**
   * A segment's line, with only the fields that a script has looked into written anew.
   * @param {Node} node
   * @param {string} start what the line must start with for that to be right
   */
  fromLine(node, start) {
    if (!(node instanceof Segment) || !this.writes(node.encoding) || !node.line.startsWith(start))
      return null;
    if (node.source !== null || node.made !== null) return node.source;
    const { texts, fields } = node.open();
    const written = texts.slice();
    fields.forEach(
      (repetitions, number) => (written[number] = this.parts(repetitions, FIELD, number - 1)),
    );
    if (isHeader(node.name)) written.splice(1, 1);
    return written.join(this.field);
  }

  /** @param {Node} node */
  header(node) {
    const start = `MSH${this.field}${this.characters}`;
    const line = this.fromLine(node, start + this.field);
    if (line !== null) return line;
    this.numberOf(node, SEGMENT);
    const rest = node.children.slice(2);
    return rest.length > 0 ? start + this.field + this.parts(rest, FIELD, 2) : start;
  }

  /** @param {Node} node */
  segment(node) {
    const name = node.name;
    if (isHeader(name) || name === ROOT || name.includes(".")) throw UNUSUAL;
    const start = name + this.field;
    const line = this.fromLine(node, start);
    if (line !== null) return line;
    this.numberOf(node, SEGMENT);
    return start + this.content(node, SEGMENT);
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
      const isAsRead = node.source !== null && this.writes(/** @type {Part} */ (node).encoding);
      text += isAsRead ? node.source : this.content(node, level);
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
  if (header instanceof Segment && header.made === null && header.line.startsWith("MSH|^~\\&|")) {
    return [header.encoding.field, header.encoding.characters];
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
    const lines = [writer.header(segments[0])];
    for (let i = 1; i < segments.length; i++) lines.push(writer.segment(segments[i]));
    return lines.join(delimiter) + delimiter;
  } catch (thrown) {
    if (thrown === UNUSUAL) return undefined;
    throw thrown;
  }
}
