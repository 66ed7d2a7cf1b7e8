// NK1 and GT1: next of kin, who are also the patient's contacts, and guarantors.

import { append, rules, within } from "../rules.js";
import { V3 } from "../tables/coding-systems.js";
import { CONTACT_ROLES, RELATIONSHIPS } from "../tables/people.js";
import { concept, conceptFrom, fixedConcept } from "../types/codes.js";
import { address, contactPoint } from "../types/contacts.js";
import { extendedId, socialSecurityNumber } from "../types/identifiers.js";
import { humanName, humanNames } from "../types/names.js";
import { organization } from "../types/parties.js";
import { date, dateTime, endOf } from "../types/time.js";
import { sex } from "./patient.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */

/** An employer, an agency or an insurer is a contact, but no related person. */
const NOT_PERSONS = ["EMR", "E", "F", "I", "S"];
export const relationship = conceptFrom(RELATIONSHIPS);
const personId = extendedId("person");

/** @type {import("../rules.js").Row[]} */
const SHARED = [
  [3, "relationship[]", relationship],
  [5, "telecom[]", contactPoint()],
  [6, "telecom[]", contactPoint("work")],
  [7, "relationship[]", conceptFrom(CONTACT_ROLES)],
  [8, "period.start", dateTime],
  [9, "period.end", endOf(8)],
  [15, "gender", sex],
  [31, "telecom[]", contactPoint()],
  [40, "telecom[]", contactPoint()],
  [41, "telecom[]", contactPoint()],
];

const CONTACT = rules("Patient.contact", [
  ...SHARED,
  [2, "name", humanName],
  [4, "address", address],
  [13, "organization", organization],
  [30, "name", humanName],
  [32, "address", address],
]);

const NK1 = rules("RelatedPerson", [
  ...SHARED,
  [2, "name[]", humanNames],
  [4, "address[]", address],
  [12, "identifier[]", personId],
  [16, "birthDate", date],
  [20, "communication[]", within(concept, (language) => ({ language }))],
  [30, "name[]", humanNames],
  [32, "address[]", address],
  [33, "identifier[]", personId],
  [37, "identifier[]", socialSecurityNumber],
]);

/** The guide has no table for GT1. */
const GT1 = rules("RelatedPerson", [
  [2, "identifier[]", extendedId("guarantor")],
  [3, "name[]", humanNames],
  [5, "address[]", address],
  [6, "telecom[]", contactPoint("home")],
  [7, "telecom[]", contactPoint("work")],
  [8, "birthDate", date],
  [9, "gender", sex],
  [11, "relationship[]", relationship],
  [12, "identifier[]", socialSecurityNumber],
  [13, "period.start", dateTime],
  [14, "period.end", endOf(13)],
]);

/**
 * @param {Segment} nk1
 * @param {Conversion} conversion
 */
export function mapNK1(nk1, conversion) {
  const { Patient } = conversion.current;
  if (!Patient) return;
  const contact = conversion.apply(nk1, CONTACT, {});
  const { name, telecom, address, organization } = contact;
  if (name || telecom || address || organization) append(Patient, "contact", contact);
  else nk1.discredit("Patient");

  if (!NOT_PERSONS.includes(nk1.peek(3) ?? "")) {
    savePerson(nk1, NK1, [nk1.peek(2), nk1.peek(2, 2), nk1.peek(3)], conversion);
  }
}

/**
 * @param {Segment} gt1
 * @param {Conversion} conversion
 */
export function mapGT1(gt1, conversion) {
  if (!conversion.current.Patient) return;
  const party = savePerson(gt1, GT1, ["guarantor", gt1.peek(3), gt1.peek(3, 2)], conversion);
  const { Account, RelatedPerson } = conversion.current;
  if (!party || !RelatedPerson) return;
  append(RelatedPerson, "relationship", fixedConcept(`${V3}RoleClass`, "GUAR"));
  if (Account) append(Account, "guarantor", { party });
}

/**
 * @param {Segment} segment
 * @param {import("../rules.js").Rules} personRules
 * @param {unknown[]} facts
 * @param {Conversion} conversion
 * @returns {Element | undefined}
 */
function savePerson(segment, personRules, facts, conversion) {
  const person = conversion.open({ resourceType: "RelatedPerson", patient: conversion.subject() });
  conversion.apply(segment, personRules, person);
  if (!(person.name || person.identifier || person.telecom || person.address)) {
    segment.discredit("RelatedPerson");
    return void conversion.close(["RelatedPerson"]);
  }
  return conversion.saveBy(
    person,
    facts,
    segment.index >= 0 && conversion.updates("RelatedPerson"),
  );
}
