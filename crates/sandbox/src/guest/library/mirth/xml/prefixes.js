// Which prefix stands for which namespace at a node, and how Rhino declares new ones.

import { unsupported } from "../unsupported.js";
import { Namespace } from "./names.js";
import { XMLNS } from "./node.js";

/** @import { Node } from "./node.js" */

/** @param {Node | null} node */
function* elementsAround(node) {
  for (; node; node = node.parent) if (node.kind === "element") yield node;
}

/**
 * @param {Node | null} node
 * @param {string} prefix
 */
export function uriOf(node, prefix) {
  const name = prefix ? `xmlns:${prefix}` : "xmlns";
  for (const element of elementsAround(node)) {
    if (element.uri && element.prefix === prefix) return element.uri;
    const declaration = element.attributes.find((other) => other.qualifiedName === name);
    if (declaration) return declaration.value;
  }
  return "";
}

/**
 * @param {Node} node
 * @param {string} uri
 */
function prefixOf(node, uri) {
  for (const element of elementsAround(node)) {
    const declared = element.attributes.filter((other) => other.prefix === "xmlns");
    const prefixes = declared.filter(({ value }) => value === uri).map(({ name }) => name);
    if (element.uri === uri && element.prefix) prefixes.unshift(element.prefix);
    const prefix = prefixes.find((candidate) => uri && uriOf(node, candidate) === uri);
    if (prefix) return prefix;
  }
  return undefined;
}

/**
 * @param {Node} element
 * @param {string} prefix
 * @param {string} uri
 */
function declare(element, prefix, uri) {
  element.setAttribute(XMLNS, prefix ? `xmlns:${prefix}` : "xmlns", uri);
}

/**
 * The name to write at a node. A namespace without a prefix gets one here, and keeps it.
 * @param {Namespace} space
 * @param {string} local
 * @param {Node | null} node
 */
export function qualify(space, local, node) {
  space.prefix ??= node ? choosePrefix(node, space.uri) : "";
  return space.prefix ? `${space.prefix}:${local}` : local;
}

/**
 * @param {Node} node
 * @param {string} uri
 */
function choosePrefix(node, uri) {
  const known = prefixOf(node, uri);
  if (known) return known;
  if (uriOf(node, "") === uri) return "";
  let number = 0;
  while (uriOf(node, `e4x_${number}`)) number++;
  const top = node.kind === "attribute" ? undefined : [...elementsAround(node)].at(-1);
  if (!top) throw new TypeError("only an XML element can declare a namespace");
  declare(top, `e4x_${number}`, uri);
  return `e4x_${number}`;
}

/**
 * @param {Node} element
 * @returns {[prefix: string, uri: string][]}
 */
function declaredBy(element) {
  const declared = element.attributes.filter(({ prefix }) => prefix === "xmlns");
  /** @type {[string, string][]} */
  const pairs = declared.map(({ name, value }) => [name, value]);
  const own = uriOf(element, "");
  if (!element.parent || own !== uriOf(element.parent, "")) pairs.unshift(["", own]);
  return pairs;
}

/** @param {Node} node */
function inScope(node) {
  const pairs = [...elementsAround(node)].flatMap(declaredBy);
  return new Map([["", ""], ...pairs.reverse()]);
}

/**
 * Rhino lists namespaces in the order of a Java HashMap of their prefixes.
 * @param {Iterable<[prefix: string, uri: string]>} pairs in the order they were put in
 */
function listed(pairs) {
  const all = [...pairs];
  let buckets = 16;
  while (all.length > buckets * 0.75) buckets *= 2;
  /** @param {string} prefix */
  const bucket = (prefix) => {
    const hash = prefix.split("").reduce((sum, c) => (Math.imul(sum, 31) + c.charCodeAt(0)) | 0, 0);
    return (hash ^ (hash >>> 16)) & (buckets - 1);
  };
  const sorted = all.toSorted(([a], [b]) => bucket(a) - bucket(b));
  const real = sorted.filter(([prefix, uri]) => prefix || uri);
  return real.map(([prefix, uri]) => new Namespace(prefix, uri));
}

/** @param {Node} node */
export function namespacesInScope(node) {
  const uris = inScope(node);
  const prefixes = [...elementsAround(node)].flatMap(declaredBy).map(([prefix]) => prefix);
  return listed([...new Set([...prefixes, ""])].map((prefix) => [prefix, uris.get(prefix) ?? ""]));
}

/** @param {Node} node */
export function namespacesDeclared(node) {
  return node.kind === "element" ? listed(declaredBy(node)) : [];
}

/**
 * @param {Node} node
 * @param {string} prefix
 */
export function namespaceAt(node, prefix) {
  const uri = prefix === "" && node.kind === "attribute" ? "" : inScope(node).get(prefix);
  return uri === undefined ? undefined : new Namespace(prefix, uri);
}

/**
 * @param {Node} node
 * @param {Namespace} space
 */
export function addNamespace(node, { prefix, uri }) {
  if (node.kind !== "element" || prefix === undefined || (!prefix && !uri)) return;
  if (node.prefix === prefix)
    throw unsupported(new TypeError("the XML element already uses this prefix"));
  declare(node, prefix, uri);
}

/**
 * Rhino removes nothing: it points the prefix at the default namespace.
 * @param {Node} node
 * @param {Namespace} space
 */
export function removeNamespace(node, { prefix, uri }) {
  if (node.kind !== "element") return;
  const users = [node, ...node.attributes];
  if (users.some((user) => user.prefix === prefix && user.uri === uri)) return;
  const defaultUri = uriOf(node, "");
  const known = defaultUri === uri ? "" : prefixOf(node, uri);
  if (known !== undefined && (prefix ?? known) === known) declare(node, known, defaultUri);
}
