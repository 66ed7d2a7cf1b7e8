// CX, EI, EIP, DLN and PLN, each under the system of its assigning authority.

import { append } from "../rules.js";
import { V2 } from "../tables/coding-systems.js";
import { IDENTIFIER_TYPES } from "../tables/identifiers.js";
import { conceptFrom, fixedConcept, wording } from "./codes.js";
import { CORE } from "./extensions.js";
import { between } from "./time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Identifier } from "../transaction.js" */
/** @import { Value } from "../v2/value.js" */

/** @typedef {(value: Value | undefined, conversion: Conversion) => Identifier | undefined} ToIdentifier */
/** @typedef {{ id: number, checkDigit: number, authority: number, type: number }} Places */

const CX = { id: 1, checkDigit: 2, authority: 4, type: 5 };
const NATIONAL_SYSTEMS = new Map([
  ["SS", "http://hl7.org/fhir/sid/us-ssn"],
  ["NPI", "http://hl7.org/fhir/sid/us-npi"],
]);
const identifierType = conceptFrom(IDENTIFIER_TYPES);

/** @param {string} code from table 0203 */
export function typed(code) {
  return fixedConcept(`${V2}0203`, code);
}

/**
 * The identifier within a CX, an XCN or an XON.
 * @param {Value} value
 * @param {Places} places
 * @param {string} kind
 * @param {Conversion} conversion
 * @returns {Identifier | undefined}
 */
export function identifierIn(value, places, kind, conversion) {
  const id = value.get(places.id);
  if (!id) return undefined;
  const authority = value.part(places.authority);
  const national = authority ? undefined : NATIONAL_SYSTEMS.get(value.peek(places.type) ?? "");
  /** @type {Identifier} */
  const identifier = {
    type: identifierType(value.part(places.type), conversion),
    system: national ?? conversion.systems.ofIdentifier(kind, authority),
    value: id,
  };
  if (authority && authority.parts.length > 1) nameAssigner(identifier, authority.peek(1));
  if (value.parts[places.checkDigit - 1]) addCheckDigit(identifier, value, places.checkDigit);
  return identifier;
}

/**
 * @param {Element} identifier
 * @param {string | undefined} display
 */
function nameAssigner(identifier, display) {
  if (display) identifier.assigner = { display };
}

/**
 * @param {Element} identifier
 * @param {Value} value
 * @param {number} place of the digit, which its scheme follows
 */
function addCheckDigit(identifier, value, place) {
  ["identifier-checkDigit", "namingsystem-checkDigit"].forEach((name, offset) => {
    const valueString = value.get(place + offset);
    append(identifier, "extension", valueString && { url: CORE + name, valueString });
  });
}

/**
 * CX.
 * @param {string} kind
 * @param {string} [type] from table 0203, which the field implies
 * @returns {ToIdentifier}
 */
export function extendedId(kind, type) {
  return (value, conversion) => {
    if (!value) return undefined;
    const identifier = identifierIn(value, CX, kindOf(kind, value.peek(CX.type)), conversion);
    if (!identifier) return undefined;
    if (type) identifier.type ??= typed(type);
    if (value.parts.length > 6) {
      identifier.period = between(value.part(7), value.part(8), conversion);
    }
    return identifier;
  };
}

/**
 * One authority may count its record numbers and its other numbers for patients apart.
 * @param {string} kind
 * @param {string | undefined} type
 */
function kindOf(kind, type) {
  return kind === "patient" && type && type !== "MR" ? `${kind}-${encodeURIComponent(type)}` : kind;
}

/**
 * EI.
 * @param {string} kind
 * @param {string} [type] from table 0203
 * @returns {ToIdentifier}
 */
export function entityId(kind, type) {
  return (value, conversion) => {
    const id = value?.get(1);
    if (!value || !id) return undefined;
    const system = conversion.systems.ofIdentifier(kind, value, 2);
    const identifier = { type: type && typed(type), system, value: id };
    if (value.parts[2]) nameAssigner(identifier, value.peek(2));
    return identifier;
  };
}

export const placerNumber = entityId("placer", "PLAC");
export const fillerNumber = entityId("filler", "FILL");

/**
 * EIP: the placer's number and the filler's.
 * @param {ToIdentifier} placer
 * @param {ToIdentifier} filler
 * @returns {(value: Value | undefined, conversion: Conversion) => Identifier[] | undefined}
 */
export function pair(placer, filler) {
  return (value, conversion) => {
    const both = [placer(value?.part(1), conversion), filler(value?.part(2), conversion)];
    const present = both.filter((identifier) => identifier !== undefined);
    return present.length > 0 ? present : undefined;
  };
}

/**
 * An identifier whose first component is all that there is of it.
 * @param {string} kind
 * @returns {ToIdentifier}
 */
export function plainId(kind) {
  return (value, conversion) => {
    const id = value?.get(1);
    return id ? { system: conversion.systems.ofIdentifier(kind), value: id } : undefined;
  };
}

/** @param {Value} value */
export function socialSecurityNumber(value) {
  const id = value.get();
  return id && { type: typed("SS"), system: NATIONAL_SYSTEMS.get("SS"), value: id };
}

/**
 * DLN.
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function driversLicense(value, conversion) {
  const id = value.get(1);
  if (!id) return undefined;
  const system = conversion.systems.ofIdentifier("drivers-license", value.part(2));
  const period = between(undefined, value.part(3), conversion);
  return { type: typed("DL"), system, value: id, period };
}

/**
 * PLN.
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function license(value, conversion) {
  const id = value.get(1);
  if (!id) return undefined;
  const type = identifierType(value.part(2), conversion);
  const identifier = { type, value: id, period: between(undefined, value.part(4), conversion) };
  nameAssigner(identifier, wording(value.part(3)));
  return identifier;
}
