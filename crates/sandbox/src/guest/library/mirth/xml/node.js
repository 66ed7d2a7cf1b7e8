// The tree beneath Rhino's XML objects. It behaves as the Java DOM that Rhino uses.

import { unsupported } from "../unsupported.js";

export const XMLNS = "http://www.w3.org/2000/xmlns/";
export const XML_URI = "http://www.w3.org/XML/1998/namespace";

/** @typedef {"element" | "text" | "cdata" | "attribute" | "comment" | "processing-instruction"} Kind */

/** Shared by all nodes that have no children or no attributes, so never changed in place. */
export const NONE = /** @type {Node[]} */ ([]);

/** With fewer children, looking at each is quicker than keeping what was found. */
const MANY_CHILDREN = 40;

/** The name of each element made so far, but for the numbered parts of HL7 segments. */
export const elementNames = /** @type {Set<string>} */ (new Set());

export class Node {
  /**
   * @param {Kind} kind
   * @param {string} name without its prefix
   * @param {string} value
   */
  constructor(kind, name, value) {
    this.kind = kind;
    this.name = name;
    this.value = value;
    /** @type {Node | null} An attribute's is its element. */
    this.parent = null;
    /** @type {Node[] | null} The children, or null until `expand` has made them. */
    this.made = NONE;
  }

  get children() {
    return this.made ?? (this.made = this.expand());
  }

  /** @returns {Node[]} */
  expand() {
    return NONE;
  }

  get isText() {
    return this.kind === "text" || this.kind === "cdata";
  }

  get qualifiedName() {
    return this.prefix ? `${this.prefix}:${this.name}` : this.name;
  }

  get index() {
    return this.kind === "attribute" ? -1 : (this.parent?.children.indexOf(this) ?? -1);
  }

  /**
   * The caller must not change the result.
   * @param {string} uri
   * @param {string} name
   */
  elementsNamed(uri, name) {
    const children = this.made ?? this.children;
    const isWorthKeeping = children.length >= MANY_CHILDREN && uri === "";
    const known = isWorthKeeping && this.found?.get(name);
    if (known) return known;
    const found = [];
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (child.name === name && child.uri === uri && child.kind === "element") found.push(child);
    }
    if (isWorthKeeping) (this.found ??= new Map()).set(name, found);
    return found;
  }

  /** To be called before any change to this node or to its list of children. */
  touch() {
    if (this.found) this.found = null;
    this.made ??= this.expand();
    for (let node = /** @type {Node | null} */ (this); node; node = node.parent) {
      if (node.source !== null) node.source = null;
    }
  }

  /**
   * @param {number} index
   * @param {number} removed how many children give way
   * @param {Node[]} nodes which have no parent
   */
  splice(index, removed, nodes) {
    if (this.kind === "attribute")
      throw unsupported(new Error("a script cannot change the children of an attribute"));
    this.touch();
    if (this.made === NONE) this.made = [];
    const children = this.children;
    for (let i = 0; i < removed; i++) children[index + i].parent = null;
    for (let i = 0; i < nodes.length; i++) nodes[i].parent = this;
    if (nodes.length <= 1) children.splice(index, removed, ...nodes);
    else this.made = children.slice(0, index).concat(nodes, children.slice(index + removed));
  }

  /**
   * Adds a child while a new tree is being built.
   * @param {Node} node
   */
  add(node) {
    node.parent = this;
    if (this.made === NONE) this.made = [node];
    else this.children.push(node);
    return node;
  }

  remove() {
    const parent = this.parent;
    if (!parent) return;
    if (this.kind !== "attribute") return parent.splice(this.index, 1, NONE);
    parent.attributes = parent.attributes.filter((other) => other !== this);
    this.parent = null;
  }

  /**
   * @param {string} uri
   * @param {string} qualifiedName
   */
  rename(uri, qualifiedName) {
    const parent = this.parent;
    const [prefix, name] = checkedName(uri, qualifiedName);
    this.touch();
    parent?.touch();
    Object.assign(this, { uri, prefix, name });
    elementNames.add(name);
    if (this.kind !== "attribute" || !parent) return;
    this.remove();
    parent.addAttribute(this);
  }

  /**
   * @param {string} uri
   * @param {string} qualifiedName
   * @param {string} value
   */
  setAttribute(uri, qualifiedName, value) {
    const [prefix, name] = checkedName(uri, qualifiedName, true);
    this.touch();
    const known = this.attributes.find((other) => other.name === name && other.uri === uri);
    const attribute = Object.assign(known ?? new Node("attribute", name, ""), {
      uri,
      prefix,
      value,
    });
    if (!known) this.addAttribute(attribute);
  }

  /**
   * Java keeps attributes in the order of their names.
   * @param {Node} attribute
   */
  addAttribute(attribute) {
    const name = attribute.qualifiedName;
    const others = this.attributes.filter((other) => other.qualifiedName !== name);
    const later = others.findIndex((other) => other.qualifiedName > name);
    others.splice(later < 0 ? others.length : later, 0, attribute);
    this.attributes = others;
    attribute.parent = this;
  }

  /** @returns {Node} */
  copy() {
    const copy = new Node(this.kind, this.name, this.value);
    if (this.uri) copy.uri = this.uri;
    if (this.prefix) copy.prefix = this.prefix;
    for (const child of this.children) copy.add(child.copy());
    if (this.attributes.length === 0) return copy;
    copy.attributes = this.attributes.map((other) => Object.assign(other.copy(), { parent: copy }));
    return copy;
  }

  /** Joins adjacent texts and drops empty ones, here and below. */
  normalize() {
    if (this.source !== null) return;
    for (let i = 0; i < this.children.length; i++) {
      const child = this.children[i];
      child.normalize();
      if (child.kind !== "text") continue;
      while (this.children[i + 1]?.kind === "text") {
        child.value += this.children[i + 1].value;
        this.splice(i + 1, 1, NONE);
      }
      if (child.value === "") this.splice(i--, 1, NONE);
    }
  }
}

