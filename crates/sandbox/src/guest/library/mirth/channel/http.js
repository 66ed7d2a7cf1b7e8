// An HTTP request as Mirth shows it to scripts, and the values of a request that Mirth sends.

import { TextEncoder } from "../../../prelude/encoding.js";
import { ArrayList, HashMap } from "../java/collections.js";
import { toJava } from "../java/values.js";
import { asBase64, encode } from "./bytes.js";
import { call, context } from "./call.js";

const FORM = "application/x-www-form-urlencoded";

/** Names, each with one or more values. */
class Fields {
  #pairs;
  #normal;

  /**
   * @param {[string, string][]} pairs
   * @param {(name: string) => string} normal
   */
  constructor(pairs, normal) {
    this.#pairs = pairs;
    this.#normal = normal;
  }

  /** @param {unknown} name */
  valuesOf(name) {
    const wanted = this.#normal(String(name));
    return this.#pairs.filter(([key]) => this.#normal(key) === wanted).map(([, value]) => value);
  }

  /** @param {unknown} name */
  get(name) {
    return toJava(this.valuesOf(name)[0] ?? null);
  }

  /** @param {unknown} name */
  listOf(name) {
    return this.contains(name) ? new ArrayList(this.valuesOf(name)) : null;
  }

  /** @param {unknown} name */
  contains(name) {
    return this.valuesOf(name).length > 0;
  }

  getKeys() {
    const names = new HashMap();
    for (const [name] of this.#pairs) names.put(this.#normal(name), true);
    return names.keySet();
  }

  pairs() {
    return this.#pairs;
  }
}

export class MessageHeaders extends Fields {
  /** @param {[string, string][]} pairs */
  constructor(pairs) {
    super(pairs, (name) => name.toLowerCase());
  }

  /** @param {unknown} name */
  getHeader(name) {
    return this.get(name);
  }

  /** @param {unknown} name */
  getHeaderList(name) {
    return this.listOf(name);
  }
}

export class MessageParameters extends Fields {
  /** @param {[string, string][]} pairs */
  constructor(pairs) {
    super(pairs, String);
  }

  /** @param {unknown} name */
  getParameter(name) {
    return this.get(name);
  }

  /** @param {unknown} name */
  getParameterList(name) {
    return this.listOf(name);
  }
}

/** The fields of a posted form, which Mirth counts among the parameters. */
let form = "";

/**
 * Without a character set in Content-Type, Mirth reads all but JSON as ISO-8859-1.
 * @param {string} text
 */
export function requestBody(text) {
  const contentType = context.source.headers?.["content-type"];
  if (contentType === undefined && !context.source.method) return text;
  const mediaType = (contentType ?? "text/plain").split(";")[0].trim();
  if (mediaType === FORM && context.source.method !== "GET") [form, text] = [text, ""];
  const { binaryTypes } = call.channel.source;
  if (binaryTypes && new RegExp(`^(?:${binaryTypes})$`).test(mediaType)) {
    return asBase64(new TextEncoder().encode(text));
  }
  if (/charset=/i.test(contentType ?? "") || /^(application|text)\/json$/i.test(mediaType))
    return text;
  const asLatin1 = (/** @type {string} */ run) =>
    String.fromCharCode(...new TextEncoder().encode(run));
  return text.replace(/[^\0-\x7f]/gu, asLatin1);
}

/** @param {HashMap} sourceMap */
export function describeRequest(sourceMap) {
  const { method = "POST", path = "/", rawQuery = "", headers = {} } = context.source;
  sourceMap.put("method", method);
  sourceMap.put("url", `http://${headers.host ?? "localhost"}${path}`);
  sourceMap.put("uri", rawQuery ? `${path}?${rawQuery}` : path);
  sourceMap.put("protocol", "HTTP/1.1");
  sourceMap.put("query", rawQuery);
  sourceMap.put("contextPath", path);
  sourceMap.put("headers", new MessageHeaders(Object.entries(headers)));
  sourceMap.put("parameters", new MessageParameters([...pairsIn(rawQuery), ...pairsIn(form)]));
}

/**
 * @param {string} query
 * @returns {[string, string][]}
 */
function pairsIn(query) {
  const decoded = (/** @type {string} */ text) => decodeURIComponent(text.replaceAll("+", " "));
  const fields = query.split("&").filter(Boolean);
  return fields.map((field) => {
    const [name, ...value] = field.split("=");
    return [decoded(name), decoded(value.join("="))];
  });
}

/**
 * @param {[string, string][]} fields
 * @param {string} [charset]
 */
export function formOf(fields, charset) {
  const percent = (/** @type {number} */ byte) =>
    `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  const escaped = (/** @type {string} */ sign) =>
    Array.from(encode(sign, charset).body, percent).join("");
  const encoded = (/** @type {string} */ text) =>
    text.replace(/[^\w .*-]/gu, escaped).replaceAll(" ", "+");
  return fields.map((field) => field.map(encoded).join("=")).join("&");
}
