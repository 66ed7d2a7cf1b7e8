// A script's values as Java's maps hold them, and as JSON that can be kept in state.

import { unsupported } from "../unsupported.js";
import { JavaArray, javaArray } from "./arrays.js";
import { TEXT, classNameOf, classes } from "./classes.js";
import { Collection, ENTRIES, HashMap, asItems } from "./collections.js";
import { JavaDate } from "./dates.js";
import { Double, JavaBoolean, JavaNumber } from "./numbers.js";
import { JavaString } from "./string.js";
import { toJava } from "./boxing.js";

export { areEqual, javaText, toJava } from "./boxing.js";

const MAX_DEPTH = 50;

function refusal() {
  return unsupported(
    new Error("a global map can keep only text, numbers, dates, XML and collections"),
  );
}

/**
 * JSON for a value of a map. A string, a number or a boolean is itself, and all else names its class.
 * @type {(value: unknown, depth?: number) => any}
 */
export function toStored(value, depth = 0) {
  const boxed = toJava(value);
  const isPlain = boxed instanceof JavaString || boxed instanceof JavaBoolean;
  if (isPlain || (boxed instanceof Double && Number.isFinite(boxed.doubleValue())))
    return boxed.toJSON();
  if (boxed === null) return null;
  if (depth > MAX_DEPTH) throw refusal();
  const [type, content] =
    TEXT in boxed || boxed instanceof JavaArray
      ? ofJava(boxed, depth + 1)
      : ofScript(boxed, depth + 1);
  return { type, value: content };
}

/** @type {(value: any, depth: number) => [string, unknown]} */
function ofJava(value, depth) {
  const stored = (/** @type {unknown} */ it) => toStored(it, depth);
  if (value instanceof JavaArray) return ["JavaArray", value.map(stored)];
  // A subclass of the library's own, such as Mirth's list builder, is kept as its plain kind.
  const name = classNameOf(value);
  if (value instanceof HashMap) {
    const entries = value[ENTRIES]().map((it) => [stored(it.getKey()), stored(it.getValue())]);
    return [name ?? "java.util.HashMap", entries];
  }
  if (value instanceof Collection)
    return [name ?? "java.util.ArrayList", asItems(value).map(stored)];
  if (value instanceof JavaDate) return ["java.util.Date", value.getTime()];
  if (name && (value instanceof JavaNumber || name.includes(".String")))
    return [name, value[TEXT]()];
  throw refusal();
}

/**
 * Within a script's own objects, strings and numbers are not Java's.
 * @type {(value: any, depth: number) => [string, unknown]}
 */
function ofScript(value, depth) {
  const stored = (/** @type {unknown} */ it) => {
    if (it === undefined) return { type: "undefined" };
    if (typeof it === "number" && !Number.isFinite(it))
      return { type: "number", value: String(it) };
    return it instanceof Object && TEXT in it
      ? { type: "Java", value: toStored(it, depth) }
      : toStored(it, depth);
  };
  const { XML, XMLList } = /** @type {any} */ (globalThis);
  if (XMLList && value instanceof XMLList) return ["XMLList", value.toXMLString()];
  if (XML && value instanceof XML) return ["XML", value.toXMLString()];
  if (value instanceof Date) return ["Date", String(value.getTime())];
  if (value instanceof String) return ["String", String(value)];
  if (Array.isArray(value)) return ["Array", Array.from(value, stored)];
  if (Object.getPrototypeOf(value) !== Object.prototype) throw refusal();
  return [
    "Object",
    Object.fromEntries(Object.entries(value).map(([key, it]) => [key, stored(it)])),
  ];
}

/**
 * @param {any} stored
 * @returns {any}
 */
function scriptValue(stored) {
  if (!(stored instanceof Object)) return stored;
  const { type, value } = stored;
  if (type === "undefined") return undefined;
  if (type === "number") return Number(value);
  if (type === "Java") return fromStored(value);
  if (type === "JavaArray") return javaArray(value.map(fromStored));
  if (type === "Date") return new Date(Number(value));
  if (type === "Array") return value.map(scriptValue);
  if (type === "Object") {
    return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, scriptValue(it)]));
  }
  if (["XML", "XMLList", "String"].includes(type))
    return new (Reflect.get(globalThis, type))(value);
  return javaValue(classes.get(type), value);
}

/** @type {(Type: any, value: any) => unknown} */
function javaValue(Type, value) {
  if (!Type) throw refusal();
  if (!Array.isArray(value)) return new Type(value);
  const collection = new Type();
  for (const item of value) {
    if (collection instanceof HashMap) collection.put(fromStored(item[0]), fromStored(item[1]));
    else collection.add(fromStored(item));
  }
  return collection;
}

/** @param {unknown} stored what `toStored` gave */
export function fromStored(stored) {
  return toJava(scriptValue(stored));
}
