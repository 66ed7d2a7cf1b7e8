// `java.lang.String`. As in Rhino, it also has those methods of JavaScript's strings that Java lacks.

import { ByteArray, asBytes, byteArray, decode, encode, javaArray } from "./arrays.js";
import { BY_VALUE, JavaObject, TEXT, asInt, asText, classNameOf } from "./classes.js";
import { defineClass, javaException, noSuchMethod } from "./classes.js";
import { compile } from "./regex-syntax.js";
import { replaced, split } from "./regex-text.js";

export { javaString } from "./classes.js";

/** What Java's `Character.isWhitespace` accepts, for a character class. */
export const WHITESPACE =
  " \\t-\\r\\x1c-\\x1f\\u1680\\u2000-\\u2006\\u2008-\\u200a\\u2028\\u2029\\u205f\\u3000";

const NOT_WHITESPACE = new RegExp(`[^${WHITESPACE}]`);

/** @param {string} text */
export function isBlank(text) {
  return !NOT_WHITESPACE.test(text);
}

/** @type {(text: string, isDropped?: (character: string) => boolean) => string} */
export function trimmed(text, isDropped = (/** @type {string} */ it) => it <= " ") {
  let [start, end] = [0, text.length];
  while (start < end && isDropped(text[start])) start++;
  while (start < end && isDropped(text[end - 1])) end--;
  return text.slice(start, end);
}

/**
 * Java compares one character at a time, so `ß` is not `SS`.
 * @param {string} text
 */
