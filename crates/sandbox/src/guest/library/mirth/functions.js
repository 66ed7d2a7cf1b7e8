// The functions that Mirth adds to every script, and that its own steps call.

import { JavaString } from "./java/string.js";
import { toJava } from "./java/values.js";
import { rhino } from "./rhino/syntax.js";
import { XML } from "./xml/constructors.js";
import { valueOf } from "./xml/objects.js";

/**
 * A Java string does not count as empty here, since Mirth compares its `length` method with 0.
 * @param {any} value
 * @param {unknown} fallback
 * @param {[pattern: string, replacement: string][]} [replacements]
 */
export function validate(value, fallback, replacements) {
  const text = value === undefined || value === null ? "" : value.toString();
  const result = text === "" ? (fallback ?? "") : value;
  if (typeof result !== "string" && !(result instanceof JavaString) && !valueOf(result))
    return result;
  /** @type {any} */
  let replaced = toJava(String(result === value ? text : result));
  for (let i = 0; replacements && i < replacements.length; i++) {
    replaced = replaced.replaceAll(replacements[i][0], replacements[i][1]);
  }
  return replaced;
}

/** @param {string} name */
function emptyElement(name) {
  return XML(`<${name}></${name}>`);
}

/** @type {(name: string, message?: any, index?: number) => unknown} */
export const createSegment = rhino.withoutDefaultNamespace((/** @type {any[]} */ ...given) => {
  const [name, message, index] = given.length === 2 ? [...given, 0] : given;
  if (given.length === 1) return emptyElement(name);
  message[name][index] = emptyElement(name);
  return message[name][index];
});

/**
 * @param {string} name
 * @param {any} segment
 */
export function createSegmentAfter(name, segment) {
  let message = segment;
  while (message.parent()) message = message.parent();
  message.insertChildAfter(segment[0], emptyElement(name));
  return message.child(segment[0].childIndex() + 1);
}

/** @param {any} value */
export function getArrayOrXmlLength(value) {
  return (
    valueOf(value)?.nodes.length ??
    (value instanceof JavaString ? value.length() : value?.length || 0)
  );
}

/** @param {new (value: unknown) => unknown} Wrapper */
function wrapperUnlessMissing(Wrapper) {
  return (/** @type {unknown} */ value) =>
    value === undefined || value === null ? value : new Wrapper(value);
}

export const newStringOrUndefined = wrapperUnlessMissing(String);
export const newBooleanOrUndefined = wrapperUnlessMissing(Boolean);
export const newNumberOrUndefined = wrapperUnlessMissing(Number);
