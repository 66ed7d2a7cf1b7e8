// Puts a script's value into a tree. Whatever goes in is a copy.

import { NONE, elementNode, textNode } from "./node.js";
import { qualify } from "./prefixes.js";

/** @import { Selector } from "./names.js" */
/** @import { Node } from "./node.js" */

/** @typedef {string | { nodes: Node[] }} Given Text, one node or a list. */

/**
 * @param {Node} node
 * @param {Selector} selector
 * @param {Given} value
 */
export function put(node, selector, value) {
  if (selector.isDeep) throw new TypeError("a script cannot assign to the descendants of XML");
  if (selector.isAttribute) return setAttribute(node, selector, String(value));
  if (selector.space === null && selector.local === "*") return setChildren(node, value);
  const isText = typeof value === "string";
  const nodes = isText
    ? [elementFor(node, selector, value)]
    : withoutAttributes(node, selector, value);
  const old = selector.select(node);
  for (let i = old.length - 1; i > 0; i--) old[i].remove();
  if (node.kind !== "element") return;
  const place = old.length > 0 ? old[0].index : node.children.length;
  node.splice(place, old.length > 0 ? 1 : 0, isText ? nodes : nodes.map(child));
}

/** @param {Node} node */
export function child(node) {
  if (node.kind === "attribute") throw new TypeError("an XML attribute cannot be a child");
  return node.copy();
}

/**
 * @param {Node | null} parent
 * @param {Selector} selector
 * @param {string} [text]
 */
export function elementFor(parent, { space, local }, text) {
  if (!space?.uri) return elementNode("", local, text);
  return elementNode(space.uri, qualify(space, local, parent), text);
}

/**
 * XML keeps its own name whatever it is assigned to, but an attribute becomes an element.
 * @param {Node} parent
 * @param {Selector} selector
 * @param {{ nodes: Node[] }} value
 */
function withoutAttributes(parent, selector, value) {
  const nodes = value.nodes.map((node) => {
    return node.kind === "attribute" ? elementFor(parent, selector, node.value) : node;
  });
  // A list then holds those elements.
  if (Object.hasOwn(value, "nodes")) value.nodes = nodes;
  return nodes;
}

/**
 * @param {Node} node
 * @param {Selector} selector
 * @param {string} value
 */
function setAttribute(node, { space, local }, value) {
  if (node.kind !== "element" || !space)
    throw new TypeError("a script cannot set this XML attribute");
  node.setAttribute(space.uri, qualify(space, local, node), value);
}

/**
 * @param {Node} node
 * @param {number} index
 * @param {Given} value
 */
export function insert(node, index, value) {
  if (node.kind !== "element") return;
  const nodes = typeof value !== "string" ? value.nodes : [textNode(value)];
  for (const one of nodes) node.splice(index++, 0, [child(one)]);
}

/**
 * @param {Node} node
 * @param {Given} value
 */
export function setChildren(node, value) {
  if (node.kind !== "element") return;
  node.splice(0, node.children.length, NONE);
  insert(node, 0, value);
}
