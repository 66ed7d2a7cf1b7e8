// The elements of Mirth's HL7 tree. Each keeps the text that it came from, and splits that only as
// far as a script looks into it. Escape sequences stay as they are.

import { NONE, Node, elementNode, textNode } from "../../xml/node.js";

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

/** A field, a component or a subcomponent. */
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
    const separator = level === FIELD ? encoding.component : encoding.subcomponent;
    if (level !== FIELD && !(separator && source.includes(separator))) {
      const text = textNode(source);
      text.parent = this;
      return [text];
    }
    const texts = source.split(separator);
    const parts = [];
    for (let i = 0; i < texts.length; i++) {
      parts[i] = new Part(this, `${this.name}.${i + 1}`, level + 1, i + 1, texts[i], encoding);
    }
    return parts;
  }

  /** @returns {Node} */
  copy() {
    const { name, level, number, source, encoding } = this;
    return source === null ? super.copy() : new Part(null, name, level, number, source, encoding);
  }
}

/** Until all of its children are asked for, it makes only the fields that are asked for by name. */
export class Segment extends Node {
  /**
   * @param {Node | null} parent
   * @param {string} name
   * @param {string} source
   * @param {Encoding} encoding
   */
  constructor(parent, name, source, encoding) {
    super("element", name, "");
    this.parent = parent;
    /** @type {Node[] | null} */
    this.made = null;
    /** @type {string | null} */
    this.source = source;
    /** What it was read from, even after a change. */
    this.line = source;
    this.encoding = encoding;
    /** @type {{ texts: string[], fields: Map<number, Node[]> } | null} */
    this.opened = null;
  }

  /** The text of each field at its number, and the repetitions of those that have been made. */
  open() {
    if (this.opened) return this.opened;
    const texts = this.line.split(this.encoding.field);
    if (isHeader(this.name) && texts[1]) texts.splice(1, 0, this.encoding.field);
    return (this.opened = { texts, fields: new Map() });
  }

  /** @param {number} number */
  field(number) {
    const { texts, fields } = this.open();
    const known = fields.get(number);
    if (known || number >= texts.length) return known ?? NONE;
    const { encoding } = this;
    const name = `${this.name}.${number}`;
    const text = texts[number];
    const repetitions =
      encoding.repetition && text.includes(encoding.repetition)
        ? text
            .split(encoding.repetition)
            .map((one) => new Part(this, name, FIELD, number, one, encoding))
        : [new Part(this, name, FIELD, number, text, encoding)];
    fields.set(number, repetitions);
    return repetitions;
  }

  /**
   * @param {string} uri
   * @param {string} name
   */
  elementsNamed(uri, name) {
    const number =
      this.made === null && uri === "" ? Number(name.slice(this.name.length + 1)) | 0 : 0;
    const isOrdinary = number > 2 || (number > 0 && !isHeader(this.name));
    return isOrdinary && name === `${this.name}.${number}`
      ? this.field(number)
      : super.elementsNamed(uri, name);
  }

  /** @returns {Node[]} */
  expand() {
    const { texts } = this.open();
    const hasEncoding = isHeader(this.name) && texts.length > 1;
    const children = hasEncoding ? this.encodingFields(texts) : [];
    for (let number = hasEncoding ? 3 : 1; number < texts.length; number++) {
      const repetitions = this.field(number);
      for (let i = 0; i < repetitions.length; i++) children.push(repetitions[i]);
    }
    return children;
  }

  /**
   * Fields 1 and 2 of a header are those of the message's first header.
   * @param {string[]} texts
   */
  encodingFields(texts) {
    const { field, characters } = this.encoding;
    // After an empty first field, Mirth keeps the second only if that is empty too.
    const empty = texts[2] === "" ? [undefined, undefined] : [undefined];
    return (texts[1] ? [field, characters] : empty).map((text, index) => {
      return Object.assign(elementNode("", `${this.name}.${index + 1}`, text), {
        parent: /** @type {Node} */ (this),
      });
    });
  }

  /** @returns {Node} */
  copy() {
    return this.source === null
      ? super.copy()
      : new Segment(null, this.name, this.source, this.encoding);
  }
}