export function withoutCase(text) {
  const upper = (/** @type {string} */ it) => (it.toUpperCase()[1] ? it : it.toUpperCase());
  return text.replace(/[^\0-@[-\x7f]/g, (it) => upper(it).toLowerCase()[0]);
}

/** @type {(a: string, b: string) => number} */
function compared(a, b) {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const isPrefix = at === a.length || at === b.length;
  return isPrefix ? a.length - b.length : a.charCodeAt(at) - b.charCodeAt(at);
}

/**
 * An argument for a `CharSequence`, which Rhino makes of neither XML nor a number.
 * @param {any} value
 */
export function asCharacters(value) {
  if (typeof value === "string" || value instanceof String || value === null) return asText(value);
  if (value instanceof JavaObject && /String/.test(classNameOf(value) ?? "")) return value[TEXT]();
  throw noSuchMethod();
}

/** @param {unknown} value a string, or the code of a character */
function asSought(value) {
  return typeof value === "number" ? String.fromCodePoint(value) : asText(value);
}

/** @param {string} detail */
export function outOfBounds(detail) {
  return javaException("java.lang.StringIndexOutOfBoundsException", detail);
}

export class JavaString {
  #text;

  /** @param {any[]} values nothing, text, or bytes and their character set */
  constructor(...values) {
    const [value, charset] = values;
    if (typeof value === "string") this.#text = value;
    else if (values.length === 0) this.#text = "";
    else if (values.length > 2 || Array.isArray(value)) throw noSuchMethod();
    else this.#text = value instanceof ByteArray ? decode(asBytes(value), charset) : asText(value);
  }

  [TEXT]() {
    return this.#text;
  }

  get [BY_VALUE]() {
    return this.#text;
  }

  [Symbol.toPrimitive]() {
    return this.#text;
  }

  get [Symbol.toStringTag]() {
    return "JavaObject";
  }

  toJSON() {
    return this.#text;
  }

  toString() {
    return this;
  }

  length() {
    return this.#text.length;
  }

  isEmpty() {
    return this.#text === "";
  }

  isBlank() {
    return isBlank(this.#text);
  }

  hashCode() {
    let hash = 0;
    for (let at = 0; at < this.#text.length; at++)
      hash = (hash * 31 + this.#text.charCodeAt(at)) | 0;
    return hash;
  }

  /** @param {unknown} other */
  equals(other) {
    return (other instanceof JavaString ? other.#text : other) === this.#text;
  }

  /** @param {unknown} other */
  equalsIgnoreCase(other) {
    return other !== null && withoutCase(asText(other)) === withoutCase(this.#text);
  }

  /** @param {unknown} other */
  compareTo(other) {
    return compared(this.#text, asText(other));
  }

  /** @param {unknown} other */
  compareToIgnoreCase(other) {
    return compared(withoutCase(this.#text), withoutCase(asText(other)));
  }

  /**
   * Rhino gives a Java `char` as its code.
   * @param {unknown} index
   */
  charAt(index) {
    const code = this.#text.charCodeAt(asInt(index));
    if (Number.isNaN(code)) throw outOfBounds(`String index out of range: ${index}`);
    return code;
  }

  /** @param {unknown} part */
  contains(part) {
    return this.#text.includes(asCharacters(part));
  }

  /** @type {(part: unknown, from?: unknown) => boolean} */
  startsWith(part, from = 0) {
    const at = asInt(from);
    return at >= 0 && at <= this.#text.length && this.#text.startsWith(asText(part), at);
  }

  /** @param {unknown} part */
  endsWith(part) {
    return this.#text.endsWith(asText(part));
  }

  /** @type {(part: unknown, from?: unknown) => number} */
  indexOf(part, from = 0) {
    return this.#text.indexOf(asSought(part), asInt(from));
  }

  /** @type {(part: unknown, from?: unknown) => number} */
  lastIndexOf(part, from = this.#text.length) {
    return asInt(from) < 0 ? -1 : this.#text.lastIndexOf(asSought(part), asInt(from));
  }

  /** @type {(from: unknown, to?: unknown) => JavaString} */
  substring(from, to = this.#text.length) {
    const [begin, end, length] = [asInt(from), asInt(to), this.#text.length];
    if (begin < 0 || begin > end || end > length) {
      throw outOfBounds(`begin ${begin}, end ${end}, length ${length}`);
    }
    return new JavaString(this.#text.slice(begin, end));
  }

  /** @param {unknown} more */
  concat(more) {
    return new JavaString(this.#text + asText(more));
  }

  /** @param {unknown} count */
  repeat(count) {
    return new JavaString(this.#text.repeat(asInt(count)));
  }

  trim() {
    return new JavaString(trimmed(this.#text));
  }

  strip() {
    return new JavaString(trimmed(this.#text, isBlank));
  }

  toUpperCase() {
    return new JavaString(this.#text.toUpperCase());
  }

  toLowerCase() {
    return new JavaString(this.#text.toLowerCase());
  }

  /** @type {(part: unknown, replacement: unknown) => JavaString} */
  replace(part, replacement) {
    const [sought, text] = [asCharacters(part), asCharacters(replacement)];
    return new JavaString(this.#text.replaceAll(sought, () => text));
  }

  /** @type {(pattern: unknown, replacement: unknown) => JavaString} */
  replaceAll(pattern, replacement) {
    return new JavaString(replaced(this.#text, compile(asText(pattern)), asText(replacement)));
  }

  /** @type {(pattern: unknown, replacement: unknown) => JavaString} */
  replaceFirst(pattern, replacement) {
    return new JavaString(replaced(this.#text, compile(asText(pattern)), asText(replacement), 1));
  }

  /** @param {unknown} pattern */
  matches(pattern) {
    const expression = compile(asText(pattern), 0, "whole");
    expression.lastIndex = 0;
    return expression.test(this.#text);
  }

  /** @type {(pattern: unknown, limit?: unknown) => JavaString[]} */
  split(pattern, limit = 0) {
    const parts = split(this.#text, compile(asText(pattern)), asInt(limit));
    return javaArray(parts.map((part) => new JavaString(part)));
  }

  /** @param {unknown} charset */
  getBytes(charset = "UTF-8") {
    return byteArray(encode(this.#text, charset));
  }
}

Object.setPrototypeOf(JavaString.prototype, String.prototype);
defineClass("java.lang.String", JavaString);