// Few nodes differ in these, and a node is quicker to make without them.
const DEFAULTS = { uri: "", prefix: "", attributes: NONE, source: null, found: null, view: null };
Object.assign(Node.prototype, DEFAULTS);

/** @param {string} text */
export function textNode(text) {
  return new Node("text", "", text);
}

/**
 * @param {string} uri
 * @param {string} qualifiedName
 * @param {string} [text]
 */
export function elementNode(uri, qualifiedName, text) {
  const element = new Node("element", qualifiedName, "");
  if (uri || !elementNames.has(qualifiedName)) {
    const [prefix, name] = checkedName(uri, qualifiedName);
    if (uri) Object.assign(element, { uri, prefix, name });
    elementNames.add(name);
  }
  if (text !== undefined) element.add(textNode(text));
  return element;
}

const ASCII_NAME = /^[A-Za-z_][\w.-]*$/;
const ANY_NAME = /^[\p{L}_][\p{L}\p{Nd}\p{M}_.\u00b7-]*$/u;

/** @param {string} name without a prefix */
export function isName(name) {
  return ASCII_NAME.test(name) || (ANY_NAME.test(name) && !/[\u00aa\u00b5\u00ba]/.test(name));
}

/**
 * @param {string} uri
 * @param {string} qualifiedName
 * @param {boolean} mayBeUnbound Java lets an attribute have a prefix and no namespace.
 * @returns {[prefix: string, name: string]}
 */
export function checkedName(uri, qualifiedName, mayBeUnbound = false) {
  const colon = qualifiedName.indexOf(":");
  const prefix = colon < 0 ? "" : qualifiedName.slice(0, colon);
  const name = qualifiedName.slice(colon + 1);
  if (!isName(name) || (colon >= 0 && !isName(prefix))) {
    throw new TypeError("XML does not allow this name for an element or an attribute");
  }
  const isUnbound = colon >= 0 && uri === "" && !mayBeUnbound;
  const isDeclaration = (prefix || name) === "xmlns";
  if (isUnbound || isDeclaration !== (uri === XMLNS) || (prefix === "xml" && uri !== XML_URI)) {
    throw new TypeError("the prefix of an XML name does not fit its namespace");
  }
  return [prefix, name];
}
