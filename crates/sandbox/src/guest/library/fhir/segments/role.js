// ROL and PRT: someone's part in whatever the segment before them describes.

import { append, rules } from "../rules.js";
import { PARTICIPATIONS, PROVIDER_ROLES } from "../tables/people.js";
import { concept, conceptFrom } from "../types/codes.js";
import { address, contactPoint } from "../types/contacts.js";
import { CORE } from "../types/extensions.js";
import { entityId, license } from "../types/identifiers.js";
import { location } from "../types/locations.js";
import { describe, mention, mentionRole, organization, practitioner } from "../types/parties.js";
import { text } from "../types/primitives.js";
import { dateTime, endOf } from "../types/time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */

/** @typedef {(who: Element, role: Element) => void} Place Puts a party where it belongs. */

const ROL = {
  code: 3,
  address: 11,
  rules: rules("PractitionerRole", [
    [1, "identifier[]", entityId("role")],
    [3, "code[]", conceptFrom(PROVIDER_ROLES)],
    [4, "practitioner", practitioner],
    [5, "period.start", dateTime],
    [6, "period.end", endOf(5)],
    [9, "specialty[]", concept],
    [12, "telecom[]", contactPoint()],
    [13, "location[]", location],
    [14, "organization", organization],
  ]),
};

const PRT = {
  code: 4,
  address: 14,
  rules: rules("PractitionerRole", [
    [4, "code[]", conceptFrom(PARTICIPATIONS)],
    [5, "practitioner", practitioner],
    [6, "specialty[]", concept],
    [8, "organization", organization],
    [9, "location[]", location],
    [11, "period.start", dateTime],
    [12, "period.end", endOf(11)],
    [15, "telecom[]", contactPoint()],
    [24, "identifier[]", license],
  ]),
};

const DEVICE = rules("Device", [
  [10, "identifier[]", entityId("device")],
  [16, "udiCarrier[0].deviceIdentifier", (value) => value.get(1)],
  [17, "manufactureDate", dateTime],
  [18, "expirationDate", dateTime],
  [19, "lotNumber", text],
  [20, "serialNumber", text],
  [21, "distinctIdentifier", (value) => value.get(1)],
  [22, "type", concept],
]);

/**
 * @param {Segment} rol
 * @param {Conversion} conversion
 */
export function mapROL(rol, conversion) {
  mapRole(rol, ROL, conversion);
}

/**
 * @param {Segment} prt
 * @param {Conversion} conversion
 */
export function mapPRT(prt, conversion) {
  const observation = prt.parent?.name === "OBX" ? conversion.current.Observation : undefined;
  if (observation && !observation.device && (prt.peek(10) || prt.peek(16))) {
    const device = conversion.apply(prt, DEVICE, { resourceType: "Device" });
    observation.device = device.identifier
      ? mention(device, conversion)
      : { reference: conversion.transaction.addNamed(device, JSON.stringify(device), false) };
  }
  if (mapRole(prt, PRT, conversion) || !observation) return;
  const valueReference = location(
    prt.field(9, "Observation.extension(event-location)"),
    conversion,
  );
  append(
    observation,
    "extension",
    valueReference && { url: `${CORE}event-location`, valueReference },
  );
}

/**
 * @param {Segment} segment
 * @param {typeof ROL} layout
 * @param {Conversion} conversion
 * @returns {boolean} whether it named somebody
 */
function mapRole(segment, layout, conversion) {
  const isDeleted = segment.peek(2) === "DE" || segment.peek(2) === "UN";
  const place = isDeleted ? undefined : placeFor(segment, segment.peek(layout.code), conversion);
  if (!place) return false;
  const role = conversion.apply(segment, layout.rules, { resourceType: "PractitionerRole" });
  const party = role.practitioner ?? role.organization;
  if (!party) {
    segment.discredit("PractitionerRole");
    return false;
  }
  const element = role.practitioner ? "Practitioner.address" : "Organization.address";
  describe(party, "address", segment.all(layout.address, element), address, conversion);
  place(mentionRole(role, conversion), role);
  return true;
}

/**
 * @param {Segment} segment
 * @param {string | undefined} code
 * @param {Conversion} conversion
 * @returns {Place | undefined}
 */
function placeFor({ parent }, code, conversion) {
  const { Patient, Encounter, Observation, Procedure, Immunization } = conversion.current;
  switch (parent?.name) {
    case "PID":
      if (code === "PP") return Patient && ((who) => append(Patient, "generalPractitioner", who));
      return Patient && ((member, role) => joinCareTeam(member, role, conversion));
    case "PV1":
      return (
        Encounter &&
        ((individual, { code, period }) =>
          append(Encounter, "participant", { type: code, period, individual }))
      );
    case "OBX":
      return Observation && ((who) => append(Observation, "performer", who));
    case "PR1":
      return performerOf(Procedure);
    case "RXA":
      return performerOf(Immunization);
    case "ORC":
    case "OBR":
    case "RXO":
    case "RXE":
      return performerOf(Immunization) ?? placeInOrder(code, conversion);
  }
}

/**
 * @param {Element | undefined} event
 * @returns {Place | undefined}
 */
function performerOf(event) {
  return event && ((actor, { code }) => append(event, "performer", { function: code?.[0], actor }));
}

/**
 * @param {string | undefined} code
 * @param {Conversion} conversion
 * @returns {Place | undefined}
 */
function placeInOrder(code, { current }) {
  const { DiagnosticReport: report, Specimen: specimen } = current;
  const request = current.ServiceRequest ?? current.MedicationRequest;
  if (code === "OP" && request && !request.requester) return (who) => (request.requester = who);
  if (code === "SC" && specimen && !specimen.collection?.collector) {
    return (who) => ((specimen.collection ??= {}).collector = who);
  }
  if (report && code === "PRI") return (who) => append(report, "resultsInterpreter", who);
  if (report && ["ARI", "TN", "TR"].includes(code ?? "")) {
    return (who) => append(report, "performer", who);
  }
}

/**
 * @param {Element} member
 * @param {Element} role
 * @param {Conversion} conversion
 */
export function joinCareTeam(member, { code, period }, conversion) {
  let team = conversion.current.CareTeam;
  if (!team) {
    team = conversion.open({ resourceType: "CareTeam", subject: conversion.subject() });
    conversion.saveBy(team, [], conversion.updates("Patient"));
  }
  append(team, "participant", { role: code, member, period });
}
