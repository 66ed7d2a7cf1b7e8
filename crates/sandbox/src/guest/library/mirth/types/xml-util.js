// Mirth's `XmlUtil`.

import { toJava } from "../java/values.js";
import { unsupported } from "../unsupported.js";
import { NONE, XMLNS, textNode } from "../xml/node.js";
import { parseDocument, parseTopLevel, trimmed } from "../xml/parse.js";
import { uriOf } from "../xml/prefixes.js";
import { toDocumentText } from "../xml/write.js";
import { quoted } from "./json-util.js";
import { encoded } from "./text.js";

/** @import { Node } from "../xml/node.js" */

const INDENT = "    ";
const NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

/** @param {Node} element whose CDATA sections become plain text */
function unwrapData(element) {
  const children = element.children.map((child) => (child.isText ? textNode(child.value) : child));
  element.splice(0, children.length, NONE);
  for (const child of children) element.add(child);
  for (const child of children) if (child.kind === "element") unwrapData(child);
}

/**
 * @param {Node} element
 * @param {string} margin
 */
function indent(element, margin) {
  const children = element.children.filter((child) => !child.isText || trimmed(child.value) !== "");
  element.splice(0, element.children.length, NONE);
  const hasOnlyText = children.every(({ isText }) => isText);
  for (const child of children) {
    if (!hasOnlyText && child.isText && child.value.includes("\n")) {
      throw unsupported(
        new Error("Pathways cannot indent XML that has lines of text between elements"),
      );
    }
    if (!hasOnlyText) element.add(textNode(`\n${margin}${INDENT}`));
    element.add(child);
    if (child.kind === "element") indent(child, margin + INDENT);
  }
  if (!hasOnlyText) element.add(textNode(`\n${margin}`));
}

/** @param {string} text which is given back if it is no XML */
function prettyPrint(text) {
  if (text.includes("<!DOCTYPE"))
    throw unsupported(new Error("Pathways cannot indent XML that has a DOCTYPE"));
  let nodes;
  try {
    nodes = parseTopLevel(text);
  } catch {
    return text;
  }
  const root = nodes[nodes.length - 1];
  if (root.kind !== "element")
    throw unsupported(new Error("Pathways cannot indent XML that goes on after its root"));
  unwrapData(root);
  root.normalize();
  indent(root, "");
  return `${toDocumentText(nodes)}\n`;
}

/**
 * Text that reads as a number is written as Java's BigDecimal writes it.
 * @param {string} text
 */
function primitive(text) {
  if (text === "true" || text === "false" || text === "null") return text;
  const [isNumber, sign, whole, fraction = "", power = "0"] = NUMBER.exec(text) ?? [];
  if (!isNumber) return quoted(text);
  const digits = (whole + fraction).replace(/^0+(?=.)/, "");
  const scale = fraction.length - Number(power);
  const exponent = digits.length - 1 - scale;
  const minus = digits === "0" ? "" : sign;
  if (scale < 0 || exponent < -6) {
    return `${minus}${digits[0]}${digits.length > 1 ? "." : ""}${digits.slice(1)}E${exponent < 0 ? "" : "+"}${exponent}`;
  }
  const padded = digits.padStart(scale + 1, "0");
  return minus + (scale === 0 ? padded : `${padded.slice(0, -scale)}.${padded.slice(-scale)}`);
}

/** @param {[name: string, json: string][]} members those of one name become an array */
function object(members) {
  /** @type {Map<string, string[]>} */
  const values = new Map();
  for (const [name, json] of members) values.get(name)?.push(json) ?? values.set(name, [json]);
  const written = [...values].map(
    ([name, all]) => `${quoted(name)}:${all.length > 1 ? `[${all}]` : all}`,
  );
  return `{${written}}`;
}

/**
 * @param {Node} element
 * @param {boolean} movesPrefixes into members of their own
 * @returns {[name: string, json: string][]}
 */
function attributeMembers(element, movesPrefixes) {
  const declarations = element.attributes.filter(({ uri, prefix, name, value }) => {
    return uri === XMLNS && uriOf(element.parent, prefix && name) !== value;
  });
  const others = element.attributes.filter(({ uri }) => uri !== XMLNS);
  const isMoved = (/** @type {Node} */ { prefix, uri }) =>
    movesPrefixes && prefix !== "" && prefix !== "xml" && uri !== XMLNS;
  if (others.some((node, i) => i > 0 && isMoved(others[i - 1]) && !isMoved(node))) {
    throw new Error(
      "Mirth cannot write JSON for an attribute without a prefix after one with a prefix",
    );
  }
  /** @type {[string, string][]} */
  const members = [...declarations, ...others].map((node) => {
    if (!isMoved(node)) return [`@${node.qualifiedName}`, quoted(node.value)];
    return [
      `@${node.name}`,
      object([
        ["@xmlnsprefix", quoted(node.prefix)],
        ["$", primitive(node.value)],
      ]),
    ];
  });
  if (movesPrefixes && element.prefix) members.unshift(["@xmlnsprefix", quoted(element.prefix)]);
  return members;
}

/**
 * @param {Node} element
 * @param {boolean} movesPrefixes
 * @returns {[name: string, json: string]}
 */
function member(element, movesPrefixes) {
  const name = movesPrefixes ? element.name : element.qualifiedName;
  const elements = element.children.filter(({ kind }) => kind === "element");
  const text = element.children.map((child) => (child.isText ? child.value : "")).join("");
  if (elements.length > 0 && trimmed(text))
    throw new Error("Mirth cannot write JSON for text between elements");
  const members = attributeMembers(element, movesPrefixes).concat(
    elements.map((it) => member(it, movesPrefixes)),
  );
  if (members.length === 0) return [name, text ? primitive(text) : "null"];
  if (text && elements.length === 0) members.push(["$", primitive(text)]);
  return [name, object(members)];
}

export const XmlUtil = {
  /** @param {unknown} text */
  encode: (text) => toJava(encoded(String(text))),

  /** @param {unknown} xml */
  prettyPrint: (xml) => toJava(prettyPrint(String(xml))),

  /**
   * @param {unknown} xml
   * @param {unknown[]} options whether to normalize namespaces
   */
  toJson(xml, ...options) {
    if (options.length > 1)
      throw unsupported(new Error("Pathways has XmlUtil.toJson only with one or two arguments"));
    return toJava(
      object([member(parseDocument(String(xml), { keepsOrder: true }), options[0] !== false)]),
    );
  },
};
