// ED and RP, and text as a document.

import { MEDIA_TYPES } from "../tables/documents.js";

/** @import { Element } from "../rules.js" */
/** @import { Value } from "../v2/value.js" */

const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+$/;
const TOP_LEVEL_TYPES = ["application", "audio", "image", "model", "multipart", "text", "video"];
const PLAIN_TEXT = "text/plain; charset=utf-8";

/**
 * @param {Value} value
 * @param {number} place of the type of data, which its subtype follows
 */
function mediaType(value, place) {
  const [type = "", subtype = ""] = [place, place + 1].map((at) => value.peek(at)?.toLowerCase());
  const joined = TOP_LEVEL_TYPES.includes(type) ? `${type}/${subtype}` : "";
  const known =
    MEDIA_TYPES.codes.get(subtype || type) ??
    [subtype, type, joined].find((it) => MEDIA_TYPE.test(it));
  if (known) [place, place + 1].forEach((at) => value.get(at));
  return known;
}

/** @param {string} text */
export function textAttachment(text) {
  return { contentType: PLAIN_TEXT, data: base64.encode(text) };
}

/**
 * @param {string} data
 * @param {string | undefined} encoding from table 0299
 */
function inBase64(data, encoding) {
  if (encoding === "a") return base64.encode(data);
  if (encoding === "hex" && /^[\da-f]*$/i.test(data) && data.length % 2 === 0) {
    const byteAt = (/** @type {number} */ at) => parseInt(data.slice(2 * at, 2 * at + 2), 16);
    return base64.encode(new Uint8Array(data.length / 2).map((_, at) => byteAt(at)));
  }
  try {
    // This checks it, and takes out line breaks.
    return encoding === "base64" ? base64.encode(base64.decode(data)) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * ED.
 * @param {Value} value
 * @returns {Element | undefined}
 */
export function encapsulated(value) {
  const sent = value.get(5);
  if (!sent) return value.refuse("it has no data in its fifth component");
  const data = inBase64(sent, value.get(4)?.toLowerCase());
  if (!data) return value.refuse("its data is not in the encoding that it names");
  return { contentType: mediaType(value, 2) ?? "application/octet-stream", data };
}

/**
 * RP.
 * @param {Value} value
 * @returns {Element | undefined}
 */
export function pointer(value) {
  const url = value.get(1)?.replace(/\s/g, encodeURIComponent);
  return url ? { contentType: mediaType(value, 3), url } : undefined;
}
