// References to people, organizations and devices: XCN, CNN, NDL, XON, HD and EI.
//
// A message only mentions them, so each is made if the server lacks it, and is never replaced.

import { append } from "../rules.js";
import { universalUri } from "../systems.js";
import { V2 } from "../tables/coding-systems.js";
import { fixedConcept } from "./codes.js";
import { entityId, identifierIn } from "./identifiers.js";
import { locationInNdl } from "./locations.js";
import { CNN, XCN, nameAsText, nameIn } from "./names.js";
import { listOf } from "./primitives.js";
import { between } from "./time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Value } from "../v2/value.js" */

/** @typedef {(value: Value | undefined, conversion: Conversion) => Element | undefined} ToReference */

const XCN_ID = { id: 1, checkDigit: 11, authority: 9, type: 13 };
const XON_ID = { id: 10, checkDigit: 4, authority: 6, type: 7 };
const OLD_XON_ID = { ...XON_ID, id: 3 };
const deviceId = entityId("device");

/**
 * Results name the same laboratory again and again, so each text is converted once.
 * @param {string} type
 * @param {(value: Value, conversion: Conversion) => Element | undefined} convert
 * @returns {ToReference}
 */
function once(type, convert) {
  return (value, conversion) => {
    if (!value) return undefined;
    const key = type + value.raw;
    const known = conversion.parties.get(key);
    if (known) {
      value.readAs(known.value);
      return { ...known.reference };
    }
    const reference = convert(value, conversion);
    if (reference) conversion.parties.set(key, { value, reference });
    return reference && { ...reference };
  };
}

/**
 * Adds a party that is found by its first identifier, or else by its name among the sender's.
 * @param {Element} resource
 * @param {Conversion} conversion
 */
export function mention(resource, { transaction, systems }) {
  const identifier = resource.identifier?.[0];
  if (identifier) return { reference: transaction.add(resource, identifier, false) };
  return {
    reference: transaction.addNamed(resource, `${systems.sender}\n${resource.name}`, false),
  };
}

/**
 * The resource behind a reference, if it is in the bundle.
 * @param {Element | undefined} reference
 * @param {Conversion} conversion
 */
export function resolve(reference, conversion) {
  return conversion.transaction.entries.get(reference?.reference)?.resource;
}

/**
 * Two people can have one name, so a name without an identifier makes no Practitioner.
 * @param {Value} value
 */
function namedOnly(value) {
  const display = nameAsText(value, XCN.family);
  return display ? { display } : undefined;
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function personId(value, conversion) {
  return identifierIn(value, XCN_ID, "practitioner", conversion);
}

/** XCN. */
export const practitioner = once("XCN", (value, conversion) => {
  const identifier = personId(value, conversion);
  if (!identifier) return namedOnly(value);
  const name = listOf(nameIn(value, XCN, conversion));
  return mention({ resourceType: "Practitioner", identifier: [identifier], name }, conversion);
});

/** CNN. */
const shortPractitioner = once("CNN", (value, conversion) => {
  const id = value.get(1);
  if (!id) return namedOnly(value);
  const system = conversion.systems.ofIdentifier("practitioner", value, 9);
  const name = listOf(nameIn(value, CNN, conversion));
  const identifier = [{ system, value: id }];
  return mention({ resourceType: "Practitioner", identifier, name }, conversion);
});

/**
 * Adds a PractitionerRole, which all that it says tells from others.
 * @param {Element} role
 * @param {Conversion} conversion
 */
export function mentionRole(role, { transaction, systems }) {
  const name = `${systems.sender}\n${JSON.stringify(role)}`;
  return { reference: transaction.addNamed(role, name, false) };
}

/**
 * NDL: a practitioner, who may have a time and a place.
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function practitionerAtWork(value, conversion) {
  const who = shortPractitioner(value.part(1), conversion);
  if (!who || value.parts.length === 1) return who;
  const period = between(value.part(2), value.part(3), conversion);
  const location = listOf(locationInNdl(value, conversion));
  if (!period && !location) return who;
  const role = { resourceType: "PractitionerRole", practitioner: who, period, location };
  return mentionRole(role, conversion);
}

/**
 * @param {Element | undefined} identifier
 * @param {string | undefined} name
 * @param {Conversion} conversion
 */
function organizationWith(identifier, name, conversion) {
  if (!identifier && !name) return undefined;
  const resource = { resourceType: "Organization", identifier: listOf(identifier), name };
  return { reference: mention(resource, conversion).reference, display: name };
}

/** XON. */
export const organization = once("XON", (value, conversion) => {
  const places = value.peek(XON_ID.id) ? XON_ID : OLD_XON_ID;
  const identifier = identifierIn(value, places, "organization", conversion);
  return organizationWith(identifier, value.get(1), conversion);
});

/** An organization that is given as a code, such as a vaccine's manufacturer. */
export const codedOrganization = once("CWE", (value, conversion) => {
  const { systems } = conversion;
  const id = value.get(1);
  const name = id && value.get(3);
  const system = name ? systems.ofCode(name) : systems.ofIdentifier("organization");
  const identifier = id ? { system, value: id } : undefined;
  return organizationWith(identifier, value.get(2) ?? value.get(9), conversion);
});

/**
 * The universal id of an HD.
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function universalId(value, conversion) {
  const id = value.get(2);
  if (!id) return undefined;
  const type = value.get(3);
  const uri = universalUri(id, type);
  // A server would take a `urn:uuid:` for a reference to an entry of the bundle.
  if (uri && !uri.startsWith("urn:uuid:")) return { system: "urn:ietf:rfc:3986", value: uri };
  const system = `${conversion.options.systemBase}universal/${encodeURIComponent(type ?? "L")}`;
  return { type: type && fixedConcept(`${V2}0301`, type), system, value: id };
}

/** HD. */
export const facility = once("HD", (value, conversion) =>
  organizationWith(universalId(value, conversion), value.get(1), conversion),
);

/**
 * An HD as a reference that needs no resource.
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function designated(value, conversion) {
  const identifier = universalId(value, conversion);
  const display = value.get(1);
  return identifier || display ? { identifier, display } : undefined;
}

/**
 * A device that is given as a code, as a reference that needs no resource.
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function codedDevice(value, conversion) {
  const id = value.get(1);
  const identifier = id && { system: conversion.systems.ofIdentifier("device"), value: id };
  const display = value.get(2);
  return id || display ? { identifier, display } : undefined;
}

/** EI. */
export const device = once("EI", (value, conversion) => {
  const identifier = listOf(deviceId(value, conversion));
  return identifier && mention({ resourceType: "Device", identifier }, conversion);
});

/**
 * Adds to a list of a party that another field has named, such as its address.
 * @param {Element | undefined} reference
 * @param {string} name of the list
 * @param {Value[]} values
 * @param {import("../rules.js").Convert} convert
 * @param {Conversion} conversion
 */
export function describe(reference, name, values, convert, conversion) {
  const party = values.length > 0 ? resolve(reference, conversion) : undefined;
  if (!party) return;
  for (const value of values) {
    const key = `${reference?.reference}${name}${value.raw}`;
    const known = conversion.parties.get(key);
    if (known) {
      value.readAs(known.value);
      continue;
    }
    const items = [convert(value, conversion) ?? []].flat();
    if (party.resourceType === "Organization" && items.some((item) => item.use === "home")) {
      value.refuse("FHIR allows an organization no home");
    } else if (items.length === 0) {
      value.refuse("it has no address or number");
    } else {
      for (const item of items) append(party, name, item);
      conversion.parties.set(key, { value, reference: party });
    }
  }
}
