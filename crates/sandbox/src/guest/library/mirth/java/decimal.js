// `BigDecimal`, and the rounding that Java's number formats share.

import { unsupported } from "../unsupported.js";
import { TEXT, asInt, asText, defineClass, javaException, javaString } from "./classes.js";
import { noSuchMethod } from "./classes.js";
import { JavaNumber, doubleText } from "./numbers.js";

/** In the order of `BigDecimal`'s constants. */
const MODES = [
  "UP",
  "DOWN",
  "CEILING",
  "FLOOR",
  "HALF_UP",
  "HALF_DOWN",
  "HALF_EVEN",
  "UNNECESSARY",
];

/** Keeps a number such as 1E999999999 in a message from using up the script's time. */
const MAX_SCALE = 2000;

/** @param {number} exponent */
function power(exponent) {
  if (exponent > MAX_SCALE) throw unsupported(new Error("the BigDecimal has too many digits"));
  return 10n ** BigInt(exponent);
}

/** @type {(dividend: bigint, divisor: bigint, mode: unknown) => bigint} */
function quotient(dividend, divisor, mode) {
  if (divisor === 0n) throw javaException("java.lang.ArithmeticException", "/ by zero");
  const [whole, rest] = [dividend / divisor, dividend % divisor];
  if (rest === 0n) return whole;
  const sign = dividend < 0n === divisor < 0n ? 1n : -1n;
  const pastHalf = 4n * rest * rest - divisor * divisor;
  /** @type {Record<string, boolean>} */
  const roundsAway = {
    UP: true,
    DOWN: false,
    CEILING: sign > 0n,
    FLOOR: sign < 0n,
    HALF_UP: pastHalf >= 0n,
    HALF_DOWN: pastHalf > 0n,
    HALF_EVEN: pastHalf > 0n || (pastHalf === 0n && whole % 2n !== 0n),
  };
  const isAway = roundsAway[typeof mode === "number" ? MODES[mode] : String(mode)];
  if (isAway === undefined)
    throw javaException("java.lang.ArithmeticException", "Rounding necessary");
  return isAway ? whole + sign : whole;
}

/**
 * @param {string} text
 * @returns {[bigint, number]}
 */
function parsed(text) {
  const found = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/.exec(text);
  if (!found) throw javaException("java.lang.NumberFormatException");
  const [, sign, whole, fraction = "", exponent = "0"] = found;
  return [BigInt(sign + whole + fraction), fraction.length - Number(exponent)];
}

/**
 * Every digit of a binary fraction, by which 0.1 is a little more than a tenth.
 * @param {number} number
 * @returns {[bigint, number]}
 */
function exactly(number) {
  if (!Number.isFinite(number)) {
    throw javaException("java.lang.NumberFormatException", "Infinite or NaN");
  }
  let scale = 0;
  for (; !Number.isInteger(number); scale++) number *= 2;
  return [BigInt(number * 1) * 5n ** BigInt(scale), scale];
}

/** @param {unknown} value */
function asDecimal(value) {
  if (value instanceof BigDecimal) return value;
  throw noSuchMethod();
}

export class BigDecimal extends JavaNumber {
  static ZERO = new BigDecimal(0);
  static ONE = new BigDecimal(1);
  static TEN = new BigDecimal(10);

  #digits;
  #scale;

  /**
   * @param {unknown} value a number, its text, or its digits
   * @param {number} [places] of those digits, after the point
   */
  constructor(value, places) {
    const isNumber = typeof value === "number" || value instanceof JavaNumber;
    const read = () => (isNumber ? exactly(Number(value)) : parsed(asText(value)));
    const [digits, scale] = typeof value === "bigint" ? [value, places ?? 0] : read();
    super(Number(`${digits}e${-scale}`));
    this.#digits = digits;
    this.#scale = scale;
  }

  /** @param {unknown} value */
  static valueOf(value) {
    return new BigDecimal(doubleText(Number(value)));
  }

  /** @param {number} scale no less than its own */
  #digitsAt(scale) {
    return this.#digits * power(scale - this.#scale);
  }

  [TEXT]() {
    const [, sign, first, rest] = /^(-?)(\d)(.*)/.exec(String(this.#digits)) ?? [];
    const exponent = rest.length - this.#scale;
    if (this.#scale >= 0 && exponent >= -6) return String(this.toPlainString());
    return `${sign}${first}${rest && "."}${rest}E${exponent > 0 ? "+" : ""}${exponent}`;
  }

  toPlainString() {
    if (this.#scale <= 0) return javaString(String(this.#digitsAt(0)));
    const size = this.abs().#digits;
    const fraction = String(size % power(this.#scale)).padStart(this.#scale, "0");
    return javaString(`${this.#digits < 0n ? "-" : ""}${size / power(this.#scale)}.${fraction}`);
  }

  scale() {
    return this.#scale;
  }

  signum() {
    return Math.sign(Number(this.#digits));
  }

  negate() {
    return new BigDecimal(-this.#digits, this.#scale);
  }

  abs() {
    return this.#digits < 0n ? this.negate() : this;
  }

  /** @param {unknown} value */
  add(value) {
    const other = asDecimal(value);
    const scale = Math.max(this.#scale, other.#scale);
    return new BigDecimal(this.#digitsAt(scale) + other.#digitsAt(scale), scale);
  }

  /** @param {unknown} value */
  subtract(value) {
    return this.add(asDecimal(value).negate());
  }

  /** @param {unknown} value */
  multiply(value) {
    const other = asDecimal(value);
    return new BigDecimal(this.#digits * other.#digits, this.#scale + other.#scale);
  }

  /** @type {(value: unknown, ...rounding: unknown[]) => BigDecimal} */
  divide(value, ...rounding) {
    const other = asDecimal(value);
    if (rounding.length === 0) return this.#dividedExactly(other);
    const scale = rounding.length > 1 ? asInt(rounding[0]) : this.#scale;
    const shift = scale + other.#scale - this.#scale;
    const dividend = this.#digits * power(Math.max(shift, 0));
    const divisor = other.#digits * power(Math.max(-shift, 0));
    return new BigDecimal(quotient(dividend, divisor, rounding.at(-1)), scale);
  }

  /** @param {BigDecimal} other */
  #dividedExactly(other) {
    const preferred = this.#scale - other.#scale;
    const enough = preferred + other.#digits.toString(2).length;
    const shortest = this.divide(other, enough, "UNNECESSARY").stripTrailingZeros();
    return shortest.setScale(this.#digits ? Math.max(preferred, shortest.#scale) : preferred);
  }

  /** @type {(scale: unknown, mode?: unknown) => BigDecimal} */
  setScale(scale, mode = "UNNECESSARY") {
    return this.divide(BigDecimal.ONE, scale, mode);
  }

  stripTrailingZeros() {
    if (this.#digits === 0n) return BigDecimal.ZERO;
    let [digits, scale] = [this.#digits, this.#scale];
    for (; digits % 10n === 0n; scale--) digits /= 10n;
    return new BigDecimal(digits, scale);
  }

  /** @param {unknown} value */
  compareTo(value) {
    return this.subtract(value).signum();
  }
}

Object.assign(BigDecimal, Object.fromEntries(MODES.map((mode, at) => [`ROUND_${mode}`, at])));
defineClass("java.math.BigDecimal", BigDecimal);
defineClass("java.math.RoundingMode", Object.fromEntries(MODES.map((mode) => [mode, mode])));
