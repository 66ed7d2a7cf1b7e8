// The methods of Rhino's XML and XMLList. Arguments and results are the values of values.js.

import { unsupported } from "../unsupported.js";
import { insert, setChildren } from "./changes.js";
import { ANY, NO_NAMESPACE, Namespace, QName, Selector, defaults, spaceOf } from "./names.js";
import { textNode } from "./node.js";
import {
  addNamespace,
  namespaceAt,
  namespacesDeclared,
  namespacesInScope,
  qualify,
  removeNamespace,
} from "./prefixes.js";
import { List, Single, asGiven, isElement } from "./values.js";

/** @import { Node } from "./node.js" */
/** @import { Value } from "./values.js" */

/**
 * @param {string} key
 * @returns the index that it spells, or -1
 */
export function indexIn(key) {
  const first = key.charCodeAt(0);
  if (first > 57 || first < 48) return -1;
  const index = Number(key);
  return String(index >>> 0) === key ? index : -1;
}

/** @param {unknown} name */
function keyOf(name) {
  if (
    name === null ||
    name === undefined ||
    typeof name === "boolean" ||
    typeof name === "number"
  ) {
    throw new TypeError("the name of an XML node must be text");
  }
  return String(name);
}

/** @param {unknown} name */
function selectorOf(name) {
  return name instanceof QName ? Selector.ofName(name) : Selector.ofKey(keyOf(name));
}

/**
 * For `attribute` and `descendants`, which take no `@` in a name.
 * @param {unknown} name
 * @param {boolean} isAttribute
 */
function plainSelectorOf(name, isAttribute) {
  const local = name instanceof QName ? name.localName : keyOf(name);
  const usual = isAttribute ? NO_NAMESPACE : defaults.namespace;
  const space = name instanceof QName ? spaceOf(name) : local === "*" ? null : usual;
  return new Selector(space, local, isAttribute, !isAttribute);
}

/**
 * @param {Value} value
 * @param {(node: Node) => Node[]} find
 * @param {Selector | null} [selector] Only one node's result can be assigned to while it is empty.
 */
function gather(value, find, selector) {
  const nodes = value.nodes.flatMap(find);
  return value instanceof Single && selector !== undefined
    ? new List(nodes, value, selector)
    : new List(nodes);
}

/**
 * For these methods, an attribute has its value as a child.
 * @param {Node} node
 */
function childrenOf(node) {
  return node.kind === "attribute"
    ? [Object.assign(textNode(node.value), { parent: node })]
    : node.children;
}

/**
 * @param {Value} value
 * @param {Node["kind"]} kind
 */
function childrenOfKind(value, kind) {
  return gather(value, (node) => childrenOf(node).filter((child) => child.kind === kind));
}

/**
 * @param {Value} value
 * @param {Selector} selector
 */
function elements(value, { space, local }) {
  const selector = new Selector(space, local);
  return gather(value, (node) => selector.select(node).filter(isElement), selector);
}

/** @type {Record<string, (value: Value, ...given: any[]) => unknown>} */
export const OF_ANY = {
  attribute(value, name) {
    const selector = plainSelectorOf(name, true);
    return gather(value, (node) => selector.select(node));
  },
  attributes: (value) => gather(value, (node) => node.attributes),
  child(value, name) {
    const index = indexIn(String(name));
    if (index < 0) return elements(value, selectorOf(name));
    return gather(value, (node) => childrenOf(node).slice(index, index + 1), null);
  },
  children: (value) => gather(value, childrenOf, ANY),
  comments: (value) => childrenOfKind(value, "comment"),
  contains(value, other) {
    if (value instanceof Single) return other instanceof Single && value.equals(other);
    return value.nodes.some((node) => Single.of(node).equals(other));
  },
  copy(value) {
    if (value instanceof Single) return new Single(value.node.copy());
    return new List(value.nodes.map((node) => node.copy()));
  },
  descendants(value, name = "*") {
    const selector = plainSelectorOf(name, false);
    const last = value.item(Math.max(value.nodes.length - 1, 0));
    return new List(value.select(selector).nodes, last);
  },
  elements(value, name = "*") {
    const selector = selectorOf(name);
    return selector.isAttribute ? new List([], value, selector) : elements(value, selector);
  },
  hasComplexContent: (value) => !value.hasSimpleContent(),
  hasOwnProperty: (/** @type {Value} */ value, /** @type {unknown} */ name) =>
    value.select(selectorOf(name)).nodes.length > 0,
  hasSimpleContent: (value) => value.hasSimpleContent(),
  length: (value) => value.nodes.length,
  normalize: (value) => value.nodes.forEach((node) => node.normalize()),
  parent: (value) => value.parent(),
  processingInstructions(value, name = "*") {
    const { nodes } = childrenOfKind(value, "processing-instruction");
    return new List(nodes.filter((node) => ["*", node.name].includes(selectorOf(name).local)));
  },
  propertyIsEnumerable(/** @type {Value} */ value, /** @type {unknown} */ name) {
    const index = indexIn(String(name));
    return index >= 0 && index < value.nodes.length;
  },
  text: (value) => childrenOfKind(value, "text"),
  toSource: (value) => value.toXmlString(),
  toString: (/** @type {Value} */ value) => value.toString(),
  toXMLString: (value) => value.toXmlString(),
  valueOf: (/** @type {Value} */ value) => value,
};

