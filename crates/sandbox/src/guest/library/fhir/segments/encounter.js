// PV1 and PV2: the Encounter.

import { Memory } from "../memory.js";
import { append, rules, within } from "../rules.js";
import { UCUM, V3 } from "../tables/coding-systems.js";
import {
  ADMISSION_TYPES,
  AMBULATORY_STATUSES,
  BED_STATUSES,
  HOSPITAL_SERVICES,
  MODES_OF_ARRIVAL,
  PATIENT_CLASSES,
  READMISSIONS,
  STATUS_AFTER_EVENT,
  STATUS_OF_CLASS,
  VISIT_PRIORITIES,
} from "../tables/visits.js";
import { codingFrom, concept, conceptFrom, fixedConcept, wording } from "../types/codes.js";
import { CORE, R5, absent, extension } from "../types/extensions.js";
import { extendedId } from "../types/identifiers.js";
import { location } from "../types/locations.js";
import { mention, practitioner, resolve } from "../types/parties.js";
import { number, text, yesOrNo } from "../types/primitives.js";
import { dateTime, endOf } from "../types/time.js";
import { NULL, isPopulated } from "../v2/value.js";
import { keyOf, unknownClass } from "./known-visit.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Identifier } from "../transaction.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */

/** These are about the person, and their PV1 is there only because the standard requires one. */
const WITHOUT_VISIT = ["A28", "A29", "A31"];
/** After these, what was remembered of a discharge is wrong. */
const REOPENING = ["A01", "A13"];
/** These move a visit to another patient, with all that is known of it. */
const MOVING = ["A44", "A45"];
const OPENING = ["A01", "A04", "A05", "A14"];
/** The prior, temporary and pending places, and the bed's status, hold only for one event. */
const PASSING = [6, 11, 40, 42, 43];
const DISCHARGE = [36, 37, 45];
const LISTS = ["DG1", "ROL", "PRT"];
const bedStatus = codingFrom(BED_STATUSES);
const episodeId = extendedId("episode");

const IDENTIFIERS = rules("Encounter", [[19, "identifier[]", extendedId("visit", "VN")]]);

const PV1 = rules("Encounter", [
  [2, "class", codingFrom(PATIENT_CLASSES)],
  [3, "location[]", within(location, assignedPlace)],
  [4, "type[]", conceptFrom(ADMISSION_TYPES)],
  [5, "hospitalization.preAdmissionIdentifier", extendedId("preadmission")],
  [6, "location[]", place("completed")],
  [7, "participant[]", participant("ATND")],
  [8, "participant[]", participant("REF")],
  [9, "participant[]", participant("CON")],
  [10, "serviceType", conceptFrom(HOSPITAL_SERVICES)],
  [11, "location[]", within(location, temporaryPlace)],
  [13, "hospitalization.reAdmission", conceptFrom(READMISSIONS)],
  [14, "hospitalization.admitSource", concept],
  [15, "hospitalization.specialArrangement[]", conceptFrom(AMBULATORY_STATUSES)],
  [16, "hospitalization.specialCourtesy[]", concept],
  [17, "participant[]", participant("ADM")],
  [36, "hospitalization.dischargeDisposition", concept],
  [37, "hospitalization.destination", dischargedTo],
  [38, "hospitalization.dietPreference[]", concept],
  [42, "location[]", place("reserved")],
  [43, "location[]", place("completed")],
  [44, "period.start", dateTime],
  [45, "period.end", endOf(44)],
  [50, "identifier[]", extendedId("visit-alternate")],
  [52, "participant[]", participant("PART")],
  [54, "episodeOfCare[]", episode],
]);

const PV2 = rules("Encounter", [
  [1, "location[]", place("planned")],
  [3, "reasonCode[]", concept],
  [8, "extension[]", extension(`${R5}Encounter.plannedStartDate`, "valueDateTime", dateTime)],
  [9, "extension[]", extension(`${R5}Encounter.plannedEndDate`, "valueDateTime", dateTime)],
  [11, "length", within(number, (value) => ({ value, unit: "days", system: UCUM, code: "d" }))],
  [12, "text", within(text, narrative)],
  [13, "participant[]", participant("REF")],
  [22, "meta.security[]", within(yesOrNo, protection)],
  [25, "priority", conceptFrom(VISIT_PRIORITIES)],
  [
    38,
    "extension[]",
    extension(`${CORE}encounter-modeOfArrival`, "valueCoding", codingFrom(MODES_OF_ARRIVAL)),
  ],
]);

