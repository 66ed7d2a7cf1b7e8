// PID and PD1: the Patient, and with it the Account and the mother.

import { at } from "../errors.js";
import { Memory } from "../memory.js";
import { Extended, append, rules, unless, within } from "../rules.js";
import { LOINC, V3 } from "../tables/coding-systems.js";
import { LIVING_WILLS, MARITAL_STATUSES, RELIGIONS, SEXES } from "../tables/people.js";
import { codeFrom, concept, conceptFrom, fixedConcept, wording } from "../types/codes.js";
import { address, contactPoint } from "../types/contacts.js";
import { CORE, extension, nestedExtension } from "../types/extensions.js";
import { driversLicense, extendedId, socialSecurityNumber } from "../types/identifiers.js";
import { humanNames, nameAsText } from "../types/names.js";
import { facility, organization, practitioner } from "../types/parties.js";
import { count, text, yesOrNo } from "../types/primitives.js";
import { date, dateTime } from "../types/time.js";
import { NULL, isPopulated } from "../v2/value.js";
import { linksOf, restoreLinks } from "./patient-links.js";
import { addProvenance, agent } from "./provenance.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Identifier } from "../transaction.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */

export const patientId = extendedId("patient");
export const accountId = extendedId("account", "AN");
export const sex = codeFrom(SEXES);

/** The events that are about the person. Others, such as a transfer, may give little more than a name. */
const PERSONAL_EVENTS = "A01 A04 A05 A08 A14 A18 A28 A29 A31 A34 A36 A39 A40 A47 P01 P05";
/** These never find a patient: two people may share one, and 999-99-9999 stands for many. */
const WEAK_TYPES = ["SS", "DL", "AN", "VN", "MA", "MC", "SN", "MB"];
/** @type {import("../memory.js").Description} */
const DESCRIPTION = { fields: { PID: [33, 34], PD1: [] }, lists: ["NK1", "ROL", "PRT"] };

const IDENTIFIERS = rules("Patient", [[3, "identifier[]", patientId]]);

const OLDER_IDENTIFIERS = rules("Patient", [
  [2, "identifier[]", extendedId("patient-external")],
  [4, "identifier[]", extendedId("patient-alternate")],
]);

const PID = rules("Patient", [
  [5, "name[]", humanNames],
  [6, "extension[]", extension(`${CORE}patient-mothersMaidenName`, "valueString", maidenName)],
  [7, "birthDate", birthDate],
  [8, "gender", sex],
  [9, "name[]", humanNames],
  [11, "address[]", address],
  [13, "telecom[]", contactPoint("home")],
  [14, "telecom[]", contactPoint("work")],
  [15, "communication[]", within(concept, (language) => ({ language }))],
  [16, "maritalStatus", conceptFrom(MARITAL_STATUSES)],
  [17, "extension[]", conceptExtension("patient-religion", conceptFrom(RELIGIONS))],
  [19, "identifier[]", socialSecurityNumber],
  [20, "identifier[]", driversLicense],
  [23, "extension[]", extension(`${CORE}patient-birthPlace`, "valueAddress", birthPlace)],
  [24, "multipleBirthBoolean", unless(25, yesOrNo)],
  [25, "multipleBirthInteger", count],
  [26, "extension[]", nestedExtension(`${CORE}patient-citizenship`, "code", concept)],
  [28, "extension[]", nestedExtension(`${CORE}patient-nationality`, "code", concept)],
  [29, "deceasedDateTime", dateTime],
  [35, "extension[]", extension(`${CORE}patient-animal`, "extension", animal)],
  [39, "extension[]", nestedExtension(`${CORE}patient-citizenship`, "code", concept)],
  [40, "telecom[]", contactPoint()],
]);

/** It counts only without a time of death that can be read. */
const DEATH = rules("Patient", [[30, "deceasedBoolean", yesOrNo]]);

const PD1 = rules("Patient", [
  [3, "generalPractitioner[]", organization],
  [4, "generalPractitioner[]", practitioner],
  [6, "extension[]", conceptExtension("patient-disability", concept)],
  [14, "extension[]", extension(`${CORE}patient-congregation`, "valueString", congregation)],
]);

const LIVING_WILL = rules("Observation", [[7, "valueCodeableConcept", conceptFrom(LIVING_WILLS)]]);

