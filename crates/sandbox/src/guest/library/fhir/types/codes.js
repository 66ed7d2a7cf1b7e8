// CE, CWE, CNE, CF, ID and IS. A code that no table lists is kept as it came.

import { Extended } from "../rules.js";
import { universalUri } from "../systems.js";
import { CORE } from "./extensions.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Convert, Element } from "../rules.js" */
/** @import { CodeTable, ConceptTable } from "../tables/table.js" */
/** @import { Value } from "../v2/value.js" */

/** A CWE holds three codes. These are the places of each one's code, version and system's OID. */
const FIRST = { code: 1, version: 7, oid: 14 };
const OTHERS = [
  { code: 4, version: 8, oid: 17 },
  { code: 10, version: 13, oid: 20 },
];

/**
 * @param {string} system
 * @param {string} code
 */
export function fixedConcept(system, code) {
  return { coding: [{ system, code }] };
}

/**
 * FHIR's codes have only single spaces.
 * @param {string | undefined} code
 */
export function tidyCode(code) {
  const hasSpace = code && (code.includes(" ") || code.includes("\n") || code.includes("\t"));
  return hasSpace ? code.replace(/\s+/g, " ") : code;
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 * @returns {Element | undefined}
 */
export function coding(value, conversion, places = FIRST) {
  const code = tidyCode(value.get(places.code));
  if (!code) return undefined;
  if (value.parts.length === 1) return { system: undefined, code };

  const name = value.get(places.code + 2);
  const system = name && conversion.systems.ofCode(name);
  /** @type {Element} */
  const result = { system, code, display: value.get(places.code + 1) };
  if (value.parts.length < places.version) return result;
  result.version = value.get(places.version);
  if (!system && universalUri(value.peek(places.oid) ?? "")) {
    result.system = `urn:oid:${value.get(places.oid)}`;
  }
  return result;
}

/**
 * @param {Value | undefined} value
 * @param {Conversion} conversion
 * @returns {Element | undefined}
 */
export function concept(value, conversion) {
  if (!value) return undefined;
  const first = coding(value, conversion);
  if (first && value.parts.length <= 3) return { coding: [first] };

  const codings = first ? [first] : [];
  for (const places of OTHERS) {
    const other = coding(value, conversion, places);
    if (other) codings.push(other);
  }
  const text = value.get(9) ?? (first ? undefined : (value.get(2) ?? value.get(5)));
  if (codings.length > 0) return { coding: codings, text };
  return text ? { text } : undefined;
}

/**
 * What the table has for a value's code, unless the value says that its code is from elsewhere.
 * @template T
 * @param {Value} value
 * @param {{ name: string, codes: Map<string, T> }} table
 */
export function lookUp(value, table) {
  const system = value.parts.length > 2 ? value.peek(3) : undefined;
  return system && system !== table.name ? undefined : table.codes.get(value.peek() ?? "");
}

/**
 * A CodeableConcept, with the code that the table gives before the one that was sent.
 * @param {ConceptTable} table
 * @returns {(value: Value | undefined, conversion: Conversion) => Element | undefined}
 */
export function conceptFrom(table) {
  return (value, conversion) => {
    const result = concept(value, conversion);
    const target = value && result && lookUp(value, table);
    if (!target) return result;

    const sent = result.coding[0];
    const { system, code = sent.code } = target;
    if (code === sent.code) {
      sent.system = system;
    } else {
      sent.system = table.system;
      result.coding.unshift({ system, code });
    }
    return result;
  };
}

/**
 * @param {ConceptTable} table
 * @returns {Convert}
 */
export function codingFrom(table) {
  return (value, conversion) => {
    const sent = coding(value, conversion);
    const target = sent && lookUp(value, table);
    if (!target) return sent;
    return { system: target.system, code: target.code ?? sent.code, display: sent.display };
  };
}

/**
 * For an element that takes only FHIR's own codes. Any other is kept beside it, in an extension.
 * @param {CodeTable} table
 * @param {string} [otherwise] the code by which FHIR says that it is not known
 * @returns {(value: Value | undefined, conversion: Conversion) => string | Extended | undefined}
 */
export function codeFrom(table, otherwise) {
  return (value, conversion) => {
    if (!value) return undefined;
    const code = lookUp(value, table);
    if (!code) return keptAsSent(value, conversion, otherwise);
    value.get();
    return code;
  };
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 * @param {string} [code] what the element itself holds
 */
export function keptAsSent(value, conversion, code) {
  const valueCodeableConcept = concept(value, conversion);
  if (!valueCodeableConcept) return undefined;
  return new Extended(code, [{ url: `${CORE}alternate-codes`, valueCodeableConcept }]);
}

/**
 * For an element that is better left empty if the table lacks the code.
 * @param {CodeTable} table
 * @returns {(value: Value | undefined) => string | undefined}
 */
export function onlyFrom(table) {
  return (value) => {
    const code = value && lookUp(value, table);
    if (code) value.get();
    return code;
  };
}

/**
 * What a coded value says in words, or else its code.
 * @param {Value | undefined} value
 */
export function wording(value) {
  return value && (value.get(9) ?? value.get(2) ?? value.get(1));
}
