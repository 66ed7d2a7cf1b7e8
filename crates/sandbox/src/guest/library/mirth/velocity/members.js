// How a template reads a value's properties and calls its methods, which is by Java's rules.

import { JavaArray } from "../java/arrays.js";
import { TEXT } from "../java/classes.js";
import { ArrayList, HashMap } from "../java/collections.js";
import { Double, Integer, JavaBoolean, JavaNumber } from "../java/numbers.js";
import { JavaString } from "../java/string.js";
import { javaText, toJava } from "../java/values.js";
import { unsupported } from "../unsupported.js";

/** The objects of a template that are not Java's but have methods, such as `$XmlUtil`. */
export const tools = new WeakSet();

function refusal() {
  return unsupported(new Error("the template uses a method or a property that is not supported"));
}

/** @param {any} value */
export function isScriptData(value) {
  const isPlain = Object.getPrototypeOf(value) === Object.prototype && !tools.has(value);
  return (isPlain && !(TEXT in value)) || (Array.isArray(value) && !(value instanceof JavaArray));
}

/**
 * A value within a script's object or array.
 * @param {unknown} value
 */
export function ofScriptData(value) {
  if (Number.isInteger(value)) {
    throw unsupported(
      new Error("Mirth may write an object's whole number as 1 or as 1.0; make it a string"),
    );
  }
  return value === undefined ? null : toJava(value);
}

/**
 * Our Java methods give an `int` and a `double` alike as a number.
 * @type {(result: unknown, method: string) => unknown}
 */
function boxed(result, method) {
  if (result === undefined) return new JavaString("");
  if (typeof result !== "number") return toJava(result);
  if (method === "charAt") return new JavaString(String.fromCharCode(result));
  return method === "doubleValue" ? new Double(result) : wholeNumber(result);
}

/** Any whole number, since a template treats `int` and `long` alike. */
class Whole extends Integer {
  #value;

  /** @param {number} value */
  constructor(value) {
    super(0);
    this.#value = value;
  }

  doubleValue() {
    return this.#value;
  }
}

/** @param {number} value */
export function wholeNumber(value) {
  return value === (value | 0) ? new Integer(value) : new Whole(value);
}

/** @type {(value: any, name: string) => boolean} */
function hasMethod(value, name) {
  const owner = value instanceof JavaString ? JavaString.prototype : undefined;
  if (owner && !Object.hasOwn(owner, name)) return false;
  const isXml = typeof value.toXMLString === "function";
  return !isXml && !(name in Object.prototype) && typeof value[name] === "function";
}

/** @type {(value: any, name: string, values: any[]) => unknown} */
export function call(value, name, values) {
  if (name === "toString" && values.length === 0) return new JavaString(javaText(value));
  if (isScriptData(value)) {
    const key = javaText(values[0] ?? null);
    if (name === "get") return Object.hasOwn(value, key) ? ofScriptData(value[key]) : null;
    if (name === "size") return new Integer(Object.keys(value).length);
    throw refusal();
  }
  if (value instanceof JavaArray) return call(new ArrayList(value), name, values);
  if (!hasMethod(value, name)) throw refusal();
  const isSearch = value instanceof JavaString && /ndexOf$/.test(name);
  const given = values.map((it) => (isSearch && it instanceof Integer ? it.intValue() : it));
  return boxed(value[name](...given), name);
}

/**
 * Null if the value has no such property, so that `$name.txt` stays as it is.
 * @type {(value: any, name: string) => unknown}
 */
export function property(value, name) {
  if (name === "class") throw refusal();
  if (value instanceof HashMap) return value.get(name);
  if (isScriptData(value) && !Array.isArray(value)) return call(value, "get", [name]);
  const capital = name[0].toUpperCase() + name.slice(1);
  const getter = [`get${capital}`, `is${capital}`].find((it) => hasMethod(value, it));
  if (getter) return call(value, getter, []);
  if (tools.has(value) && hasMethod(value, "get")) return call(value, "get", [name]);
  const isSimple = [JavaString, JavaNumber, JavaBoolean, ArrayList].some(
    (it) => value instanceof it,
  );
  if (isSimple) return null;
  throw refusal();
}
