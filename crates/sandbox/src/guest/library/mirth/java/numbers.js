// Java's boxed numbers and booleans. A map keeps every number of a script as a `Double`.

import { unsupported } from "../unsupported.js";
import { BY_VALUE, JavaObject, TEXT, asInt, asLong, asText, defineClass } from "./classes.js";
import { defineInterface, javaException, javaString } from "./classes.js";
import { JavaString, trimmed } from "./string.js";

/**
 * Java's `Double.toString`.
 * @param {number} number
 */
export function doubleText(number) {
  const size = Math.abs(number);
  if (!Number.isFinite(number)) return String(number);
  if (size === 0) return Object.is(number, -0) ? "-0.0" : "0.0";
  // Multiplying drops the digits that a number from JSON keeps.
  if (size >= 1e-3 && size < 1e7)
    return String(number * 1) + (Number.isInteger(number) ? ".0" : "");
  const [digits, exponent] = number.toExponential().split("e");
  return `${digits}${digits.includes(".") ? "" : ".0"}E${Number(exponent)}`;
}

/** @type {(text: string, radix?: number) => Error} */
function notANumber(text, radix = 10) {
  const under = radix === 10 ? "" : ` under radix ${radix}`;
  return javaException("java.lang.NumberFormatException", `For input string: "${text}"${under}`);
}

/** @type {(value: unknown, radix: unknown, bits: number) => bigint} */
function parseWhole(value, radix, bits) {
  if (value === null) {
    throw javaException("java.lang.NumberFormatException", "Cannot parse null string");
  }
  const [text, base] = [asText(value), asInt(radix)];
  const [, sign, digits] = /^([+-]?)0*(.{1,64})$/.exec(text) ?? [];
  if (!digits) throw notANumber(text, base);
  let number = 0n;
  for (const character of digits) {
    const digit = parseInt(character, base);
    if (Number.isNaN(digit)) throw notANumber(text, base);
    number = number * BigInt(base) + BigInt(sign + digit);
  }
  if (BigInt.asIntN(bits, number) !== number) throw notANumber(text, base);
  return number;
}

/** @param {unknown} value */
function isText(value) {
  return typeof value === "string" || value === null || value instanceof String;
}

/** In arithmetic and in JSON it counts as the value that it holds. */
class Boxed extends JavaObject {
  #value;

  /** @param {any} value */
  constructor(value) {
    super();
    this.#value = value;
  }

  get [BY_VALUE]() {
    return this.#value;
  }

  /** @param {string} hint */
  [Symbol.toPrimitive](hint) {
    return hint === "string" ? this[TEXT]() : this.#value;
  }

  toJSON() {
    return this.#value;
  }
}

export class JavaNumber extends Boxed {
  doubleValue() {
    return this[BY_VALUE];
  }

  intValue() {
    return Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, this[BY_VALUE])) | 0;
  }

  longValue() {
    return Math.trunc(this[BY_VALUE]) || 0;
  }

  /** @param {any} other */
  equals(other) {
    const boxed = typeof other === "number" ? new Double(other) : other;
    return boxed?.constructor === this.constructor && boxed[TEXT]() === this[TEXT]();
  }

  /** @param {unknown} other */
  compareTo(other) {
    return Math.sign(this[BY_VALUE] - Number(other));
  }
}

export class Double extends JavaNumber {
  static MAX_VALUE = Number.MAX_VALUE;

  /** @param {unknown} value */
  constructor(value) {
    super(isText(value) ? Double.parseDouble(value) : Number(value) * 1);
  }

  /** @param {unknown} value */
  static parseDouble(value) {
    const text = trimmed(asText(value));
    if (text === "") throw javaException("java.lang.NumberFormatException", "empty String");
    const form = /^[+-]?(?:NaN|Infinity|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?[dDfF]?)$/;
    if (!form.test(text)) throw notANumber(text);
    return parseFloat(text);
  }

  /** @param {unknown} value */
  static valueOf(value) {
    return new Double(value);
  }

