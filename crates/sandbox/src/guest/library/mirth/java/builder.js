// `StringBuilder` and `StringBuffer`.

import { javaText } from "./boxing.js";
import { JavaObject, TEXT, asInt, asText, defineClass, noSuchMethod } from "./classes.js";
import { JavaString, outOfBounds } from "./string.js";

/** @param {unknown} value */
function appended(value) {
  if (value === null || Array.isArray(value)) throw noSuchMethod();
  const isScriptObject = typeof value === "object" && !(TEXT in value);
  return isScriptObject ? String(value) : javaText(value);
}

class StringBuilder extends JavaObject {
  #text;

  /** @param {unknown} start its first text, or a capacity */
  constructor(start = "") {
    super();
    this.#text = typeof start === "number" ? "" : asText(start);
  }

  [TEXT]() {
    return this.#text;
  }

  toJSON() {
    return this.#text;
  }

  /** @type {(value: unknown, ...range: unknown[]) => this} */
  append(value, ...range) {
    if (range.length > 0) throw noSuchMethod();
    this.#text += appended(value);
    return this;
  }

  /** @type {(at: unknown, value: unknown) => this} */
  insert(at, value) {
    return this.replace(at, at, appended(value));
  }

  /** @type {(from: unknown, to: unknown, text: unknown) => this} */
  replace(from, to, text) {
    const length = this.#text.length;
    const [start, end] = [asInt(from), Math.min(asInt(to), length)];
    if (start < 0 || start > end) throw outOfBounds(`start ${start}, end ${end}, length ${length}`);
    this.#text = this.#text.slice(0, start) + asText(text) + this.#text.slice(end);
    return this;
  }

  /** @type {(from: unknown, to: unknown) => this} */
  delete(from, to) {
    return this.replace(from, to, "");
  }

  /** @param {unknown} at */
  deleteCharAt(at) {
    this.charAt(at);
    return this.delete(at, asInt(at) + 1);
  }

  /** @param {unknown} length */
  setLength(length) {
    if (asInt(length) < 0) throw outOfBounds(`String index out of range: ${length}`);
    this.#text = this.#text.slice(0, asInt(length)).padEnd(asInt(length), "\0");
  }

  reverse() {
    this.#text = [...this.#text].reverse().join("");
    return this;
  }

  length() {
    return this.#text.length;
  }

  /** @param {unknown} at */
  charAt(at) {
    return new JavaString(this.#text).charAt(at);
  }

  /** @type {(part: unknown, from?: unknown) => number} */
  indexOf(part, from) {
    return new JavaString(this.#text).indexOf(asText(part), from);
  }

  /** @type {(part: unknown, from?: unknown) => number} */
  lastIndexOf(part, from) {
    return new JavaString(this.#text).lastIndexOf(asText(part), from);
  }

  /** @type {(from: unknown, to?: unknown) => JavaString} */
  substring(from, to) {
    return new JavaString(this.#text).substring(from, to);
  }
}

defineClass("java.lang.StringBuilder", StringBuilder);
defineClass("java.lang.StringBuffer", class extends StringBuilder {});
