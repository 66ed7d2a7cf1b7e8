// OBX: an Observation, which belongs to a report, an order, a specimen or a visit.

import { append, rules, when } from "../rules.js";
import { TERMINOLOGY } from "../tables/coding-systems.js";
import { ABNORMAL_TESTS, INTERPRETATIONS, OBSERVATION_STATUSES } from "../tables/results.js";
import { codeFrom, concept, conceptFrom, fixedConcept } from "../types/codes.js";
import { address } from "../types/contacts.js";
import { CORE, absent, extension } from "../types/extensions.js";
import { entityId } from "../types/identifiers.js";
import {
  codedOrganization,
  describe,
  device,
  organization,
  practitioner,
} from "../types/parties.js";
import { text } from "../types/primitives.js";
import { dateTime } from "../types/time.js";
import { addContent } from "./document.js";
import { addValue } from "./observation-value.js";
import { otherSpecimen } from "./specimen.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */

const OBX = rules("Observation", [
  [3, "code", concept],
  [4, "extension[]", extension(`${CORE}observation-v2-subid`, "extension", subId)],
  [7, "referenceRange[0].text", text],
  [8, "interpretation[]", conceptFrom(INTERPRETATIONS)],
  [
    10,
    "extension[]",
    extension(
      `${CORE}observation-nature-of-abnormal-test`,
      "valueCodeableConcept",
      conceptFrom(ABNORMAL_TESTS),
    ),
  ],
  [11, "status", codeFrom(OBSERVATION_STATUSES, "unknown")],
  [14, "effectiveDateTime", dateTime],
  [15, "performer[]", codedOrganization],
  [16, "performer[]", practitioner],
  [17, "method", concept],
  [18, "device", device],
  [
    19,
    "extension[]",
    extension(`${CORE}observation-analysis-date-time`, "valueDateTime", dateTime),
  ],
  [20, "bodySite", concept],
  [21, "identifier[]", entityId("observation", "FILL")],
  [23, "performer[]", performingOrganization],
  [25, "performer[]", practitioner],
  [29, "category[]", concept],
  [
    30,
    "extension[]",
    extension(`${CORE}observation-structure-type`, "valueCodeableConcept", concept),
  ],
  [32, "dataAbsentReason", when((obx) => !obx.fields[5], concept)],
  [33, "specimen", otherSpecimen],
]);

/** @param {Value} value an ST, and from version 2.8.2 an OG */
function subId(value) {
  const valueString = text(value);
  return valueString && [{ url: "original-sub-identifier", valueString }];
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function performingOrganization(value, conversion) {
  const reference = organization(value, conversion);
  describe(
    reference,
    "address",
    value.segment.all(24, "Organization.address"),
    address,
    conversion,
  );
  return reference;
}

/**
 * What tells an observation from the others of its report, and is the same in its correction.
 * @param {Segment} obx
 */
export function nameOfObservation(obx) {
  return `${obx.peek(3) ?? obx.peek(3, 2) ?? obx.peek(3, 4) ?? ""}|${obx.fields[4] ?? ""}`;
}

/**
 * @param {string | undefined} owner the `fullUrl` of its report or order
 * @param {string} name
 * @param {number} ordinal among the owner's results of that name
 */
export function factsOfResult(owner, name, ordinal = 1) {
  return ordinal === 1 ? [owner, name] : [owner, name, `#${ordinal}`];
}

/**
 * @param {Segment} obx
 * @param {Conversion} conversion
 */
export function mapOBX(obx, conversion) {
  const { current, urls, order } = conversion;
  current.Observation = undefined;
  if (current.DocumentReference && addContent(obx, current.DocumentReference)) return;
  const name = nameOfObservation(obx);
  if (name === "|" && !obx.fields[5]) return;
  const owner =
    urls.DiagnosticReport ?? urls.Immunization ?? urls.ServiceRequest ?? urls.MedicationRequest;
  const facts = owner
    ? factsOfResult(owner, name, order?.ordinals?.get(obx))
    : factsWithoutOrder(obx, name, conversion);
  if (order?.isPastResults) facts.push("specimen");
  if (obx.fields[11] === "U" && !obx.fields[5]) return makeFinal(obx, facts, conversion);

  const observation = conversion.open({ resourceType: "Observation" });
  conversion.apply(obx, OBX, observation);
  observation.status ??= "unknown";
  observation.code ??= absent();
  observation.subject = conversion.reference("Patient");
  if (urls.Encounter) observation.encounter = { reference: urls.Encounter };
  if (urls.Specimen) observation.specimen ??= { reference: urls.Specimen };
  if (!addValue(obx, observation, conversion) && obx.fields[11] === "N") {
    observation.dataAbsentReason ??= fixedConcept(`${TERMINOLOGY}data-absent-reason`, "not-asked");
  }
  const isUpdate = obx.index >= 0 && conversion.updates("Observation", true);
  attach(observation, conversion.saveBy(observation, facts, isUpdate), conversion);
}

/**
 * @param {Segment} obx
 * @param {string} name
 * @param {Conversion} conversion
 */
function factsWithoutOrder(obx, name, conversion) {
  const { Specimen, DocumentReference, Appointment, Encounter } = conversion.urls;
  const owner = Specimen ?? DocumentReference ?? Appointment ?? Encounter;
  return [owner, name, obx.peek(14) ?? (owner ? undefined : conversion.messageKey())];
}

/**
 * The status U makes a result final without sending it again.
 * @param {Segment} obx
 * @param {unknown[]} facts
 * @param {Conversion} conversion
 */
function makeFinal(obx, facts, conversion) {
  obx.field(11, "Observation.status")?.get();
  const name = conversion.nameOf("Observation", facts);
  const reference = conversion.transaction.patchNamed("Observation", name, { status: "final" });
  const { DiagnosticReport } = conversion.current;
  if (DiagnosticReport) append(DiagnosticReport, "result", { reference });
}

/**
 * @param {Element} observation
 * @param {Element} reference to it
 * @param {Conversion} conversion
 */
function attach(observation, reference, { current, urls, order }) {
  const { DiagnosticReport: report, Immunization: immunization } = current;
  const request = current.ServiceRequest ?? current.MedicationRequest;
  if (report) {
    // An OBX after the SPM that follows a report's results describes that specimen.
    if (order?.isPastResults) observation.focus = [{ reference: urls.Specimen }];
    else append(report, "result", reference);
    if (urls.ServiceRequest) observation.basedOn = [{ reference: urls.ServiceRequest }];
    // HL7 defines the time in OBR-7 as that of each result without one of its own.
    observation.effectiveDateTime ??= report.effectiveDateTime;
  } else if (immunization && urls.Immunization) {
    observation.partOf = [{ reference: urls.Immunization }];
  } else if (request) {
    const isService = request.resourceType === "ServiceRequest";
    append(request, isService ? "supportingInfo" : "supportingInformation", reference);
  }
}
