// Mirth's serializer for EDI and X12.

import { unsupported } from "../unsupported.js";
import { Node, elementNode } from "../xml/node.js";
import { trimmed } from "../xml/parse.js";
import {
  documentText,
  gap,
  numberOf,
  parseCompacted,
  partsOf,
  splitAtAny,
  unescaped,
} from "./text.js";

/** @import { Serializer, Settings } from "./text.js" */

const DELIMITERS = { segmentDelimiter: "~", elementDelimiter: "*", subelementDelimiter: ":" };

/** @typedef {typeof DELIMITERS} Delimiters */

export const EDI_DEFAULTS = { serialization: { ...DELIMITERS, inferX12Delimiters: true } };

/** The places of the delimiters in an ISA segment, whose length is fixed. */
const [ELEMENT_AT, SUBELEMENT_AT, SEGMENT_AT] = [3, 104, 105];

/**
 * @param {string} text
 * @param {Settings} settings
 * @returns {Delimiters}
 */
function delimitersOf(text, settings) {
  const isInferred =
    settings.inferX12Delimiters && text.startsWith("ISA") && text.length > SEGMENT_AT;
  const lineEnd = text[SEGMENT_AT + 1] === "\n" ? "\n" : "";
  return {
    segmentDelimiter: isInferred
      ? text[SEGMENT_AT] + lineEnd
      : unescaped(settings.segmentDelimiter),
    elementDelimiter: isInferred ? text[ELEMENT_AT] : unescaped(settings.elementDelimiter),
    subelementDelimiter: isInferred ? text[SUBELEMENT_AT] : unescaped(settings.subelementDelimiter),
  };
}

/**
 * @param {string} text
 * @param {Delimiters} delimiters
 */
function read(text, delimiters) {
  const { segmentDelimiter, elementDelimiter, subelementDelimiter } = delimiters;
  if (elementDelimiter.length !== 1 || subelementDelimiter.length !== 1) {
    throw unsupported(new Error("the delimiters of EDI elements must be one character each"));
  }
  const message = trimmed(text.replace(/\r\n?/g, "\n"));
  const lines = splitAtAny(message, segmentDelimiter).filter((line) => line !== "");
  if (message.length < 3 || lines.length === 0)
    throw new Error("the message is too short to be EDI");
  const segments = lines.map((line) =>
    readSegment(line.split(elementDelimiter), subelementDelimiter),
  );
  const root = elementNode("", segments[0].name === "ISA" ? "X12Transaction" : "EDIMessage");
  root.attributes = Object.entries(delimiters).map(
    ([name, value]) => new Node("attribute", name, value),
  );
  for (const segment of segments) root.add(segment);
  return root;
}

/**
 * @param {string[]} texts
 * @param {string} delimiter between subelements
 */
function readSegment([name, ...texts], delimiter) {
  const segment = elementNode("", trimmed(name));
  texts.forEach((text, index) => {
    const element = segment.add(
      elementNode("", `${segment.name}.${String(index + 1).padStart(2, "0")}`),
    );
    const parts = text === "" ? [] : text.split(delimiter);
    parts.forEach((part, place) =>
      element.add(elementNode("", `${element.name}.${place + 1}`, part)),
    );
  });
  return segment;
}

/** Mirth counts tags to know its depth, and stops counting in a subelement. */
class Writer {
  text = "";
  depth = 0;
  /** By depth, the number of the last sibling. */
  numbers = [0, 0, 0, 0];
  hasSubelement = false;

  /** @param {Node} root */
  constructor(root) {
    this.delimiters = Object.entries(DELIMITERS).map(([name, usual]) => {
      return root.attributes.find(({ qualifiedName }) => qualifiedName === name)?.value ?? usual;
    });
  }

  /** @param {Node} element */
  content(element) {
    for (const child of element.children) {
      if (child.isText) this.text += child.value;
      if (child.kind !== "element") continue;
      if (this.depth < 3) this.start(child.name);
      this.content(child);
    }
    if (this.depth === 1) this.text += this.delimiters[0];
    if (this.depth > 0) this.depth--;
  }

  /** @param {string} name */
  start(name) {
    const [depth, parts] = [this.depth++, partsOf(name)];
    const delimiter = this.delimiters[depth];
    if (depth > 0 && parts.length === depth + 1) {
      this.text += gap(delimiter, this.numbers[depth], numberOf(parts[depth]));
      this.numbers[depth] = numberOf(parts[depth]);
    }
    if (depth === 0) this.text += name;
    else if (depth === 1 || this.hasSubelement) this.text += delimiter;
    this.hasSubelement = depth === 2;
    this.numbers[depth + 1] = 0;
  }
}

/**
 * @param {string} text
 * @param {Delimiters} delimiters
 */
function metadataOf(text, { segmentDelimiter, elementDelimiter, subelementDelimiter }) {
  /** @type {Record<string, string | undefined>} */
  const found = {};
  for (const line of splitAtAny(text, segmentDelimiter)) {
    const elements = splitAtAny(line, elementDelimiter).map(
      (element) => splitAtAny(element, subelementDelimiter)[0],
    );
    if (line.startsWith("ISA")) found.mirth_source ??= elements[6];
    if (line.startsWith("ST")) found.mirth_type ??= elements[1];
    if (!line.startsWith("GS")) continue;
    found.mirth_source ??= elements[2];
    found.mirth_version ??= elements[8];
  }
  return Object.fromEntries(
    Object.entries(found).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])),
  );
}

/**
 * @param {Settings} reading
 * @returns {Serializer}
 */
export function ediSerializer(reading) {
  return {
    toXml: (text) => documentText(read(text, delimitersOf(text, reading))),
    fromXml(xml) {
      const root = parseCompacted(xml);
      const writer = new Writer(root);
      writer.content(root);
      return writer.text;
    },
    metadata: (text) => metadataOf(text, delimitersOf(text, reading)),
  };
}
