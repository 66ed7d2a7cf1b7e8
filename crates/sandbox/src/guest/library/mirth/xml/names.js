// Rhino's Namespace and QName, the default namespace, and how a property's key selects XML nodes.

/** @import { Node } from "./node.js" */

export class Namespace {
  /**
   * @param {string | undefined} prefix undefined until one is needed
   * @param {string} uri
   */
  constructor(prefix, uri) {
    this.prefix = prefix ?? (uri === "" ? "" : undefined);
    this.uri = uri;
  }

  /** @param {unknown} value */
  static from(value) {
    if (value instanceof Namespace) return new Namespace(value.prefix, value.uri);
    const space = value instanceof QName && spaceOf(value);
    return space ? new Namespace(space.prefix, space.uri) : new Namespace(undefined, String(value));
  }

  toString() {
    return this.uri;
  }
}

export const NO_NAMESPACE = new Namespace("", "");

/** What `default xml namespace` sets. */
export const defaults = { namespace: NO_NAMESPACE };

/** @type {(name: QName) => Namespace | null} */
export let spaceOf;

export class QName {
  #space;

  static {
    spaceOf = (name) => name.#space;
  }

  /**
   * @param {Namespace | null} space null for any
   * @param {string} localName
   */
  constructor(space, localName) {
    this.#space = space;
    this.localName = localName;
    this.uri = space && space.uri;
  }

  /**
   * @param {unknown} space
   * @param {unknown} name
   */
  static from(space, name) {
    if (name instanceof QName && space === undefined) return name;
    const local = name === undefined ? "" : String(name);
    if (space === undefined) space = local === "*" ? null : defaults.namespace;
    if (space === null) return new QName(null, local);
    const given = space instanceof Namespace ? space : String(space);
    return new QName(Namespace.from(given), local);
  }

  /** A QName in brackets reaches an XML object only as this text, so its meaning is noted. */
  toString() {
    if (this.uri === "") return this.localName;
    const text = `${this.uri ?? "*"}::${this.localName}`;
    qualifiedKeys.set(text, Selector.ofName(this));
    return text;
  }
}

/** @type {Map<string, Selector>} */
const qualifiedKeys = new Map();

/**
 * The key for `space::local`.
 * @param {unknown} space null for `*`
 * @param {unknown} name
 */
export function qualifiedKey(space, name) {
  const local = name instanceof QName ? name.localName : String(name);
  if (space === undefined) space = local === "*" ? null : defaults.namespace;
  const namespace = space === null || space instanceof Namespace ? space : Namespace.from(space);
  const key = `{${namespace?.prefix} ${namespace?.uri}}${local}`;
  qualifiedKeys.set(key, new Selector(namespace, local));
  return key;
}

/** Whether a key that starts with a letter can only mean the children of that name, in no namespace. */
export function areKeysPlain() {
  return defaults.namespace.uri === "" && qualifiedKeys.size === 0;
}

/** Which children, attributes or descendants a property stands for. */
export class Selector {
  /**
   * @param {Namespace | null} space null for any
   * @param {string} local `*` for any
   */
  constructor(space, local, isAttribute = false, isDeep = false) {
    this.space = space;
    this.local = local;
    this.isAttribute = isAttribute;
    this.isDeep = isDeep;
  }

  /** @param {QName} name */
  static ofName(name) {
    const space = name.uri === null ? null : new Namespace(undefined, name.uri);
    return new Selector(space, name.localName);
  }

  /**
   * Besides what Rhino takes in brackets, a key may start with `..`, or come from `qualifiedKey`.
   * @param {string} key
   * @returns {Selector}
   */
  static ofKey(key) {
    const first = key[0];
    if (first === "@" || first === "." || first === "*" || qualifiedKeys.size > 0) {
      const special = Selector.#ofSpecialKey(key);
      if (special) return special;
    }
    const uri = defaults.namespace.uri;
    return new Selector(uri === "" ? NO_NAMESPACE : new Namespace(undefined, uri), key);
  }

  /** @param {string} key */
  static #ofSpecialKey(key) {
    if (key === "*") return ANY;
    if (key.startsWith("..")) {
      const { space, local, isAttribute } = Selector.ofKey(key.slice(2));
      return new Selector(space, local, isAttribute, true);
    }
    if (key[0] !== "@") return qualifiedKeys.get(key);
    const name = key.slice(1);
    const { space, local } = qualifiedKeys.get(name) ?? { space: NO_NAMESPACE, local: name };
    return new Selector(space, local, true);
  }

  /** @param {Node} node a child, or an attribute if this selects those */
  matches(node) {
    if (this.space === null && this.local === "*") return true;
    if (node.kind !== "element" && node.kind !== "attribute") return false;
    const isInSpace = this.space === null || this.space.uri === node.uri;
    return isInSpace && (this.local === "*" || this.local === node.name);
  }

  /**
   * The caller must not change the result.
   * @param {Node} node
   */
  select(node) {
    if (this.isDeep) return this.#selectBelow(node, []);
    if (this.isAttribute) return node.attributes.filter((other) => this.matches(other));
    if (this.space && this.local !== "*") return node.elementsNamed(this.space.uri, this.local);
    return node.children.filter((child) => this.matches(child));
  }

  /**
   * @param {Node} node
   * @param {Node[]} found
   */
  #selectBelow(node, found) {
    if (this.isAttribute) found.push(...node.attributes.filter((other) => this.matches(other)));
    for (const child of node.children) {
      if (!this.isAttribute && this.matches(child)) found.push(child);
      if (child.kind === "element") this.#selectBelow(child, found);
    }
    return found;
  }
}

export const ANY = new Selector(null, "*");
