// What becomes of a script's value when Java takes it as an `Object`.

import { unsupported } from "../unsupported.js";
import { TEXT } from "./classes.js";
import { Double, JavaBoolean } from "./numbers.js";
import { JavaString } from "./string.js";

/**
 * What a map keeps of a value, and gives back. XML and objects stay as they are.
 * @param {unknown} value
 * @returns {any}
 */
export function toJava(value) {
  if (typeof value === "string") return new JavaString(value);
  if (typeof value === "number") return new Double(value);
  if (typeof value === "boolean") return value ? JavaBoolean.TRUE : JavaBoolean.FALSE;
  return value === undefined ? new JavaString("undefined") : value;
}

/**
 * Java's `String.valueOf`, by which 1 is `1.0`.
 * @param {unknown} value
 * @returns {string}
 */
export function javaText(value) {
  if (typeof value === "string") return value;
  const boxed = toJava(value);
  if (boxed === null) return "null";
  if (TEXT in Object(boxed)) return boxed[TEXT]();
  if (Array.isArray(boxed) || boxed instanceof Date || typeof boxed === "function") {
    throw unsupported(
      new Error("an array or a Date was used as text, where Mirth writes its address"),
    );
  }
  return Object.getPrototypeOf(boxed) === Object.prototype ? "[object Object]" : String(boxed);
}

/** @type {(a: unknown, b: unknown) => boolean} */
export function areEqual(a, b) {
  const boxed = toJava(a);
  return boxed === b || (TEXT in Object(boxed) && boxed.equals(toJava(b)));
}
