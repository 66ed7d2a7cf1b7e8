// XML, XMLList, Namespace and QName as scripts call them, with or without `new`.

import * as names from "./names.js";
import { isName, textNode } from "./node.js";
import { LIST_PROTOTYPE, XML_PROTOTYPE, valueOf, wrap } from "./objects.js";
import { trimmed } from "./parse.js";
import { MIRTH_SETTINGS, nodeFromMarkup, settings } from "./read.js";
import { List, Single } from "./values.js";

/** @param {unknown} [given] Text is markup only if its very first character is `<`. */
export function XML(given) {
  const value = valueOf(given);
  if (!value) {
    const text = String(given ?? "");
    return wrap(new Single(text[0] === "<" ? nodeFromMarkup(text) : textNode(text)));
  }
  const only = value.only;
  if (!only) throw new TypeError("only a list of one node can become XML");
  return wrap(new.target ? new Single(only.node.copy()) : only);
}

const RHINO_SETTINGS = { ...MIRTH_SETTINGS, prettyPrinting: true };

XML.prototype = XML_PROTOTYPE;
XML.settings = () => ({ ...settings });
XML.defaultSettings = () => ({ ...RHINO_SETTINGS });
XML.setSettings = (/** @type {Record<string, unknown> | undefined} */ given) => {
  for (const [name, value] of Object.entries(given ?? RHINO_SETTINGS)) {
    if (typeof value === typeof settings[name]) settings[name] = value;
  }
};
for (const name of Object.keys(settings)) {
  Object.defineProperty(XML, name, {
    get: () => settings[name],
    set: (value) => (settings[name] = value),
  });
}

/** @param {unknown} [given] */
export function XMLList(given) {
  const value = valueOf(given);
  if (value instanceof List && !new.target) return given;
  if (value || given === undefined || given === null) return wrap(new List(value?.nodes ?? []));
  const text = trimmed(String(given));
  const content = text.startsWith("<>") && text.endsWith("</>") ? text.slice(2, -3) : text;
  const nodes = nodeFromMarkup(`<fragment>${content}</fragment>`).children;
  for (const node of nodes) node.parent = null;
  return wrap(new List(nodes));
}

XMLList.prototype = LIST_PROTOTYPE;

/** @param {unknown[]} given a URI, or a prefix and a URI */
export function Namespace(...given) {
  if (given.length < 2) return names.Namespace.from(given.length === 0 ? "" : given[0]);
  const { uri } = names.Namespace.from(given[1]);
  const prefix = given[0] === undefined ? undefined : String(given[0]);
  if (uri === "" && prefix) throw new TypeError("a prefix needs a namespace that is not empty");
  return new names.Namespace(prefix === undefined || isName(prefix) ? prefix : "", uri);
}

Namespace.prototype = names.Namespace.prototype;

/** @param {unknown[]} given a name, or a namespace and a name */
export function QName(...given) {
  return given.length < 2
    ? names.QName.from(undefined, given[0])
    : names.QName.from(given[0], given[1]);
}

QName.prototype = names.QName.prototype;

/** @param {unknown} name */
export function isXMLName(name) {
  return isName(String(name));
}

/** Puts back what a script may have changed, for the start of the next one. */
export function resetXml() {
  names.defaults.namespace = names.NO_NAMESPACE;
  Object.assign(settings, MIRTH_SETTINGS);
}