/** @param {string} code */
function participant(code) {
  const system = `${V3}ParticipationType`;
  return within(practitioner, (individual) => ({ type: [fixedConcept(system, code)], individual }));
}

/** @param {string} status */
function place(status) {
  return within(location, (location) => ({ location, status }));
}

/** @param {Element} location */
function temporaryPlace(location) {
  const valueCodeableConcept = fixedConcept("http://hl7.org/fhir/subject-location", "temporary");
  const extension = [{ url: `${CORE}subject-locationClassification`, valueCodeableConcept }];
  return { extension, location, status: "active" };
}

/**
 * @param {Element} location
 * @param {Value} value
 * @param {Conversion} conversion
 */
function assignedPlace(location, { segment }, conversion) {
  const bed = segment.fields[40] ? resolve(location, conversion) : undefined;
  const status = bed && segment.field(40, "Location.operationalStatus");
  if (status) bed.operationalStatus = bedStatus(status, conversion);
  return { location, status: segment.peek(2) === "P" ? "planned" : "active" };
}

/**
 * @param {Value} value a DLD
 * @param {Conversion} conversion
 */
function dischargedTo(value, conversion) {
  const type = concept(value.part(1), conversion);
  const name = wording(value.part(1));
  return (
    type && mention({ resourceType: "Location", name, mode: "kind", type: [type] }, conversion)
  );
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function episode(value, conversion) {
  const identifier = episodeId(value, conversion);
  if (!identifier) return undefined;
  const display = value.segment.field(53)?.text();
  const patient = conversion.subject();
  const care = {
    resourceType: "EpisodeOfCare",
    identifier: [identifier],
    status: "active",
    patient,
  };
  return { ...mention(care, conversion), display };
}

/** @param {string} description */
function narrative(description) {
  const escaped = description.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return {
    status: "additional",
    div: `<div xmlns="http://www.w3.org/1999/xhtml">${escaped}</div>`,
  };
}

/** @param {boolean} isProtected */
function protection(isProtected) {
  return { system: `${V3}Confidentiality`, code: isProtected ? "R" : "N" };
}

/**
 * @param {Segment} pv1
 * @param {Conversion} conversion
 */
export function mapPV1(pv1, conversion) {
  const { event } = conversion.type;
  conversion.close(["Encounter"]);
  conversion.isVisitRecalled = false;
  if (!describesVisit(pv1, event)) return;
  const encounter = conversion.open({ resourceType: "Encounter", status: "unknown" });
  const isUpdate = conversion.updates("Encounter");
  const { reference } = save(
    pv1,
    conversion.apply(pv1, IDENTIFIERS, encounter),
    isUpdate,
    conversion,
  );

  const memory = isUpdate ? new Memory(conversion, "Encounter", reference) : undefined;
  const patient = MOVING.includes(event) ? conversion.urls.Patient : memory?.forgetAnotherPatients();
  pv1.mayClear = isUpdate;
  const passing = REOPENING.includes(event) ? [...PASSING, ...DISCHARGE] : PASSING;
  const description = { fields: { PV1: passing, PV2: [1] }, lists: LISTS };
  const earlier = memory?.complete(conversion.groupOf(pv1), description) ?? [];
  // A cancelled discharge often repeats the time of the discharge that it cancels.
  if (event === "A13") pv1.withhold(DISCHARGE, "the discharge is cancelled");

  encounter.subject = conversion.reference("Patient");
  conversion.apply(pv1, PV1, encounter);
  encounter.class ??= unknownClass();
  const account = addAccount(encounter, memory?.kept?.account, conversion);
  encounter.status = statusOf(pv1, event, memory?.kept?.status);
  addFinancialClass(pv1, conversion);
  for (const segment of earlier) conversion.map(segment);
  // A registration is followed by no event that says when the visit begins.
  memory?.keep({ status: event === "A04" ? undefined : encounter.status, account, patient });
}

/**
 * @param {Element} encounter
 * @param {Identifier | undefined} earlier the account that it had until this message
 * @param {Conversion} conversion
 * @returns {Identifier | undefined} the account to remember
 */
function addAccount(encounter, earlier, conversion) {
  if (!conversion.current.Account && earlier) {
    const account = { resourceType: "Account", identifier: [earlier], status: "active" };
    append(encounter, "account", mention(account, conversion));
    return earlier;
  }
  append(encounter, "account", conversion.reference("Account"));
  return keyOf(conversion.current.Account);
}

/**
 * @param {Segment} pv1
 * @param {string} event
 */
function describesVisit(pv1, event) {
  if (pv1.peek(19)) return true;
  if (pv1.peek(2) === "N" || WITHOUT_VISIT.includes(event)) return false;
  return pv1.fields.some((raw, field) => field > 1 && isPopulated(raw));
}

/**
 * @param {Segment} pv1
 * @param {Element} encounter
 * @param {boolean} isUpdate
 * @param {Conversion} conversion
 */
function save(pv1, encounter, isUpdate, conversion) {
  const identifier = encounter.identifier?.[0];
  if (identifier?.system) return conversion.save(encounter, identifier, isUpdate);

  // An account may span several visits, so it does not stand in for the visit number by itself.
  const facts = [pv1.peek(50), conversion.urls.Account, admission(pv1, isUpdate, conversion)];
  if (facts.some(Boolean)) {
    return conversion.saveBy(encounter, facts[0] ? [facts[0]] : facts, isUpdate);
  }
  conversion.notes.push("PV1-19 has no visit number, so no later message can update the Encounter");
  return conversion.saveBy(encounter, [conversion.messageKey()], isUpdate);
}

/**
 * When a visit without a number began. A discharge that leaves it out is of the account's latest.
 * @param {Segment} pv1
 * @param {boolean} isUpdate
 * @param {Conversion} conversion
 */
function admission(pv1, isUpdate, conversion) {
  const { Account, Patient } = conversion.urls;
  if (!Account) return pv1.peek(44);
  const memory = new Memory(conversion, "Account", `${Patient}|${Account}`);
  const earlier = OPENING.includes(conversion.type.event) ? undefined : memory.kept?.admitted;
  const admitted = pv1.peek(44) ?? earlier;
  if (isUpdate) memory.keep({ admitted });
  return admitted;
}

/**
 * @param {Segment} pv1
 * @param {string} event
 * @param {string | undefined} before
 */
function statusOf(pv1, event, before) {
  const afterEvent = STATUS_AFTER_EVENT.codes.get(event);
  const hasEnded = pv1.peek(45) !== undefined;
  if (afterEvent) return hasEnded && event === "A04" ? "finished" : afterEvent;
  if (before === "cancelled" || before === "entered-in-error") return before;
  if (hasEnded) return "finished";
  const isEndCleared = before === "finished" && pv1.fields[45] === NULL;
  if (before && before !== "unknown" && !isEndCleared) return before;
  return STATUS_OF_CLASS.codes.get(pv1.peek(2) ?? "") ?? "unknown";
}

/**
 * @param {Segment} pv1
 * @param {Conversion} conversion
 */
function addFinancialClass(pv1, conversion) {
  for (const value of pv1.all(20, "Coverage.type")) {
    const type = concept(value.part(1), conversion);
    if (!type) continue;
    const beneficiary = conversion.subject();
    const coverage = {
      resourceType: "Coverage",
      status: "active",
      type,
      beneficiary,
      payor: [absent()],
    };
    conversion.saveBy(coverage, ["financial class", value.peek()], false);
  }
}

/**
 * @param {Segment} pv2
 * @param {Conversion} conversion
 */
export function mapPV2(pv2, conversion) {
  const { Encounter } = conversion.current;
  if (Encounter) conversion.apply(pv2, PV2, Encounter);
}
