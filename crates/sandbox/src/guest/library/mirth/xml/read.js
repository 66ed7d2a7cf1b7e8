// Turns text into a node as `new XML(text)` does in Mirth, under the settings of `XML`.

import { defaults } from "./names.js";
import { textNode } from "./node.js";
import { parseContent, trimmed } from "./parse.js";

/** @import { Node } from "./node.js" */

export const MIRTH_SETTINGS = Object.freeze({
  ignoreComments: true,
  ignoreProcessingInstructions: true,
  ignoreWhitespace: true,
  prettyIndent: 2,
  prettyPrinting: false,
});

/** @type {Record<string, unknown>} */
export const settings = { ...MIRTH_SETTINGS };

/** Mirth looks at so many characters for a declaration, and fails if there are fewer. */
const SHORTEST = "<?xml".length;

/**
 * Of several nodes, Mirth keeps the last element.
 * @param {string} text
 */
export function nodeFromMarkup(text) {
  let markup = trimmed(text);
  if (markup.length < SHORTEST)
    throw new TypeError("Mirth cannot read XML of under five characters");
  const end = markup.startsWith("<?xml") ? markup.indexOf("?>") : -1;
  if (end > 0) markup = trimmed(markup.slice(end + 2));
  const content = parseContent(markup, defaults.namespace.uri);
  dropIgnored(content);
  const nodes = content.children;
  const node = nodes.findLast(({ kind }) => kind === "element") ?? nodes[0] ?? textNode("");
  node.parent = null;
  return node;
}

/** @param {string} text which is markup if it has a `<` anywhere */
export function nodeFromText(text) {
  return text.includes("<") ? nodeFromMarkup(text) : textNode(text);
}

/**
 * Comments stay, whatever the settings say, and so does white space that is all of an element's text.
 * @param {Node} node
 */
function dropIgnored(node) {
  let children = node.children;
  if (children.length === 0 || (children.length === 1 && children[0].kind === "text")) return;
  if (settings.ignoreComments || settings.ignoreProcessingInstructions) {
    children = children.filter(({ kind }) => kind !== "processing-instruction");
  }
  if (settings.ignoreWhitespace && !children.every(({ isText }) => isText)) {
    children = children.filter((child) => !child.isText || trimmed(child.value) !== "");
  }
  node.made = children;
  children.forEach(dropIgnored);
}
