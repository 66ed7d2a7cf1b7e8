// Mirth's `JsonUtil`. It reads JSON by itself, to keep the order of keys and the digits of numbers.

import { javaText, toJava } from "../java/values.js";
import { unsupported } from "../unsupported.js";
import { isName } from "../xml/node.js";

/** @typedef {string | Json[] | Map<string, Json>} Json A string is a token as it was written. */

const TOKEN = /[ \t\r\n]*("(?:[^"\\]|\\.)*"|[[\]{}:,]|[^ \t\r\n[\]{}:,"]+)/y;

/** @param {string} text */
export function quoted(text) {
  return JSON.stringify(text).replace(/\\(?:\\|u00(..))/g, (all, code) =>
    code ? `\\u00${code.toUpperCase()}` : all,
  );
}

/**
 * Reads the first value, and ignores what follows an object or an array.
 * @param {string} text
 * @param {() => void} [onRepeatedKey]
 */
function read(text, onRepeatedKey) {
  TOKEN.lastIndex = 0;
  const next = () => TOKEN.exec(text)?.[1] ?? "";
  /** @type {(end: string, readItem: (token: string) => void) => void} */
  const items = (end, readItem) => {
    for (let token = next(), isFirst = true; token !== end; token = next(), isFirst = false) {
      if (!isFirst && token !== ",") throw new SyntaxError("the text is not JSON");
      readItem(isFirst ? token : next());
    }
  };
  /** @type {(token: string) => Json} */
  const value = (token) => {
    /** @type {Json[]} */
    const list = [];
    const members = new Map();
    if (token === "[") items("]", (first) => list.push(value(first)));
    else if (token !== "{") JSON.parse(token);
    else
      items("}", (key) => {
        if (key[0] !== '"' || next() !== ":") throw new SyntaxError("the text is not JSON");
        if (members.has(JSON.parse(key))) onRepeatedKey?.();
        members.set(JSON.parse(key), value(next()));
      });
    return token === "[" ? list : token === "{" ? members : token;
  };
  const json = value(next());
  const isUnended =
    typeof json === "string" && /^[-\d]/.test(json) && /\S/.test(text.charAt(TOKEN.lastIndex));
  if (isUnended) throw new SyntaxError("the text is not JSON");
  return json;
}

/**
 * @param {Json} json
 * @param {string} margin
 * @returns {string}
 */
function indented(json, margin) {
  if (typeof json === "string") {
    if (json[0] === '"') return quoted(JSON.parse(json));
    return /\d[.eE]/.test(json) ? javaText(Number(json)) : json.replace(/^-0$/, "0");
  }
  const inner = `${margin}  `;
  const isList = Array.isArray(json);
  const items = isList
    ? json.map((item) => indented(item, inner))
    : [...json].map(([key, item]) => `${quoted(key)} : ${indented(item, inner)}`);
  const body = items.length > 0 ? `\n${inner}${items.join(`,\n${inner}`)}\n${margin}` : " ";
  return isList ? `[${body}]` : `{${body}}`;
}

/** @returns {never} */
function refuse() {
  throw unsupported(
    new Error(
      "Pathways has JsonUtil.toXml only for one root, without options, namespaces or repeated keys",
    ),
  );
}

/** @param {Json} json */
function markupOfValue(json) {
  if (typeof json !== "string") refuse();
  const text = json[0] === '"' ? JSON.parse(json) : json.replace("null", "");
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * @param {string} name
 * @param {Json} json
 * @returns {string}
 */
function markup(name, json) {
  if (!isName(name)) refuse();
  if (Array.isArray(json))
    return json.map((item) => (Array.isArray(item) ? refuse() : markup(name, item))).join("");
  if (typeof json === "string") return `<${name}>${markupOfValue(json)}</${name}>`;
  let [attributes, content] = ["", ""];
  for (const [key, value] of json) {
    if (key[0] !== "@") content += key === "$" ? markupOfValue(value) : markup(key, value);
    else if (content || !isName(key.slice(1)) || key.startsWith("@xmlns") || value === "null")
      refuse();
    else attributes += ` ${key.slice(1)}="${markupOfValue(value).replaceAll('"', "&quot;")}"`;
  }
  return `<${name}${attributes}>${content}</${name}>`;
}

export const JsonUtil = {
  /** @param {unknown} text which is given back if it is no JSON */
  prettyPrint(text) {
    try {
      return toJava(indented(read(String(text)), ""));
    } catch {
      return toJava(String(text));
    }
  },

  /** @param {unknown} text */
  escape(text) {
    const code = (/** @type {string} */ c) =>
      `\\u${c.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
    return toJava(
      quoted(String(text))
        .slice(1, -1)
        .replaceAll("/", "\\/")
        .replace(/[\x7f-\uffff]/g, code),
    );
  },

  /**
   * @param {unknown} text
   * @param {unknown[]} options
   */
  toXml(text, ...options) {
    const json = read(String(text), refuse);
    const [root, other] = json instanceof Map ? json : [];
    if (!root || other || Array.isArray(root[1]) || options.some(Boolean)) refuse();
    return toJava(`<?xml version="1.0" ?>${markup(...root)}`);
  },
};
