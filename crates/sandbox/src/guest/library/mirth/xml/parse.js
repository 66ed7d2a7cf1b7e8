// Reads XML text into nodes. It refuses what Java's parser refuses, and any DOCTYPE.

import { Node, XMLNS, XML_URI, checkedName, elementNames, isName, textNode } from "./node.js";

/** @typedef {{ keepsOrder?: boolean }} Options Unless they keep their order, attributes are sorted by name. */

const ENTITIES = new Map(Object.entries({ lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" }));
const FORBIDDEN = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;
const START_TAG =
  /([^ \t\n/>]+)((?:[ \t\n]+[^ \t\n/>=]+[ \t\n]*=[ \t\n]*(?:"[^"<]*"|'[^'<]*'))*)[ \t\n]*(\/?)>/y;
const ATTRIBUTE = /([^ \t\n=]+)[ \t\n]*=[ \t\n]*(?:"([^"]*)"|'([^']*)')/g;

/** @returns {never} */
function refuse() {
  throw new TypeError("the text is not well-formed XML");
}

/** @param {string} text */
export function checkCharacters(text) {
  if (FORBIDDEN.test(text)) throw new TypeError("the text has a character that XML does not allow");
}

/**
 * Java's `trim`, which takes off control characters too.
 * @param {string} text
 */
export function trimmed(text) {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (start < end && text.charCodeAt(end - 1) <= 32) end--;
  return text.slice(start, end);
}

/** @param {string} text */
function decoded(text) {
  if (!text.includes("&")) return text;
  return text.replace(/&([^;&]*)(;?)/g, (_, name, end) => (end ? referred(name) : refuse()));
}

/** @param {string} name */
function referred(name) {
  if (!/^#(\d+|x[\da-fA-F]+)$/.test(name)) return ENTITIES.get(name) ?? refuse();
  const code = Number(`0${name.slice(1)}`);
  const character = code <= 0x10ffff ? String.fromCodePoint(code) : refuse();
  checkCharacters(character);
  return character;
}

class Parser {
  at = 0;
  /** @type {Map<string, [prefix: string, name: string]>} */
  names = new Map();

  /**
   * @param {string} text
   * @param {string} defaultUri
   * @param {Options} options
   */
  constructor(text, defaultUri, options) {
    this.options = options;
    this.text = text;
    this.open = new Node("element", "", "");
    /** @type {Record<string, string>[]} The prefixes in scope, for each open element. */
    this.scopes = [Object.assign(Object.create(null), { "": defaultUri, xml: XML_URI })];
  }

  read() {
    const text = this.text;
    while (this.at < text.length) {
      const next = text.indexOf("<", this.at);
      if (next !== this.at) this.characters(text.slice(this.at, next < 0 ? undefined : next));
      if (next < 0) break;
      this.at = next + 1;
      const mark = text[this.at];
      if (mark === "/") this.endTag();
      else if (mark === "!") this.commentOrData();
      else if (mark === "?") this.instruction();
      else this.startTag();
    }
    return this.open.parent ? refuse() : this.open;
  }

  /** @param {string} text */
  characters(text) {
    if (text.includes("]]>")) refuse();
    this.open.add(textNode(decoded(text)));
  }

  /**
   * @param {string} start
   * @param {string} end
   */
  between(start, end) {
    const from = this.at + start.length;
    const to = this.text.indexOf(end, from);
    if (to < 0 || !this.text.startsWith(start, this.at)) refuse();
    this.at = to + end.length;
    return this.text.slice(from, to);
  }

  commentOrData() {
    if (this.text.startsWith("!DOCTYPE", this.at)) throw new TypeError("the XML has a DOCTYPE");
    if (this.text[this.at + 1] === "[") {
      this.open.add(new Node("cdata", "", this.between("![CDATA[", "]]>")));
      return;
    }
    this.open.add(new Node("comment", "", this.between("!--", "--")));
    if (this.text[this.at++] !== ">") refuse();
  }

  instruction() {
    const [, name, data] = /^([^ \t\n]*)[ \t\n]*(.*)$/s.exec(this.between("?", "?>")) ?? refuse();
    if (!isName(name) || name.toLowerCase() === "xml") refuse();
    this.open.add(new Node("processing-instruction", name, data));
  }

  endTag() {
    const end = this.text.indexOf(">", this.at);
    const name = end < 0 ? refuse() : this.text.slice(this.at + 1, end);
    const expected = this.open.qualifiedName;
    this.at = end + 1;
    if (name !== expected && name.replace(/[ \t\n]+$/, "") !== expected) refuse();
    this.open = this.open.parent ?? refuse();
    this.scopes.pop();
  }

  startTag() {
    const end = this.text.indexOf(">", this.at);
    // A tag that is only a name met before needs no pattern, which is the slow part.
    const known = end < 0 ? refuse() : this.names.get(this.text.slice(this.at, end));
    if (known) {
      this.at = end + 1;
      return this.element(known, "", false);
    }
    START_TAG.lastIndex = this.at;
    const tag = START_TAG.exec(this.text) ?? refuse();
    this.at = START_TAG.lastIndex;
    this.element(this.split(tag[1]), tag[2], tag[3] !== "");
  }

  /** @type {(name: [prefix: string, name: string], attributes: string, isEmpty: boolean) => void} */
  element({ 0: prefix, 1: name }, attributes, isEmpty) {
    const element = this.open.add(new Node("element", name, ""));
    let scope = this.scopes[this.scopes.length - 1];
    if (attributes) scope = this.attributes(element, attributes, scope);
    const uri = scope[prefix] ?? refuse();
    if (uri) element.uri = uri;
    if (prefix) element.prefix = prefix;
    if (isEmpty) return;
    this.open = element;
    this.scopes.push(scope);
  }

  /** @param {string} qualifiedName */
  split(qualifiedName) {
    let parts = this.names.get(qualifiedName);
    if (parts) return parts;
    const uri = qualifiedName === "xmlns" || qualifiedName.startsWith("xmlns:") ? XMLNS : XML_URI;
    this.names.set(qualifiedName, (parts = checkedName(uri, qualifiedName)));
    if (uri !== XMLNS) elementNames.add(parts[1]);
    return parts;
  }

  /**
   * @param {Node} element
   * @param {string} text
   * @param {Record<string, string>} outer
   * @returns the prefixes in scope at the element
   */
  attributes(element, text, outer) {
    let scope = outer;
    const attributes = [];
    for (let found; (found = ATTRIBUTE.exec(text));) attributes.push(found);
    const nodes = attributes.map(([, qualifiedName, double, single]) => {
      const [prefix, name] = this.split(qualifiedName);
      const value = decoded((double ?? single).replaceAll("\n", " ").replaceAll("\t", " "));
      const node = Object.assign(new Node("attribute", name, value), { parent: element, prefix });
      if ((prefix || name) !== "xmlns") return node;
      if (prefix && !value) refuse();
      if (scope === outer) scope = Object.create(outer);
      scope[prefix && name] = value;
      return Object.assign(node, { uri: XMLNS });
    });
    for (const node of nodes) if (node.prefix) node.uri ||= scope[node.prefix] ?? refuse();
    const isAlone = nodes.length === 1;
    if (!isAlone && new Set(nodes.map(({ uri, name }) => `${uri} ${name}`)).size < nodes.length)
      refuse();
    element.attributes =
      isAlone || this.options.keepsOrder
        ? nodes
        : nodes.toSorted((a, b) => (a.qualifiedName < b.qualifiedName ? -1 : 1));
    return scope;
  }
}

/**
 * @param {string} text
 * @param {string} defaultUri
 * @param {Options} [options]
 * @returns a nameless element around all that the text holds
 */
export function parseContent(text, defaultUri, options = {}) {
  checkCharacters(text);
  const lines = text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  return new Parser(lines, defaultUri, options).read();
}

/**
 * @param {string} text a whole document
 * @param {Options} [options]
 * @returns its root, and the comments and instructions around that
 */
export function parseTopLevel(text, options) {
  const content = parseContent(text.replace(/^<\?xml\s[^>]*\?>/, ""), "", options).children;
  const nodes = content.filter((node) => node.kind !== "text" || trimmed(node.value) !== "");
  const roots = nodes.filter((node) => node.kind === "element");
  if (roots.length !== 1 || nodes.some((node) => node.isText)) refuse();
  roots[0].parent = null;
  return nodes;
}

/**
 * @param {string} text a whole document
 * @param {Options} [options]
 */
export function parseDocument(text, options) {
  return parseTopLevel(text, options).find((node) => node.kind === "element") ?? refuse();
}
