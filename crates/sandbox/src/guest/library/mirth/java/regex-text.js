// Java's rules for replacing and splitting text with a regular expression.

import { javaException } from "./classes.js";

/**
 * A replacement with the groups of a match in place of `$1` and `${name}`.
 * @type {(replacement: string, match: RegExpMatchArray) => string}
 */
export function expanded(replacement, match) {
  const parts = /\\(.)?|\$(?:(\d+)|\{(\w+)\})?/gs;
  return replacement.replace(parts, (_, character, digits, name) => {
    if (character) return character;
    if (name && match.groups && name in match.groups) return match.groups[name] ?? "";
    if (!digits) {
      throw javaException("java.lang.IllegalArgumentException", "Illegal group reference");
    }
    let length = 1;
    while (length < digits.length && Number(digits.slice(0, length + 1)) < match.length) length++;
    const group = Number(digits.slice(0, length));
    if (group >= match.length) {
      throw javaException("java.lang.IndexOutOfBoundsException", `No group ${group}`);
    }
    return (match[group] ?? "") + digits.slice(length);
  });
}

/** @type {(text: string, expression: RegExp, replacement: string, most?: number) => string} */
export function replaced(text, expression, replacement, most = Infinity) {
  expression.lastIndex = 0;
  if (most === Infinity && !/[$\\]/.test(replacement)) return text.replace(expression, replacement);
  let [result, end, count] = ["", 0, 0];
  for (const match of text.matchAll(expression)) {
    result += text.slice(end, match.index) + expanded(replacement, match);
    end = match.index + match[0].length;
    if (++count === most) break;
  }
  return result + text.slice(end);
}

/**
 * With a limit of 0, empty parts at the end are dropped.
 * @type {(text: string, expression: RegExp, limit: number) => string[]}
 */
export function split(text, expression, limit) {
  const parts = [];
  let end = 0;
  expression.lastIndex = 0;
  for (const match of text.matchAll(expression)) {
    if (parts.length === limit - 1) break;
    if (match.index + match[0].length === 0) continue;
    parts.push(text.slice(end, match.index));
    end = match.index + match[0].length;
  }
  if (end === 0) return [text];
  parts.push(text.slice(end));
  while (limit === 0 && parts.at(-1) === "") parts.pop();
  return parts;
}
