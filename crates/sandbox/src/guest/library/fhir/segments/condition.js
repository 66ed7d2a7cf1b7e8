// DG1 and PRB: a Condition, which is a visit's diagnosis, an order's reason or a problem.

import { append, rules } from "../rules.js";
import { TERMINOLOGY } from "../tables/coding-systems.js";
import { DIAGNOSIS_TYPES } from "../tables/visits.js";
import { concept, conceptFrom, fixedConcept } from "../types/codes.js";
import { CORE, extension } from "../types/extensions.js";
import { entityId } from "../types/identifiers.js";
import { practitioner } from "../types/parties.js";
import { positiveCount, text } from "../types/primitives.js";
import { dateTime } from "../types/time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */

const diagnosisId = entityId("diagnosis");

const DG1 = rules("Condition", [
  [3, "code", concept],
  [4, "code.text", text],
  [5, "onsetDateTime", dateTime],
  [16, "asserter", practitioner],
  [19, "recordedDate", dateTime],
  [20, "identifier[]", diagnosisId],
  [22, "extension[]", extension(`${CORE}condition-dueTo`, "valueReference", parentDiagnosis)],
]);

const DIAGNOSIS = rules("Encounter.diagnosis", [
  [6, "use", conceptFrom(DIAGNOSIS_TYPES)],
  [15, "rank", positiveCount],
]);

/** The guide has no table for PRB. */
const PRB = rules("Condition", [
  [2, "recordedDate", dateTime],
  [3, "code", concept],
  [4, "identifier[]", entityId("problem")],
  [16, "onsetDateTime", dateTime],
  [26, "severity", concept],
]);

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function parentDiagnosis(value, conversion) {
  const identifier = diagnosisId(value, conversion);
  return identifier && { type: "Condition", identifier };
}

/**
 * @param {string} category
 * @param {Conversion} conversion
 */
function start(category, conversion) {
  return conversion.open({
    resourceType: "Condition",
    category: [fixedConcept(`${TERMINOLOGY}condition-category`, category)],
    subject: conversion.subject(),
    encounter: conversion.reference("Encounter"),
  });
}

/**
 * @param {Element} condition
 * @param {string | undefined} action
 */
function deleteIfTold(condition, action) {
  if (action !== "D" && action !== "DE") return false;
  condition.verificationStatus = fixedConcept(
    `${TERMINOLOGY}condition-ver-status`,
    "entered-in-error",
  );
  return true;
}

/**
 * @param {Segment} dg1
 * @param {Conversion} conversion
 */
export function mapDG1(dg1, conversion) {
  conversion.close(["Condition"]);
  const code = dg1.peek(3) ?? dg1.peek(3, 2) ?? dg1.peek(4);
  if (!code && !dg1.peek(20)) return;
  const condition = conversion.apply(dg1, DG1, start("encounter-diagnosis", conversion));
  const isDeleted = deleteIfTold(condition, dg1.field(21, "Condition.verificationStatus")?.get());

  const { current, urls } = conversion;
  const type = ["ServiceRequest", "MedicationRequest", "Appointment"].find((it) => urls[it]);
  const request = type && conversion.type.code !== "DFT" ? current[type] : undefined;
  const occasion = request && type ? urls[type] : urls.Encounter;
  const facts = dg1.peek(20) ? [occasion, dg1.peek(20)] : [occasion, code, dg1.peek(6)];
  // A charge repeats the visit's diagnoses, and may say less of them.
  const isSource = conversion.type.isAdministrative || request !== undefined || isDeleted;
  const isUpdate = dg1.index >= 0 && conversion.updates("Condition", isSource);
  const reference = conversion.saveBy(condition, facts, isUpdate);
  if (isDeleted) return;
  if (request) {
    append(request, "reasonReference", reference);
  } else if (current.Encounter) {
    append(
      current.Encounter,
      "diagnosis",
      conversion.apply(dg1, DIAGNOSIS, { condition: reference }),
    );
  }
}

/**
 * @param {Segment} prb
 * @param {Conversion} conversion
 */
export function mapPRB(prb, conversion) {
  const condition = conversion.apply(prb, PRB, start("problem-list-item", conversion));
  deleteIfTold(condition, prb.field(1, "Condition.verificationStatus")?.get());
  const facts = ["problem", prb.peek(4) ?? prb.peek(3) ?? prb.peek(3, 2)];
  conversion.saveBy(condition, facts, conversion.updates("Condition", true));
}
