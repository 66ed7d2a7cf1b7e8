// Mirth's data types by name, each with its default settings and its serializer.

import { unsupported } from "../unsupported.js";
import { trimmed } from "../xml/parse.js";
import { DELIMITED_DEFAULTS, delimitedSerializer } from "./delimited.js";
import { EDI_DEFAULTS, ediSerializer } from "./edi.js";
import { HL7_DEFAULTS, hl7Serializer } from "./hl7/index.js";

/** @import { Serializer, Settings } from "./text.js" */
/** @typedef {{ serialization?: Settings, deserialization?: Settings }} Directions */
/** @typedef {Directions & { serializer?: (reading: Settings, writing: Settings) => Serializer }} Type */

/**
 * Mirth strips declarations by a pattern, wherever it fits, and leaves the prefixes.
 * @param {Settings} reading
 * @returns {Serializer}
 */
function xmlSerializer({ stripNamespaces }) {
  const stripped = (/** @type {string} */ text) =>
    stripNamespaces ? text.replace(/xmlns[^=]*="[^"]*"/g, "") : text;
  return { toXml: (text) => trimmed(stripped(text)), fromXml: (xml) => xml, passThrough: stripped };
}

/** @returns {Serializer} */
function lackingSerializer() {
  const refuse = () => {
    throw unsupported(new Error("Pathways cannot parse or write NCPDP and DICOM"));
  };
  return { toXml: refuse, fromXml: refuse };
}

const XML_TYPE = { serialization: { stripNamespaces: false }, serializer: xmlSerializer };

/** @type {Map<string, Type>} */
export const TYPES = new Map(
  Object.entries({
    HL7V2: { ...HL7_DEFAULTS, serializer: hl7Serializer },
    XML: XML_TYPE,
    HL7V3: XML_TYPE,
    DELIMITED: { ...DELIMITED_DEFAULTS, serializer: delimitedSerializer },
    "EDI/X12": { ...EDI_DEFAULTS, serializer: ediSerializer },
    NCPDP: { serializer: lackingSerializer },
    DICOM: { serializer: lackingSerializer },
    JSON: {},
    RAW: {},
  }),
);

/**
 * @param {Type} type
 * @param {Directions} given the settings that are not the defaults
 */
export function configured(type, given) {
  const reading = { ...type.serialization, ...given.serialization };
  const writing = { ...type.deserialization, ...given.deserialization };
  return { writing, serializer: type.serializer?.(reading, writing) };
}
