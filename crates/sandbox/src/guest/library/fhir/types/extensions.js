// Extensions, which hold what R4 has no element for.

import { Extended, within } from "../rules.js";

/** @import { Convert } from "../rules.js" */

/** Where FHIR's own extensions are defined. */
export const CORE = "http://hl7.org/fhir/StructureDefinition/";
/** An element of R5, which R4 can carry as an extension. */
export const R5 = "http://hl7.org/fhir/5.0/StructureDefinition/extension-";

/**
 * @param {string} url
 * @param {string} key such as `valueString`
 * @param {Convert} convert
 */
export function extension(url, key, convert) {
  /** @param {unknown} result */
  const wrap = (result) => ({ url, [key]: result });
  const wrapped = within(convert, (result) =>
    Array.isArray(result) && key !== "extension" ? result.map(wrap) : wrap(result),
  );
  wrapped.extension = url.slice(url.lastIndexOf("/") + 1);
  return wrapped;
}

/**
 * An extension whose value is one level down, under the name `inner`.
 * @param {string} url
 * @param {string} inner
 * @param {Convert} convert gives a CodeableConcept
 */
export function nestedExtension(url, inner, convert) {
  const inList = within(convert, (valueCodeableConcept) => [{ url: inner, valueCodeableConcept }]);
  return extension(url, "extension", inList);
}

/** Stands in for an element that FHIR requires, and that the message does not give. */
export function absent() {
  return { extension: [{ url: `${CORE}data-absent-reason`, valueCode: "unknown" }] };
}

/** The same for a primitive. */
export function absentPrimitive() {
  return new Extended(undefined, absent().extension);
}
