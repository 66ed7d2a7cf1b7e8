// The most used methods of Apache Commons Lang, which comes with Mirth.

import { javaText } from "./boxing.js";
import { asInt, asText, defineClass, noSuchMethod } from "./classes.js";
import { Collection, asItems } from "./lists.js";
import { Double, Integer } from "./numbers.js";
import { asCharacters, isBlank, javaString, trimmed, withoutCase } from "./string.js";

/** @typedef {(text: string, ...more: any[]) => string | null} Change */

/** @param {unknown} value */
function optional(value) {
  return value === null ? null : asCharacters(value);
}

/** @param {unknown} padding */
function asPadding(padding) {
  if (typeof padding === "number") throw noSuchMethod();
  return padding === null ? " " : asText(padding) || " ";
}

/** @type {(text: string, characters: unknown) => number} */
function leading(text, characters) {
  const isStripped =
    characters === null ? isBlank : (/** @type {string} */ it) => asText(characters).includes(it);
  let count = 0;
  while (count < text.length && isStripped(text[count])) count++;
  return count;
}

/** @param {string} text */
function reversed(text) {
  return [...text].reverse().join("");
}

/**
 * These give null for null.
 * @type {Record<string, Change>}
 */
const CHANGES = {
  leftPad: (text, size, padding = " ") => text.padStart(asInt(size), asPadding(padding)),
  rightPad: (text, size, padding = " ") => text.padEnd(asInt(size), asPadding(padding)),
  left: (text, count) => text.slice(0, Math.max(asInt(count), 0)),
  right: (text, count) => text.slice(Math.max(text.length - asInt(count), 0)),
  substring: (text, from, to = text.length) => text.slice(asInt(from), asInt(to)),
  substringBefore: (text, part) =>
    text === "" || part === "" ? "" : text.split(asText(part), 1)[0],
  substringAfter: (text, part) =>
    text.includes(part) ? text.slice(text.indexOf(part) + asText(part).length) : "",
  trim: (text) => trimmed(text),
  trimToNull: (text) => trimmed(text) || null,
  stripStart: (text, characters) => text.slice(leading(text, characters)),
  stripEnd: (text, characters) => text.slice(0, text.length - leading(reversed(text), characters)),
  chomp: (text) => text.replace(/(?:\r\n|\r|\n)$/, ""),
  upperCase: (text) => text.toUpperCase(),
  lowerCase: (text) => text.toLowerCase(),
  capitalize: (text) => text.replace(/^./, (it) => (it.toUpperCase()[1] ? it : it.toUpperCase())),
  reverse: reversed,
  remove: (text, part) => text.replaceAll(asText(part), ""),
  removeStart: (text, part) => (text.startsWith(part) ? text.slice(asText(part).length) : text),
  removeEnd: (text, part) => (text.endsWith(part) ? text.slice(0, text.lastIndexOf(part)) : text),
  deleteWhitespace: (text) => [...text].filter((it) => !isBlank(it)).join(""),
};

/**
 * These are false for null.
 * @type {Record<string, (text: string, other: string) => boolean>}
 */
const TESTS = {
  isNotEmpty: (text) => text !== "",
  isNotBlank: (text) => !isBlank(text),
  isNumeric: (text) => /^\p{Nd}+$/u.test(text),
  isAlpha: (text) => /^\p{L}+$/u.test(text),
  isAlphanumeric: (text) => /^[\p{L}\p{Nd}]+$/u.test(text),
  contains: (text, part) => text.includes(part),
  containsIgnoreCase: (text, part) => withoutCase(text).includes(withoutCase(part)),
};

/** @type {Record<string, (...values: any[]) => unknown>} */
const StringUtils = {
  isEmpty: (text) => !optional(text),
  isBlank: (text) => isBlank(optional(text) ?? ""),
  equals: (a, b) => optional(a) === optional(b),
  equalsIgnoreCase: (a, b) =>
    a === null ? b === null : javaString(asCharacters(a)).equalsIgnoreCase(b),
  trimToEmpty: (text) => javaString(trimmed(asText(text ?? ""))),
  defaultString: (text, otherwise = "") => javaString(text === null ? otherwise : asText(text)),
  defaultIfEmpty: (text, otherwise) => javaString(optional(text) || optional(otherwise)),
  defaultIfBlank: (text, otherwise) =>
    javaString(optional(StringUtils.isBlank(text) ? otherwise : text)),
  countMatches: (text, part) =>
    optional(text) && optional(part) ? asText(text).split(asText(part)).length - 1 : 0,
  join(values, separator) {
    if (!(values instanceof Collection) || typeof separator !== "string") throw noSuchMethod();
    return javaString(
      asItems(values)
        .map((it) => javaText(it ?? ""))
        .join(separator),
    );
  },
};

for (const [name, change] of Object.entries(CHANGES)) {
  StringUtils[name] = (text, ...more) =>
    text === null ? null : javaString(change(asText(text), ...more));
}
for (const [name, test] of Object.entries(TESTS)) {
  StringUtils[name] = (text, other = "") =>
    text !== null && other !== null && test(asCharacters(text), asCharacters(other));
}

/** @param {(text: unknown) => number} parse */
function orDefault(parse) {
  return (/** @type {unknown} */ text, otherwise = 0) => {
    try {
      return parse(text);
    } catch {
      return otherwise;
    }
  };
}

defineClass("org.apache.commons.lang3.StringUtils", StringUtils);
defineClass("org.apache.commons.lang3.math.NumberUtils", {
  toInt: orDefault(Integer.parseInt),
  toDouble: orDefault(Double.parseDouble),
});