  /** @param {unknown} value */
  static toString(value) {
    return javaString(doubleText(Number(value)));
  }

  [TEXT]() {
    return doubleText(this.doubleValue());
  }

  isNaN() {
    return Number.isNaN(this.doubleValue());
  }

  hashCode() {
    const [low, high] = new Int32Array(Float64Array.of(this.doubleValue()).buffer);
    return low ^ high;
  }
}

export class Integer extends JavaNumber {
  static MAX_VALUE = 2 ** 31 - 1;
  static MIN_VALUE = -(2 ** 31);

  /** @param {unknown} value */
  constructor(value) {
    super(isText(value) ? Integer.parseInt(value) : asInt(value));
  }

  /** @type {(text: unknown, radix?: unknown) => number} */
  static parseInt(text, radix = 10) {
    return Number(parseWhole(text, radix, 32));
  }

  /** @type {(value: unknown, radix?: unknown) => Integer} */
  static valueOf(value, radix) {
    return new Integer(radix === undefined ? value : Integer.parseInt(value, radix));
  }

  /** @type {(value?: unknown, radix?: unknown) => any} */
  static toString(value, radix = 10) {
    return javaString(asInt(value).toString(asInt(radix)));
  }

  /** @param {unknown} value */
  static toHexString(value) {
    return javaString((asInt(value) >>> 0).toString(16));
  }

  [TEXT]() {
    return String(this.doubleValue());
  }

  hashCode() {
    return this.doubleValue();
  }
}

export class Long extends JavaNumber {
  #whole;

  /** @param {unknown} value */
  constructor(value) {
    const whole = isText(value) ? parseWhole(value, 10, 64) : BigInt(asLong(value));
    super(Number(whole));
    this.#whole = whole;
  }

  /** @type {(text: unknown, radix?: unknown) => number} */
  static parseLong(text, radix = 10) {
    const number = Number(parseWhole(text, radix, 64));
    if (Number.isSafeInteger(number)) return number;
    throw unsupported(new Error("Long.parseLong gave more digits than a script's number keeps"));
  }

  /** @param {unknown} value */
  static valueOf(value) {
    return new Long(value);
  }

  /** @type {(value?: unknown, radix?: unknown) => any} */
  static toString(value, radix = 10) {
    return javaString(BigInt(asLong(value)).toString(asInt(radix)));
  }

  [TEXT]() {
    return String(this.#whole);
  }

  intValue() {
    return Number(BigInt.asIntN(32, this.#whole));
  }

  hashCode() {
    return Number(BigInt.asIntN(32, this.#whole ^ (this.#whole >> 32n)));
  }
}

/** Like every object, it counts as true in a condition, even if it holds false. */
export class JavaBoolean extends Boxed {
  static TRUE = new JavaBoolean(true);
  static FALSE = new JavaBoolean(false);

  /** @param {unknown} value */
  constructor(value) {
    super(JavaBoolean.parseBoolean(value));
  }

  /** @param {unknown} value */
  static parseBoolean(value) {
    return String(value).toLowerCase() === "true";
  }

  /** @param {unknown} value */
  static valueOf(value) {
    return JavaBoolean.parseBoolean(value) ? JavaBoolean.TRUE : JavaBoolean.FALSE;
  }

  [TEXT]() {
    return String(this[BY_VALUE]);
  }

  booleanValue() {
    return this[BY_VALUE];
  }

  /** @param {unknown} other */
  equals(other) {
    return (other instanceof JavaBoolean ? other[BY_VALUE] : other) === this[BY_VALUE];
  }

  hashCode() {
    return this[BY_VALUE] ? 1231 : 1237;
  }
}

defineClass("java.lang.Number", JavaNumber);
defineClass("java.lang.Double", Double);
defineClass("java.lang.Integer", Integer);
defineClass("java.lang.Long", Long);
defineClass("java.lang.Boolean", JavaBoolean);
defineInterface("java.lang.Object", (it) => it instanceof JavaObject || it instanceof JavaString);
