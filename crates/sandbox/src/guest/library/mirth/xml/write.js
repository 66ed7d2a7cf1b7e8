// Writes nodes as `toXMLString` does in Mirth, which leaves that to Java's XSLT serializer.

import { unsupported } from "../unsupported.js";
import { XMLNS } from "./node.js";

/** @import { Node } from "./node.js" */

/** @type {Record<string, string>} */
const ENTITIES = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;" };
/** Most texts are so, and finding that out is quicker than replacing nothing. */
const PLAIN = /^[ -%'-;=?-~]{0,200}$/;
const IN_TEXT = /[<>&\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u{10000}-\u{10ffff}]/gu;
const IN_ATTRIBUTE = /[<>&"\0-\x1f\ud800-\udfff\u{10000}-\u{10ffff}]/gu;

/** @type {Record<string, string>} The prefixes that need no declaration. */
const OUTERMOST = Object.assign(Object.create(null), { "": "" });

/** @param {string} character */
function reference(character) {
  if (!character.isWellFormed())
    throw unsupported(new TypeError("the XML has half of a surrogate pair"));
  return ENTITIES[character] ?? `&#${character.codePointAt(0)};`;
}

/** @param {string} text */
export function escapeText(text) {
  return PLAIN.test(text) ? text : text.replace(IN_TEXT, reference);
}

/** @param {string} text */
export function escapeAttribute(text) {
  return text.replace(IN_ATTRIBUTE, reference);
}

/** The attributes of one start tag, with the declarations that it needs. */
class Tag {
  /** @type {Map<string, string>} */
  attributes = new Map();

  /** @param {Record<string, string>} outer the prefixes that are declared around it */
  constructor(outer) {
    this.outer = outer;
    this.scope = outer;
  }

  /**
   * @param {string} prefix
   * @param {string} uri
   */
  declare(prefix, uri) {
    if (prefix.startsWith("xml") || this.scope[prefix] === uri) return;
    if (this.scope === this.outer) this.scope = Object.create(this.outer);
    this.scope[prefix] = uri;
    if (!prefix || uri) this.attributes.set(prefix ? `xmlns:${prefix}` : "xmlns", uri);
  }

  /** @param {Node} element */
  fill(element) {
    for (const [prefix, uri] of declarationsOf(element)) this.declare(prefix, uri);
    let inSpaces = 0;
    for (const { uri, prefix, name, qualifiedName, value } of ordinaryAttributesOf(element)) {
      const written = uri ? prefix || `ns${inSpaces}` : "";
      if (uri) this.declare(written, uri);
      if (uri) inSpaces++;
      this.attributes.set(uri ? `${written}:${name}` : qualifiedName, value);
    }
    this.declare(element.prefix, element.uri);
  }

  /** @param {Node} element */
  lacksDeclaration(element) {
    const prefixes = [element, ...element.attributes].map(({ prefix }) => prefix);
    return prefixes.some((prefix) => prefix && !prefix.startsWith("xml") && !this.scope[prefix]);
  }
}

/** @param {Node} element */
function declarationsOf(element) {
  const declarations = element.attributes.filter(({ uri }) => uri === XMLNS);
  return declarations.map(({ prefix, name, value }) => [prefix && name, value]);
}

/** @param {Node} element */
function ordinaryAttributesOf(element) {
  return element.attributes.filter(({ uri }) => uri !== XMLNS);
}

/**
 * The root's own namespace is declared first, if Java has met it by the first ordinary attribute.
 * @param {Node} root
 */
function earlyUriOf(root) {
  const [first] = ordinaryAttributesOf(root);
  const met = declarationsOf(root);
  if (!first) met.push([root.prefix, root.uri]);
  else if (first.uri && first.prefix) met.push([first.prefix, first.uri]);
  return met.find(([prefix]) => prefix === root.prefix)?.[1];
}

class Writer {
  text = "";
  isComplete = true;

  /**
   * @param {Node} node
   * @param {Record<string, string>} scope
   */
  node(node, scope) {
    if (node.kind === "element") return this.element(node, scope, false);
    const { kind, value } = node;
    if (kind === "text") this.text += escapeText(value);
    else if (kind === "cdata") this.text += value && `<![CDATA[${value}]]>`;
    else if (kind === "comment") this.text += `<!--${value}-->`;
    else if (kind !== "attribute") this.text += `<?${node.name}${value && " "}${value}?>`;
  }

  /**
   * @param {Node} element
   * @param {Record<string, string>} scope
   * @param {boolean} isRoot
   */
  element(element, scope, isRoot) {
    const name = element.qualifiedName;
    this.text += `<${name}`;
    if (element.attributes.length > 0 || scope[element.prefix] !== element.uri) {
      scope = this.attributes(element, scope, isRoot);
    }
    const children = element.children;
    if (children.length === 0 || (isEmptyText(children[0]) && children.every(isEmptyText))) {
      this.text += "/>";
      return;
    }
    this.text += ">";
    for (let i = 0; i < children.length; i++) this.node(children[i], scope);
    this.text += `</${name}>`;
  }

  /**
   * @param {Node} element
   * @param {Record<string, string>} scope
   * @param {boolean} isRoot
   */
  attributes(element, scope, isRoot) {
    const tag = new Tag(scope);
    const early = isRoot && earlyUriOf(element);
    if (early) tag.declare(element.prefix, early);
    tag.fill(element);
    if (tag.lacksDeclaration(element)) this.isComplete = false;
    for (const [name, value] of tag.attributes) this.text += ` ${name}="${escapeAttribute(value)}"`;
    return tag.scope;
  }
}

/** @param {Node} node */
function isEmptyText(node) {
  return node.value === "" && node.isText;
}

/**
 * Mirth gives no text for an attribute, nor where a prefix is not declared.
 * @param {Node} node
 */
export function toXmlText(node) {
  if (node.kind === "text") return escapeText(node.value).replaceAll("&#13;", "\r");
  const writer = new Writer();
  if (node.kind !== "element") writer.node(node, OUTERMOST);
  else if (node.name.toLowerCase() !== "html" || earlyUriOf(node))
    writer.element(node, OUTERMOST, true);
  else
    throw unsupported(
      new Error("Mirth writes XML whose root is <html> as HTML, and Pathways cannot"),
    );
  return writer.isComplete ? writer.text : "";
}

/**
 * Nodes as Java writes a whole document, where the root is an element like any other.
 * @param {Node[]} nodes
 */
export function toDocumentText(nodes) {
  const writer = new Writer();
  for (const node of nodes) writer.node(node, OUTERMOST);
  return writer.text;
}
