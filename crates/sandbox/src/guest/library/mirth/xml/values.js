// What reading, assigning and deleting do to one XML node and to a list of them, as in Rhino.

import { javaText } from "../java/boxing.js";
import { child, elementFor, insert, put, setChildren } from "./changes.js";
import { NO_NAMESPACE, Namespace, Selector, areKeysPlain } from "./names.js";
import { NONE } from "./node.js";
import { nodeFromText, settings } from "./read.js";
import { escapeAttribute, escapeText, toXmlText } from "./write.js";

/** @import { Node } from "./node.js" */
/** @typedef {Single | List} Value */

/** An `XML` object. */
export class Single {
  /** @param {Node} node */
  constructor(node) {
    this.node = node;
    /** @type {object | null} What scripts hold. */
    this.proxy = null;
    node.view = this;
  }

  /**
   * @param {Node} node
   * @returns {Single}
   */
  static of(node) {
    return node.view ?? new Single(node);
  }

  get nodes() {
    return [this.node];
  }

  /** @returns {Single | undefined} */
  get only() {
    return this;
  }

  /** @param {number} index */
  item(index) {
    return index === 0 ? this : undefined;
  }

  /** @param {Selector} selector */
  select(selector) {
    const nodes = selector.select(this.node);
    if (selector.isDeep) return new List(nodes, this);
    return selector.isAttribute ? new List(nodes) : new List(nodes, this, selector);
  }

  /** @param {string} key which starts with a letter. Scripts do this more than anything else. */
  named(key) {
    return areKeysPlain()
      ? new List(this.node.elementsNamed("", key), this, key)
      : this.select(Selector.ofKey(key));
  }

  /**
   * @param {Selector} selector
   * @param {unknown} value
   */
  put(selector, value) {
    put(this.node, selector, asGiven(value));
  }

  putItem() {
    throw new TypeError("a script cannot assign to an index of one XML node");
  }

  /** @param {number} index */
  deleteItem(index) {
    if (index === 0) this.node.remove();
  }

  parent() {
    const { kind, parent } = this.node;
    return parent && kind !== "attribute" ? new Single(parent) : null;
  }

  /** @param {Node} node */
  replaceWith(node) {
    const old = this.node;
    if (old.parent && old.kind !== "attribute")
      return old.parent.splice(old.index, 1, [child(node)]);
    this.node = node;
    node.view = this;
  }

  hasSimpleContent() {
    return isSimple(this.node);
  }

  /**
   * @param {unknown} other
   * @returns {boolean}
   */
  equals(other) {
    if (!isValue(other)) return isSimple(this.node) && textOf(this.node) === String(other);
    const only = other.only;
    return only !== undefined && comparable(this.node) === comparable(only.node);
  }

  toString() {
    return textOf(this.node);
  }

  toXmlString() {
    return toXmlText(this.node);
  }
}

/** An `XMLList`. Its array may be shared, so it is replaced and never changed. */
export class List {
  /**
   * @param {Node[]} nodes
   * @param {Value | null} owner with `selected`, where an assignment to the empty list goes
   * @param {Selector | string | null} selected a string for a name in no namespace
   */
  constructor(nodes, owner = null, selected = null) {
    this.nodes = nodes;
    this.owner = owner;
    this.selected = selected;
  }

  get selector() {
    return typeof this.selected === "string"
      ? new Selector(NO_NAMESPACE, this.selected)
      : this.selected;
  }

  get name() {
    return typeof this.selected === "string" ? this.selected : this.selected?.local;
  }

  /** @returns {Single | undefined} */
  get only() {
    return this.nodes.length === 1 ? Single.of(this.nodes[0]) : undefined;
  }

  /** @param {number} index */
  item(index) {
    return index < this.nodes.length ? Single.of(this.nodes[index]) : undefined;
  }

  /** @param {Selector} selector */
  select(selector) {
    const nodes = this.nodes.flatMap((node) => selector.select(node));
    return new List(nodes, this, selector.isAttribute || selector.isDeep ? null : selector);
  }

  /** @param {string} key which starts with a letter */
  named(key) {
    const nodes = this.nodes;
    if (nodes.length !== 1 || !areKeysPlain()) return this.select(Selector.ofKey(key));
    return new List(nodes[0].elementsNamed("", key), this, key);
  }

