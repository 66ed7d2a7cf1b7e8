// Reads HL7 v2 into Mirth's tree. A segment, field or component is split only when its children are
// asked for. Escape sequences stay as they are.

import { NONE, Node, elementNames, elementNode, isName, textNode } from "../../xml/node.js";
import { trimmed } from "../../xml/parse.js";
import { splitAtAny } from "../text.js";

export const ROOT = "HL7Message";
export const [SEGMENT, FIELD, COMPONENT, SUBCOMPONENT] = [0, 1, 2, 3];

/**
 * @typedef {object} Encoding
 * @property {string} field
 * @property {string} characters the text of MSH-2
 * @property {string} component
 * @property {string} repetition empty if repetitions are not split
 * @property {string} subcomponent empty if subcomponents are not split
 */

/** @param {string} name */
export function isHeader(name) {
  return name === "MSH" || name === "FHS" || name === "BHS";
}

/** An element that knows its HL7 text for as long as nothing in it has changed. */
export class Part extends Node {
  /**
   * @param {Node | null} parent
   * @param {string} name
   * @param {number} level
   * @param {number} number
   * @param {string} source
   * @param {Encoding} encoding
   */
  constructor(parent, name, level, number, source, encoding) {
    super("element", name, "");
    this.parent = parent;
    /** @type {Node[] | null} */
    this.made = null;
    this.level = level;
    this.number = number;
    /** @type {string | null} */
    this.source = source;
    this.encoding = encoding;
  }

  /** @returns {Node[]} */
  expand() {
    const { source, level, encoding } = this;
    if (!source) return NONE;
    if (level === SEGMENT) return this.#fields(source);
    if (level === FIELD) return this.#parts(source.split(encoding.component));
    const isSplit =
      level === COMPONENT && encoding.subcomponent && source.includes(encoding.subcomponent);
    if (isSplit) return this.#parts(source.split(encoding.subcomponent));
    const text = textNode(source);
    text.parent = this;
    return [text];
  }

  /** @param {string[]} texts */
  #parts(texts) {
    const prefix = this.name + ".";
    const level = this.level + 1;
    const parts = [];
    for (let i = 0; i < texts.length; i++) {
      parts[i] = new Part(this, prefix + (i + 1), level, i + 1, texts[i], this.encoding);
    }
    return parts;
  }

  /** @param {string} source */
  #fields(source) {
    const encoding = this.encoding;
    const texts = source.split(encoding.field);
    const prefix = this.name + ".";
    const repetition = source.includes(encoding.repetition) && encoding.repetition;
    const fields = isHeader(this.name) ? this.#encodingFields(texts) : [];
    for (let number = fields.length > 0 ? 3 : 1; number < texts.length; number++) {
      const text = texts[number];
      if (repetition && text.includes(repetition)) {
        for (const one of text.split(repetition))
          fields.push(new Part(this, prefix + number, FIELD, number, one, encoding));
      } else {
        fields.push(new Part(this, prefix + number, FIELD, number, text, encoding));
      }
    }
    return fields;
  }

  /**
   * Fields 1 and 2 of a header. They are those of the message's first header.
   * @param {string[]} texts made to have each later field at its number
   * @returns {Node[]}
   */
  #encodingFields(texts) {
    const { field, characters } = this.encoding;
    const hasCharacters = texts[1] !== "";
    const values = hasCharacters
      ? [field, characters]
      : [undefined, ...(texts[2] === "" ? [undefined] : [])];
    if (hasCharacters) texts.splice(1, 0, field);
    const fields =
      texts.length > 1
        ? values.map((text, i) => elementNode("", `${this.name}.${i + 1}`, text))
        : [];
    for (const node of fields) node.parent = this;
    return fields;
  }

  /** @returns {Node} */
  copy() {
    const { name, level, number, source, encoding } = this;
    return source === null ? super.copy() : new Part(null, name, level, number, source, encoding);
  }
}

/**
 * @param {string} message
 * @param {import("../text.js").Settings} settings
 * @returns {Encoding}
 */
function encodingOf(message, { handleRepetitions, handleSubcomponents }) {
  let [field, characters] = ["|", "^~"];
  if (isHeader(message.slice(0, 3).toUpperCase())) {
    field = message[3];
    const given = message.slice(4, 8).split(field)[0];
    characters = given + characters.slice(given.length);
  }
  if (message.startsWith("^~&|", 4)) characters = "^~\\&";
  const repetition = handleRepetitions ? characters[1] : "";
  const subcomponent = handleSubcomponents ? characters.charAt(3) : "";
  return { field, characters, component: characters[0], repetition, subcomponent };
}

/**
 * @param {string} text
 * @param {string} delimiter between segments
 * @param {import("../text.js").Settings} settings
 */
export function readHl7(text, delimiter, settings) {
  const message = trimmed(text);
  if (message.length < 6) throw new Error("the message is too short to be HL7");
  const encoding = encodingOf(message, settings);
  const root = elementNode("", ROOT);
  const segments = [];
  for (const line of splitAtAny(message, delimiter)) {
    if (line === "") continue;
    const end = line.indexOf(encoding.field);
    let name = end < 0 ? line : line.slice(0, end);
    if (!elementNames.has(name)) name = checkedSegmentName(name);
    segments.push(
      new Part(root, name, SEGMENT, 0, end < 0 ? name : name + line.slice(end), encoding),
    );
  }
  root.made = segments;
  return root;
}

/** @param {string} text */
function checkedSegmentName(text) {
  const name = trimmed(text);
  if (!isName(name))
    throw new Error("a line of the message does not start with the name of a segment");
  elementNames.add(name);
  return name;
}
