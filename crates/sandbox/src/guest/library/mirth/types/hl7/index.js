// Mirth's HL7 v2 serializer, without its strict parser.

import { unsupported } from "../../unsupported.js";
import { documentText, unescaped } from "../text.js";
import { isHeader } from "./parts.js";
import { readHl7 } from "./read.js";
import { writeAny } from "./write-any.js";
import { writeUsual } from "./write.js";

/** @import { Serializer, Settings } from "../text.js" */

const SHARED = { useStrictParser: false, useStrictValidation: false, segmentDelimiter: "\\r" };

export const HL7_DEFAULTS = {
  serialization: {
    handleRepetitions: true,
    handleSubcomponents: true,
    ...SHARED,
    stripNamespaces: false,
    convertLineBreaks: true,
  },
  deserialization: SHARED,
};

/**
 * @param {string} text
 * @param {string} delimiter
 */
function withLineBreaks(text, delimiter) {
  const returns = text.includes("\n") ? text.replaceAll("\r\n", "\r").replaceAll("\n", "\r") : text;
  return delimiter === "\r" ? returns : returns.split("\r").join(delimiter);
}

/** @param {Settings} settings */
function refuseStrict({ useStrictParser }) {
  if (useStrictParser)
    throw unsupported(new Error("Pathways does not have Mirth's strict HL7 parser"));
}

/**
 * @param {Settings} reading
 * @param {Settings} writing
 * @returns {Serializer}
 */
export function hl7Serializer(reading, writing) {
  const [inbound, outbound] = [
    unescaped(reading.segmentDelimiter),
    unescaped(writing.segmentDelimiter),
  ];
  const converted = (/** @type {string} */ text) =>
    reading.convertLineBreaks ? withLineBreaks(text, inbound) : text;
  const toTree = (/** @type {string} */ text) => {
    refuseStrict(reading);
    return readHl7(converted(text), inbound, reading);
  };
  return {
    toTree,
    toXml: (text) => documentText(toTree(text)),
    fromTree: (root) => (writing.useStrictParser ? undefined : writeUsual(root, outbound)),
    fromXml(xml) {
      refuseStrict(writing);
      return writeAny(xml, outbound);
    },
    passThrough(text, { segmentDelimiter }) {
      const delimiter = unescaped(segmentDelimiter);
      const isLineBreak = ["\r", "\n", "\r\n"].includes(inbound);
      if (reading.convertLineBreaks && isLineBreak) return withLineBreaks(text, delimiter);
      return inbound ? converted(text).split(inbound).join(delimiter) : converted(text);
    },
    metadata: (text) =>
      metadataOf(converted(text.replace(/^[\0- ]+/, "")).split(inbound, 1)[0] ?? "", reading),
  };
}

/**
 * @param {string} header
 * @param {Settings} settings
 */
function metadataOf(header, { handleRepetitions, handleSubcomponents }) {
  if (!isHeader(header.slice(0, 3)) || header.length < 4) return {};
  const [characters, , facility, , , , , type, , , version] = header.slice(4).split(header[3]);
  /** @type {(text: string, separator: string | false) => string} */
  const before = (text, separator) => (separator ? text.split(separator)[0] : text);
  const components = (/** @type {string} */ field) => {
    const first = before(field, handleRepetitions && characters[1]);
    const all = characters ? first.split(characters[0]) : [first];
    return all.map((component) => before(component, handleSubcomponents && characters[3]));
  };

  /** @type {Record<string, string>} */
  const metadata = {};
  if (facility !== undefined) metadata.mirth_source = components(facility)[0];
  if (type !== undefined) {
    const [code, event] = components(type);
    metadata.mirth_type = event ? `${code}-${event}` : code;
  }
  if (version !== undefined && header.startsWith("MSH"))
    metadata.mirth_version = components(version)[0];
  return metadata;
}
