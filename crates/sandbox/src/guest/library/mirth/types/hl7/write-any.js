// Writes HL7 v2 from any XML, as Mirth does. Mirth goes by each element's name and not by its place:
// it ends each with the separator for a name with that many dots, and takes one back whenever a
// shorter name ends. Odd trees therefore give odd bytes, and those must be the same here.

import { gap, numberOf, parseCompacted, partsOf } from "../text.js";
import { COMPONENT, FIELD, ROOT, SEGMENT, SUBCOMPONENT, isHeader } from "./parts.js";

/** @import { Node } from "../../xml/node.js" */

/** A piece of text, as Java's XML parser hands them over. */
const PIECE =
  /[&<>\r\x7f-\x9f\u{10000}-\u{10ffff}]|(?:\n*[^&<>\r\x7f-\x9f\u{10000}-\u{10ffff}\n\]]*\]*)/gu;

/**
 * Mirth drops a piece of text that is just the field separator, since it takes that for MSH-1.
 * @param {string} text
 * @param {string} separator
 */
export function withoutLoneSeparators(text, separator) {
  return text.includes(separator)
    ? text.replace(PIECE, (piece) => (piece === separator ? "" : piece))
    : text;
}

/** @param {string[]} parts */
function encodingFieldIn([segment, number, more]) {
  return isHeader(segment) && more === undefined && (number === "1" || number === "2")
    ? number
    : undefined;
}

class Writer {
  /** @type {string[]} None is empty. */
  pieces = [];
  /** @type {(string[] | undefined)[]} By level, the name of the last element that is still a sibling. */
  previous = [];
  /** How many parts the root's name has, or 0 for a whole message. */
  rootParts = -1;
  endedLevel = -1;
  /** Whether the last separator of a component or a subcomponent was there to be taken back. */
  canTakeBack = true;
  takesText = false;

  /**
   * @param {string[]} separators by the level of what they end
   * @param {string} repetition
   */
  constructor(separators, repetition) {
    this.separators = separators;
    this.repetition = repetition;
  }

  /** @param {string} text */
  add(text) {
    if (text) this.pieces.push(text);
  }

  takeBack() {
    const last = this.pieces.pop();
    if (last === undefined) throw new Error("the XML cannot be written as HL7");
    this.add(last.slice(0, -1));
    return last.slice(-1);
  }

  /**
   * @param {number} level
   * @param {string} text
   */
  addSeparators(level, text) {
    this.add(text);
    if (level >= COMPONENT) this.canTakeBack = this.separators[level] !== "";
  }

  /** @param {Node} element */
  element(element) {
    const parts = partsOf(element.name);
    const isRoot = parts.length === 1 && parts[0] === ROOT;
    if (isRoot || this.rootParts < 0) this.rootParts = isRoot ? 0 : parts.length;
    this.takesText = true;
    if (!isRoot) this.start(element.name, parts);
    for (const child of element.children) {
      if (child.kind === "element") this.element(child);
      else if (child.isText && this.takesText)
        this.add(withoutLoneSeparators(child.value, this.separators[FIELD]));
    }
    this.takesText = false;
    if (!isRoot) this.end(parts);
  }

  /**
   * @param {string} name
   * @param {string[]} parts
   */
  start(name, parts) {
    const [level, previous] = [parts.length - 1, this.previous];
    if (encodingFieldIn(parts)) {
      previous[FIELD] = parts;
      return;
    }
    if (parts.join() === previous[FIELD]?.join()) {
      this.takeBack();
      this.add(this.repetition);
    } else if (level === SEGMENT) {
      this.add(name + this.separators[FIELD]);
    } else if (level <= SUBCOMPONENT && this.rootParts <= level) {
      const [before, number] = [numberOf(previous[level]?.[level] ?? ""), numberOf(parts[level])];
      if (number - before > 1)
        this.addSeparators(level, gap(this.separators[level], before, number));
      previous[level] = parts;
    }
    previous[level + 1] = undefined;
  }

  /** @param {string[]} parts */
  end(parts) {
    const [level, encodingField] = [parts.length - 1, encodingFieldIn(parts)];
    if (encodingField === "1") return this.add((this.separators[FIELD] = this.takeBack()));
    if (encodingField === "2") this.readEncoding();
    const isShorter = level < this.endedLevel;
    if (isShorter && this.canTakeBack) this.takeBack();
    if (!isShorter || this.canTakeBack) this.endedLevel = level;
    if (level >= this.rootParts && level <= SUBCOMPONENT)
      this.addSeparators(level, this.separators[level]);
  }

  /** The encoding characters are whatever stands at their place in the output. */
  readEncoding() {
    const characters = this.pieces.slice(0, 8).join("").slice(4, 8);
    if (characters.length < 2) throw new Error("the XML cannot be written as HL7");
    this.separators[COMPONENT] = characters[0];
    this.repetition = characters[1];
    this.separators[SUBCOMPONENT] = characters.charAt(3);
  }
}

/**
 * @param {string} xml
 * @param {string} name
 */
function markupIn(xml, name) {
  const start = xml.indexOf(`<${name}>`);
  return start < 0 ? "" : xml.slice(start + name.length + 2, xml.indexOf(`</${name}>`, start));
}

/**
 * @param {string} xml
 * @param {string} delimiter after each segment
 */
export function writeAny(xml, delimiter) {
  const given = markupIn(xml, "MSH.2").replaceAll("&amp;", "&");
  const [component, repetition, , subcomponent] = (given.length === 4 ? given : "^~\\&").split("");
  const writer = new Writer(
    [delimiter, markupIn(xml, "MSH.1") || "|", component, subcomponent],
    repetition,
  );
  writer.element(parseCompacted(xml));
  return writer.pieces.join("");
}
