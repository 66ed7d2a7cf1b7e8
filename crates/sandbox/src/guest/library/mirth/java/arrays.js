// Java's arrays, and the character sets between its strings and its bytes.

import { host } from "../../../prelude/host.js";
import { unsupported } from "../unsupported.js";
import { asText, defineClass, noSuchMethod } from "./classes.js";

function refuseAsText() {
  throw unsupported(new Error("a Java array was used as text, where Mirth writes its address"));
}

/** @extends {Array<any>} */
export class JavaArray extends Array {
  static get [Symbol.species]() {
    return Array;
  }
}

export class ByteArray extends Int8Array {
  toJSON() {
    return undefined;
  }
}

for (const { prototype } of [JavaArray, ByteArray]) {
  Object.defineProperty(prototype, "toString", { value: refuseAsText });
  Object.defineProperty(prototype, Symbol.toStringTag, { value: "JavaArray" });
}

/** @param {Iterable<any>} items */
export function javaArray(items) {
  return Object.seal(JavaArray.from(items));
}

/** @param {Uint8Array} bytes */
export function byteArray(bytes) {
  return new ByteArray(bytes);
}

/**
 * An argument for a Java `byte[]`.
 * @param {unknown} value
 */
export function asBytes(value) {
  if (value instanceof ByteArray || Array.isArray(value)) return new Uint8Array(value);
  throw noSuchMethod();
}

/** By their names without hyphens. */
const CHARSETS = new Map([
  ["UTF8", "UTF-8"],
  ["ISO88591", "ISO-8859-1"],
  ["LATIN1", "ISO-8859-1"],
  ["USASCII", "US-ASCII"],
  ["ASCII", "US-ASCII"],
  ["WINDOWS1252", "windows-1252"],
  ["CP1252", "windows-1252"],
]);

/** @param {unknown} name */
function charsetNamed(name) {
  const charset = CHARSETS.get(asText(name).toUpperCase().replace(/[-_]/g, ""));
  if (charset) return charset;
  throw unsupported(new Error("scripts have only UTF-8, ISO-8859-1, US-ASCII and windows-1252"));
}

/**
 * The 256 characters of a character set of single bytes.
 * @param {string} charset
 * @returns {string}
 */
function charactersOf(charset) {
  const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  if (charset === "ISO-8859-1") return String.fromCharCode(...bytes);
  const isMissing = charset === "US-ASCII" ? /[^\0-\x7f]/g : /[\x80-\x9f]/g;
  return host("encoding.decode", bytes, "windows-1252", 0).replace(isMissing, "\ufffd");
}

/** @type {(text: string, name?: unknown) => Uint8Array} */
export function encode(text, name = "UTF-8") {
  const charset = charsetNamed(name);
  if (charset === "UTF-8") return host("encoding.write", text.replace(/\p{Cs}/gu, "?"), "bytes");
  const characters = charactersOf(charset);
  const known = (/** @type {string} */ it) => it !== "\ufffd" && characters.includes(it);
  return Uint8Array.from(text, (it) => characters.indexOf(known(it) ? it : "?"));
}

/** @type {(bytes: Uint8Array, name?: unknown) => string} */
export function decode(bytes, name = "UTF-8") {
  const charset = charsetNamed(name);
  if (charset !== "UTF-8") {
    const characters = charactersOf(charset);
    return Array.from(bytes, (byte) => characters[byte]).join("");
  }
  // Java keeps a byte order mark, and the host drops it.
  const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return (hasMark ? "\ufeff" : "") + host("encoding.decode", bytes, "utf-8", 0);
}

defineClass("java.nio.charset.Charset", { forName: charsetNamed });
defineClass("java.nio.charset.StandardCharsets", {
  UTF_8: "UTF-8",
  ISO_8859_1: "ISO-8859-1",
  US_ASCII: "US-ASCII",
});
