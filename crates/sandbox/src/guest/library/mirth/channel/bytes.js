// Text as the bytes that Mirth wrote. Pathways would take the character set from MSH-18 or the XML
// declaration, or correct those, and Mirth does neither.

import { TextDecoder, TextEncoder, base64 } from "../../../prelude/encoding.js";

const NOT_ASCII = /[^\0-\x7f]/;
const NOT_ASCII_CHARACTERS = /[^\0-\x7f]/gu;
/** One HL7 message, which Pathways sends without a change to its line ends. */
const TIDY_HL7 = /^MSH\|\^~\\&\|[^\r\n]*\r(?:(?!MSH)[A-Z][A-Z0-9]{2}(?:\|[^\r\n]*)?\r)*$/;
const MSH_18 = /^MSH(?:\|[^|\r\n]*){16}\|([^|\r\n]*)/;

/**
 * The bytes, and the format under which Pathways can read them as they are.
 * @param {string} text
 * @param {string} [charset]
 * @returns {{ body: Uint8Array, format: Format }}
 */
export function encode(text, charset = "UTF-8") {
  if (charset !== "UTF-8" && NOT_ASCII.test(text)) {
    return { body: inSingleBytes(text, charset), format: "binary" };
  }
  const body = new TextEncoder().encode(text);
  const declared = MSH_18.exec(text)?.[1] ?? "";
  const isReadable = body.length === text.length ? !/16|32/.test(declared) : /^$|8$/.test(declared);
  return { body, format: isReadable && TIDY_HL7.test(text) ? "hl7v2" : "text" };
}

/**
 * For another channel. A byte order mark keeps that from believing a declaration in the text.
 * @param {string} text
 */
export function encodeForChannel(text) {
  const mayMislead =
    NOT_ASCII.test(text) && (MSH_18.exec(text)?.[1] || /^(\ufeff|<\?xml)/.test(text));
  return encode(mayMislead ? `\ufeff${text}` : text);
}

/**
 * Java writes a question mark for each character that the set lacks.
 * @param {string} text
 * @param {string} charset
 */
export function inSingleBytes(text, charset) {
  const upperHalf = Uint8Array.from({ length: 128 }, (_, at) => 128 + at);
  let characters = "";
  if (charset === "ISO-8859-1") characters = String.fromCharCode(...upperHalf);
  else if (charset !== "US-ASCII") characters = new TextDecoder(charset).decode(upperHalf);
  const narrow = text.replace(NOT_ASCII_CHARACTERS, (character) => {
    const at = character === "\ufffd" ? -1 : characters.indexOf(character);
    return at < 0 ? "?" : String.fromCharCode(128 + at);
  });
  const bytes = new Uint8Array(narrow.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = narrow.charCodeAt(at);
  return bytes;
}

/**
 * Mirth gives scripts binary content as base64, in lines.
 * @param {Uint8Array} bytes
 */
export function asBase64(bytes) {
  return base64.encode(bytes).replace(/.{1,76}/g, "$&\r\n");
}

/**
 * @param {string} text
 * @returns {{ body: Uint8Array, format: Format }}
 */
export function fromBase64(text) {
  return { body: base64.decode(text), format: "binary" };
}