  /**
   * @param {Selector} selector
   * @param {unknown} value
   */
  put(selector, value) {
    if (this.nodes.length > 1)
      throw new TypeError("a script cannot assign to a list of several XML nodes");
    if (this.nodes.length === 1) return put(this.nodes[0], selector, asGiven(value));
    const { owner, selector: own } = this;
    if (!owner || !own?.space || own.local === "*") {
      throw new TypeError("a script cannot assign to this empty XML list");
    }
    this.nodes = [elementFor(null, own)];
    put(this.nodes[0], selector, asGiven(value));
    owner.put(new Selector(new Namespace(undefined, own.space.uri), own.local), this);
    const parent = owner.only;
    if (!parent) throw new TypeError("a script cannot assign to this empty XML list");
    this.nodes = parent.node.children.slice(-1);
  }

  /**
   * @param {number} index
   * @param {unknown} value
   */
  putItem(index, value) {
    const given = isValue(value) ? value : this.#itemWith(index, value);
    const old = this.item(index);
    if (old) return this.#replaceItem(index, old, given);
    const parent = this.nodes.length === 0 && this.owner ? this.owner.only : this.parent();
    if (!parent) {
      this.nodes = this.nodes.concat(given.nodes);
      return;
    }
    insert(parent.node, parent.node.children.length, given);
    this.nodes = this.nodes.concat(parent.node.children.slice(-1));
  }

  /**
   * @param {number} index
   * @param {unknown} value
   */
  #itemWith(index, value) {
    if (!this.selector) return new Single(nodeFromText(javaText(value)));
    const node = this.nodes[index] ?? this.nodes[0]?.copy() ?? elementFor(null, this.selector);
    setChildren(node, String(value));
    return Single.of(node);
  }

  /**
   * The list then holds the old node or the given ones, and not the copies in the tree.
   * @param {number} index
   * @param {Single} old
   * @param {Value} given
   */
  #replaceItem(index, old, given) {
    const [first, ...others] = given.nodes;
    if (!first) return;
    const [parent, place] = [old.parent()?.node, old.node.index];
    old.replaceWith(first);
    parent?.splice(place + 1, 0, others.map(child));
    const isLast = index === this.nodes.length - 1;
    const held = given instanceof Single ? [old.node] : [first, ...(isLast ? NONE : others)];
    this.nodes = this.nodes.toSpliced(index, 1, ...held);
  }

  /** @param {number} index */
  deleteItem(index) {
    this.nodes[index]?.remove();
    this.nodes = this.nodes.toSpliced(index, 1);
  }

  parent() {
    const parent = this.nodes[0]?.parent;
    const isShared = this.nodes.every(
      (node) => node.parent === parent && node.kind !== "attribute",
    );
    return parent && isShared ? new Single(parent) : undefined;
  }

  hasSimpleContent() {
    const nodes = this.nodes;
    return nodes.length === 1 ? isSimple(nodes[0]) : !nodes.some(isElement);
  }

  /**
   * @param {unknown} other
   * @returns {boolean}
   */
  equals(other) {
    const nodes = this.nodes;
    if (nodes.length === 1) return Single.of(nodes[0]).equals(other);
    if (!(other instanceof List)) return other === undefined && nodes.length === 0;
    const others = other.nodes;
    return (
      nodes.length === others.length &&
      nodes.every((node, i) => comparable(node) === comparable(others[i]))
    );
  }

  toString() {
    const nodes = this.nodes;
    if (nodes.length === 1) return textOf(nodes[0]);
    return this.hasSimpleContent() ? nodes.map(ownText).join("") : this.toXmlString();
  }

  toXmlString() {
    return this.nodes.map(toXmlText).join(settings.prettyPrinting ? "\n" : "");
  }
}

/**
 * @param {unknown} value
 * @returns {value is Value}
 */
export function isValue(value) {
  return value instanceof List || value instanceof Single;
}

/** @param {unknown} value */
export function asGiven(value) {
  return typeof value === "string" || isValue(value) ? value : String(value);
}

/** @param {Node} node */
export function isElement(node) {
  return node.kind === "element";
}

/** @param {Node} node */
function isSimple(node) {
  return isElement(node)
    ? !node.children.some(isElement)
    : node.isText || node.kind === "attribute";
}

/** @param {Node} node */
function ownText(node) {
  return node.isText || node.kind === "attribute" ? node.value : "";
}

/** @param {Node} node */
function textOf(node) {
  const children = node.children;
  if (children.length === 1 && children[0].kind === "text") return children[0].value;
  if (!isSimple(node)) return toXmlText(node);
  return isElement(node) ? children.map(ownText).join("") : node.value;
}

/** @param {Node} node */
function comparable(node) {
  if (node.kind === "attribute") return escapeAttribute(node.value);
  return node.isText ? escapeText(node.value) : toXmlText(node);
}
