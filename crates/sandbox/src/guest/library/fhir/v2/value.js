// One repetition of a field, or one component. It notes which of its parts have been read.

/** @import { Segment } from "./segment.js" */

/** HL7's way to say that a value is to be removed. */
export const NULL = '""';
/** `read` has a bit for each of so many parts. No data type has more. */
const MOST_PARTS = 30;
const EVERY_PART = -1;

const VACANCIES = Array.from({ length: 100 });

/**
 * An array without holes, which the interpreter fills much faster than one with them.
 * @param {number} length
 * @returns {any[]}
 */
export function vacancies(length) {
  return VACANCIES.toSpliced(length);
}

export class Value {
  /**
   * @param {Segment} segment
   * @param {number} field
   * @param {string} raw
   * @param {string} separator of its parts, or `""` for a subcomponent
   */
  constructor(segment, field, raw, separator) {
    this.segment = segment;
    this.field = field;
    this.raw = raw;
    this.separator = separator;
    this.parts = separator ? raw.split(separator) : [raw];
    this.read = 0;
    /** @type {(Value | undefined)[] | undefined} */
    this.children = undefined;
  }

  /** The text of a part, which then counts as mapped. A stray `&` is kept as text. */
  get(number = 1) {
    const part = this.parts[number - 1];
    if (!part) return undefined;
    this.read |= 1 << number;
    return (this.segment.isPlain ? part : this.segment.decoded(part)).trim() || undefined;
  }

  /** The same for a decision, which maps nothing. */
  peek(number = 1) {
    const part = this.parts[number - 1];
    if (!part) return undefined;
    return (this.segment.isPlain ? part : this.segment.decoded(part)).trim() || undefined;
  }

  /** All of it as one text, for the data types that have no parts. Its layout is kept. */
  text() {
    this.read = EVERY_PART;
    const text = this.segment.decoded(this.raw);
    return text.trim() ? text : undefined;
  }

  /**
   * A component that has parts of its own.
   * @param {number} number
   * @returns {Value | undefined}
   */
  part(number) {
    const part = this.parts[number - 1];
    if (!part || part === NULL) return undefined;
    const separator = this.separator === "^" ? "&" : "";
    this.children ??= vacancies(this.parts.length + 1);
    return (this.children[number] ??= new Value(this.segment, this.field, part, separator));
  }

  /**
   * Gives up on it, and has the report say why.
   * @param {string} reason
   * @returns {undefined}
   */
  refuse(reason) {
    this.read = 0;
    this.children = undefined;
    (this.segment.reasons ??= new Map()).set(this, reason);
  }

  /**
   * Counts as read what was read of another value with the same text.
   * @param {Value} other
   */
  readAs(other) {
    this.read = other.read;
    this.children = other.children;
  }

  /** @returns {boolean} */
  wasRead() {
    return this.read !== 0 || (this.children?.some(wasRead) ?? false);
  }

  /** Whether each populated part has been read. */
  isUsedUp() {
    const { parts, read } = this;
    if (read === EVERY_PART || (read === 2 && parts.length === 1)) return true;
    for (let number = 1; number <= parts.length; number++) {
      if (!parts[number - 1] || (number <= MOST_PARTS && read & (1 << number))) continue;
      if (!this.children?.[number]?.isUsedUp()) return false;
    }
    return true;
  }

  /**
   * Calls `note` for each populated part that nothing has read, with its path from here.
   * @param {string} path
   * @param {(path: string, reason: string | undefined) => void} note
   */
  eachUnread(path, note) {
    if (this.isUsedUp()) return;
    if (!this.wasRead()) {
      if (isPopulated(this.raw)) note(path, this.reason());
      return;
    }
    this.parts.forEach((part, at) => {
      if (!part || (at < MOST_PARTS && this.read & (2 << at))) return;
      const child = this.children?.[at + 1];
      if (child) child.eachUnread(`${path}.${at + 1}`, note);
      else if (isPopulated(part)) note(`${path}.${at + 1}`, undefined);
    });
  }

  /** Why it was given up on, if it was. */
  reason() {
    return this.segment.reasons?.get(this);
  }
}

/** @param {Value | undefined} value */
export function wasRead(value) {
  return value !== undefined && value.wasRead();
}

/**
 * Whether encoded text has more than delimiters, spaces and nulls.
 * @param {string} raw
 */
export function isPopulated(raw) {
  return raw !== "" && (!'^&~" '.includes(raw[0]) || /[^^&~"\s]/.test(raw));
}