const LAST_UPDATE = {
  agents: [34],
  rules: rules("Provenance", [
    [33, "occurredDateTime", dateTime],
    [34, "agent[]", agent("performer", facility)],
  ]),
};

/**
 * @param {string} name
 * @param {import("../rules.js").Convert} convert
 */
function conceptExtension(name, convert) {
  return extension(CORE + name, "valueCodeableConcept", convert);
}

/** @param {Value} value */
function maidenName(value) {
  return nameAsText(value, 1);
}

/** @param {Value} value */
function congregation(value) {
  return value.get(1) ?? value.get(10);
}

/** @param {Value} value */
function birthPlace(value) {
  const place = text(value);
  return place && { text: place };
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function birthDate(value, conversion) {
  const day = date(value);
  const valueDateTime = day && /^\d{9}/.test(value.raw) ? dateTime(value, conversion) : undefined;
  return valueDateTime
    ? new Extended(day, [{ url: `${CORE}patient-birthTime`, valueDateTime }])
    : day;
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function animal(value, conversion) {
  const species = concept(value, conversion);
  const breed = species && concept(value.segment.field(36), conversion);
  const parts = species && [{ url: "species", valueCodeableConcept: species }];
  if (breed) parts?.push({ url: "breed", valueCodeableConcept: breed });
  return parts;
}

/**
 * The identifier by which the server finds the patient. The sender's own record number is best.
 * @param {Identifier[]} identifiers
 * @param {Conversion} conversion
 * @returns {Identifier | undefined}
 */
export function chooseIdentifier(identifiers, { options, systems }) {
  const { patientSystem } = options;
  if (patientSystem) {
    const named = identifiers.filter(({ system }) => system === patientSystem);
    return named.find((it) => typeOf(it) === "MR") ?? named[0];
  }
  const usable = identifiers.filter(
    (it) => it.system && it.value && !WEAK_TYPES.includes(typeOf(it)),
  );
  if (usable.length < 2) return usable[0];

  const own = systems.ofIdentifier("patient");
  /** @param {Identifier} identifier */
  const rank = (identifier) => {
    if (typeOf(identifier) !== "MR") return 2;
    return identifier.system === own || identifier.assigner?.display === systems.sender ? 0 : 1;
  };
  const best = usable.reduce((best, other) => (rank(other) < rank(best) ? other : best));
  const isAlike = (/** @type {Identifier} */ { system, value }) =>
    system === best.system && value !== best.value;
  if (!best.type && usable.some(isAlike)) {
    throw at("PID-3", new Error("nothing tells which of several ids is the record number"));
  }
  return best;
}

/**
 * One system often stands for all of an authority's numbers. A patient whose account is 200 would
 * then be found, and replaced, by the patient whose record number is 200.
 * @param {Identifier[]} identifiers
 * @param {Identifier} chosen the one by which the patient is found
 * @param {Conversion} conversion
 */
export function setOthersApart(identifiers, chosen, { options }) {
  for (const other of identifiers) {
    if (other.system !== chosen.system || other.value === chosen.value) continue;
    const type = typeOf(other);
    if (type && type === typeOf(chosen)) continue;
    const [authority, kind] = [other.system, type ?? "other"].map(encodeURIComponent);
    other.system = `${options.systemBase}${authority}/patient-${kind}`;
  }
}

/** @param {Identifier} identifier */
export function typeOf({ type }) {
  return type?.coding?.[0].code;
}

/**
 * @param {Segment} pid
 * @param {Conversion} conversion
 */
export function mapPID(pid, conversion) {
  conversion.leavePatient();
  // An order or a result need not be about a patient, and some senders then send a blank PID.
  const isBlank = !pid.peek(3) && pid.fields.every((raw, field) => field < 2 || !isPopulated(raw));
  if (isBlank && !conversion.type.isAdministrative) {
    return void conversion.notes.push("PID is blank, so nothing has a patient as its subject");
  }
  const patient = conversion.apply(pid, IDENTIFIERS, conversion.open({ resourceType: "Patient" }));
  const preferred = chooseIdentifier(patient.identifier ?? [], conversion);
  if (!preferred) conversion.apply(pid, OLDER_IDENTIFIERS, patient);
  const identifier = preferred ?? chooseIdentifier(patient.identifier ?? [], conversion);
  if (!identifier) throw at("PID-3", noIdentifier(conversion));

  const memory = memoryIfUpdated(identifier, conversion);
  const reference = conversion.save(patient, identifier, memory !== undefined);
  conversion.patients.set(reference.reference, identifier);
  pid.mayClear = memory !== undefined;
  const earlier = memory?.complete(conversion.groupOf(pid), DESCRIPTION) ?? [];
  if (preferred) conversion.apply(pid, OLDER_IDENTIFIERS, patient);
  setOthersApart(patient.identifier, identifier, conversion);
  describePatient(pid, patient, conversion);
  addProvenance(pid, LAST_UPDATE, reference, conversion);
  addMother(pid, conversion);
  addAccount(pid, conversion);
  for (const segment of earlier) conversion.map(segment);

  if (!memory) return;
  restoreLinks(patient, memory);
  if (conversion.type.event === "A29") patient.active = false;
  conversion.finishers.push(() => memory.keep({ links: linksOf(patient) }));
}

/** @param {Conversion} conversion */
function noIdentifier({ options }) {
  if (options.patientSystem) return new Error("the patient has no identifier in patientSystem");
  return new Error("the patient has no record number, and could not be found again");
}

/**
 * @param {Identifier} identifier
 * @param {Conversion} conversion
 */
function memoryIfUpdated(identifier, conversion) {
  if (!conversion.updates("Patient")) return undefined;
  const memory = new Memory(conversion, "Patient", identifier);
  const isPersonal = conversion.updates("Patient", PERSONAL_EVENTS.includes(conversion.type.event));
  return isPersonal || memory.kept ? memory : undefined;
}

/**
 * @param {Segment} pid
 * @param {Element} patient
 * @param {Conversion} conversion
 */
export function describePatient(pid, patient, conversion) {
  // Word that the patient is alive outweighs an earlier message's time of death.
  const isAlive = pid.fields[30] === NULL || pid.peek(30) === "N";
  if (isAlive && pid.inherited?.has(29) && !pid.inherited.has(30)) pid.fields[29] = "";
  conversion.apply(pid, PID, patient);
  if (!patient.deceasedDateTime) conversion.apply(pid, DEATH, patient);
  else if (pid.peek(30) === "Y") pid.field(30, "Patient.deceasedDateTime")?.get();

  const district = wording(pid.field(12, "Patient.address.district"));
  if (!district) return;
  const only = patient.address?.length === 1 ? patient.address[0] : undefined;
  if (only && (only.district ?? district) === district) only.district = district;
  else append(patient, "address", { district });
}

/**
 * @param {Segment} pid
 * @param {Conversion} conversion
 */
function addMother(pid, conversion) {
  const values = pid.all(21, "RelatedPerson.identifier");
  const identifier = values.flatMap((value) => patientId(value, conversion) ?? []);
  if (identifier.length === 0) return;
  const relationship = [fixedConcept(`${V3}RoleCode`, "MTH")];
  const patient = conversion.subject();
  const mother = { resourceType: "RelatedPerson", identifier, patient, relationship };
  conversion.saveBy(mother, ["mother"], conversion.updates("RelatedPerson"));
}

/**
 * @param {Segment} pid
 * @param {Conversion} conversion
 */
function addAccount(pid, conversion) {
  // An earlier message's account may have been for another visit.
  if (pid.inherited?.has(18)) return;
  const identifier = accountId(pid.field(18, "Account.identifier"), conversion);
  if (!identifier) return;
  const { event } = conversion.type;
  const account = conversion.open({
    resourceType: "Account",
    identifier: [identifier],
    status: event === "P02" || event === "P06" ? "inactive" : "active",
    subject: [conversion.subject()],
  });
  // These end the account, or move it to another patient.
  const isChanged = event === "P02" || event === "P06" || event === "A44";
  conversion.save(account, identifier, conversion.updates("Account", isChanged));
}

/**
 * @param {Segment} pd1
 * @param {Conversion} conversion
 */
export function mapPD1(pd1, conversion) {
  const { Patient } = conversion.current;
  if (!Patient) return;
  conversion.apply(pd1, PD1, Patient);
  if (!pd1.peek(7)) return;
  const code = fixedConcept(LOINC, "75320-2");
  const will = {
    resourceType: "Observation",
    status: "final",
    code,
    subject: conversion.subject(),
  };
  conversion.apply(pd1, LIVING_WILL, will);
  conversion.saveBy(will, ["living will"], conversion.updates("Patient"));
}