/** @param {Node} node */
function hasName(node) {
  return !node.isText && node.kind !== "comment";
}

/**
 * @param {Single} value
 * @param {unknown} sibling
 * @param {unknown} inserted
 * @param {0 | 1} offset
 */
function insertBeside(value, sibling, inserted, offset) {
  const node = value.node;
  if (sibling === null) insert(node, offset === 0 ? node.children.length : 0, asGiven(inserted));
  else if (!(sibling instanceof Single)) return undefined;
  else if (node.children.includes(sibling.node))
    insert(node, sibling.node.index + offset, asGiven(inserted));
  return value;
}

/**
 * @param {Node} node
 * @param {Namespace | null} space
 * @param {string} local
 */
function rename(node, space, local) {
  if (!hasName(node)) return;
  if (!space || node.kind === "processing-instruction")
    throw unsupported(new TypeError("the XML cannot take this name"));
  node.rename(space.uri, qualify(space, local, node));
}

/**
 * The methods that a list has only while it holds one node.
 * @type {Record<string, (value: Single, ...given: any[]) => unknown>}
 */
export const OF_ONE = {
  addNamespace(value, space) {
    addNamespace(value.node, Namespace.from(space));
    return value;
  },
  appendChild: (value, child) => insertBeside(value, null, child, 0),
  childIndex: ({ node }) => node.index,
  inScopeNamespaces: ({ node }) => namespacesInScope(node),
  insertChildAfter: (value, sibling, child) => insertBeside(value, sibling, child, 1),
  insertChildBefore: (value, sibling, child) => insertBeside(value, sibling, child, 0),
  localName: ({ node }) => (hasName(node) ? node.name : null),
  name: ({ node }) =>
    hasName(node) ? new QName(new Namespace(node.prefix, node.uri), node.name) : null,
  namespace: ({ node }, ...prefix) =>
    namespaceAt(node, prefix.length > 0 ? String(prefix[0]) : node.prefix),
  namespaceDeclarations: ({ node }) => namespacesDeclared(node),
  nodeKind: ({ node }) => (node.isText ? "text" : node.kind),
  prependChild: (value, child) => insertBeside(value, null, child, 1),
  removeNamespace(value, space) {
    removeNamespace(value.node, Namespace.from(space));
    return value;
  },
  replace(value, name, replacement) {
    const index = indexIn(String(name));
    const old = value.node.children[index];
    if (index < 0) value.put(selectorOf(name), replacement);
    if (old) insert(value.node, index + 1, asGiven(replacement));
    old?.remove();
    return value;
  },
  setChildren(value, children) {
    setChildren(value.node, asGiven(children));
    return value;
  },
  setLocalName({ node }, name) {
    rename(
      node,
      new Namespace(node.prefix, node.uri),
      name instanceof QName ? name.localName : String(name),
    );
  },
  setName({ node }, given) {
    const name = QName.from(undefined, given);
    rename(node, spaceOf(name), name.localName);
  },
  setNamespace({ node }, space) {
    if (node.kind !== "processing-instruction") rename(node, Namespace.from(space), node.name);
  },
};
