// `output()`, and handing what a transform returned to the host.

import { asBytes } from "./encoding.js";
import { Hl7Part } from "./hl7-parts.js";
import { Hl7Message } from "./hl7.js";
import { host, lastErrorFormat } from "./host.js";
import { numbersAsText } from "./numbers.js";
import { XmlElement, shapeOf } from "./xml.js";

const OPTIONS = ["to", "format", "meta"];
const LONG_STRING = 1 << 20;
const MUCH_MEMORY = 16 << 20;

/** @param {string} area */
function functionsOf(area) {
  const kinds = ["message", "text", "xml", "bytes", "json", "unusable"];
  return Object.fromEntries(kinds.map((kind) => [kind, `${area}.${kind}`]));
}

const OUTPUT = functionsOf("output");
export const RESPONSE = functionsOf("response");

class Labelled {
  /**
   * @param {unknown} body
   * @param {OutputOptions} options
   */
  constructor(body, options) {
    this.body = body;
    this.options = options;
  }
}

/** @type {typeof globalThis.output} */
export function output(body, options = {}) {
  if (typeof options !== "object" || Object.keys(options).some((key) => !OPTIONS.includes(key))) {
    throw new TypeError("the options of output() are { to, format, meta }");
  }
  // Taken as "no destinations named", a failed look-up would send the message to everyone.
  if ("to" in options && (options.to === undefined || options.to === null)) {
    throw new TypeError("`to` must be a destination's name, or an array of them");
  }
  const { to, format, meta = {} } = options;
  const labels = Object.entries(meta).filter(([, value]) => value !== undefined && value !== null);
  const settled = {
    to: to === undefined ? to : [to].flat(),
    format,
    meta: Object.fromEntries(labels.map(([key, value]) => [key, String(value)])),
  };
  return /** @type {any} */ (new Labelled(body, settled));
}

/** @param {unknown} result what the transform returned */
export function emit(result) {
  if (Array.isArray(result)) result.forEach(emitItem);
  else emitItem(result);
}

/** @param {unknown} item */
function emitItem(item) {
  if (item instanceof Labelled) emitOne(item.body, item.options);
  else emitOne(item);
}

/**
 * @param {unknown} body
 * @param {OutputOptions} [given]
 */
function emitOne(body, given) {
  if (body === null || body === undefined) return;
  if (given && body instanceof Error) return emitError(body, given);
  handOver(OUTPUT, body, given);
}

/**
 * Fails the delivery to each destination that the output is for.
 * @param {Error} error
 * @param {OutputOptions} given
 */
function emitError(error, given) {
  const parts = [error.name, error.message, error.stack ?? ""];
  const texts = parts.map((part) => String(part).toWellFormed());
  host("output.error", JSON.stringify(given), ...texts, lastErrorFormat());
}

/**
 * @param {typeof OUTPUT} to the host's function for each kind of body
 * @param {unknown} body
 * @param {{ format?: Format }} [given]
 */
export function handOver(to, body, given) {
  const options = given && JSON.stringify(given);
  const isText = body instanceof XmlElement || given?.format === "xml" || given?.format === "csv";
  const replacer = isText ? numbersAsText : undefined;
  if (body instanceof Hl7Message) host(to.message, options, body.handle);
  else if (typeof body === "string") host(to.text, options, body);
  else if (body instanceof XmlElement) host(to.xml, options, toJson(shapeOf(body), replacer));
  else if (isBytes(body)) host(to.bytes, options, asBytes(body));
  else if (isData(body)) host(to.json, options, toJson(body, replacer));
  else host(to.unusable, options);
}

/**
 * Looking at each value takes time, so only a call that has grown large looks for long strings.
 * @param {unknown} body
 * @param {(key: string, value: unknown) => unknown} [replacer]
 */
function toJson(body, replacer) {
  if (host("call.memory") < MUCH_MEMORY) return JSON.stringify(body, replacer);
  return JSON.stringify(body, (key, value) => {
    if (typeof value === "string" && value.length > LONG_STRING) return host("output.keep", value);
    return replacer ? replacer(key, value) : value;
  });
}

/** @param {unknown} body */
function isBytes(body) {
  return body instanceof ArrayBuffer || ArrayBuffer.isView(body);
}

/**
 * Whether JSON holds it as the script means it.
 * @param {unknown} body
 */
function isData(body) {
  const others = [Hl7Part, XmlElement, Labelled, Promise, Map, Set, Error];
  const isOther = (/** @type {unknown} */ value) => others.some((kind) => value instanceof kind);
  if (Array.isArray(body)) return !body.some(isOther);
  return typeof body === "object" && !isOther(body);
}
