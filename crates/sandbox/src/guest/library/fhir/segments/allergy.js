// AL1 and IAM: an AllergyIntolerance.

import { rules, unless, within } from "../rules.js";
import {
  ALLERGEN_TYPES,
  ALLERGY_CATEGORIES,
  ALLERGY_TYPES,
  CRITICALITIES,
} from "../tables/allergies.js";
import { TERMINOLOGY } from "../tables/coding-systems.js";
import { codeFrom, concept, conceptFrom, fixedConcept, onlyFrom } from "../types/codes.js";
import { CORE } from "../types/extensions.js";
import { entityId } from "../types/identifiers.js";
import { nameAsText } from "../types/names.js";
import { text } from "../types/primitives.js";
import { dateTime } from "../types/time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element, Row, Rules } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */

const CLINICAL = `${TERMINOLOGY}allergyintolerance-clinical`;
const VERIFICATION = `${TERMINOLOGY}allergyintolerance-verification`;
/** Senders give such a code to every allergen that they have only as text. */
const NO_CODE = /^(?:0+|9{3,})$/;
/** By IAM-17. */
const VERIFICATIONS = new Map(
  Object.entries({ C: "confirmed", I: "confirmed", E: "entered-in-error", U: "unconfirmed" }),
);

/** @type {Row[]} */
const SHARED = [
  [2, "type", onlyFrom(ALLERGY_TYPES)],
  [2, "category[]", onlyFrom(ALLERGY_CATEGORIES)],
  [2, "_category[]", within(conceptFrom(ALLERGEN_TYPES), asSent)],
  [3, "code", concept],
  [4, "criticality", codeFrom(CRITICALITIES)],
  [5, "reaction[0].manifestation[]", within(text, (text) => ({ text }))],
];

const AL1 = rules("AllergyIntolerance", [...SHARED, [6, "onsetDateTime", dateTime]]);

const IAM = rules("AllergyIntolerance", [
  ...SHARED,
  [7, "identifier[]", entityId("allergy")],
  [11, "onsetDateTime", dateTime],
  [12, "onsetString", unless(11, text)],
  [13, "recordedDate", dateTime],
  [14, "asserter.display", (value) => nameAsText(value, 1)],
  [27, "code.coding[]", within(concept, ({ coding }) => coding)],
]);

/** @param {Element} valueCodeableConcept */
function asSent(valueCodeableConcept) {
  return { extension: [{ url: `${CORE}alternate-codes`, valueCodeableConcept }] };
}

/**
 * @param {Segment} al1
 * @param {Conversion} conversion
 */
export function mapAL1(al1, conversion) {
  const allergy = start(al1, AL1, conversion);
  if (!allergy) return;
  allergy.clinicalStatus = fixedConcept(CLINICAL, "active");
  conversion.saveBy(allergy, [allergenOf(al1)], conversion.updates("AllergyIntolerance"));
}

/**
 * @param {Segment} iam
 * @param {Conversion} conversion
 */
export function mapIAM(iam, conversion) {
  const allergy = start(iam, IAM, conversion);
  if (!allergy) return;
  const isDeleted = iam.field(6, "AllergyIntolerance.verificationStatus")?.get() === "D";
  const known = VERIFICATIONS.get(iam.peek(17) ?? "");
  const sent = iam.field(17, "AllergyIntolerance.verificationStatus");
  const verification = isDeleted ? "entered-in-error" : known;
  if (known && !isDeleted) sent?.get();
  if (verification) allergy.verificationStatus = fixedConcept(VERIFICATION, verification);
  if (verification !== "entered-in-error") {
    allergy.clinicalStatus = fixedConcept(CLINICAL, iam.peek(17) === "I" ? "inactive" : "active");
  }
  // AL1 has no identifier, and must find the same allergy.
  conversion.saveBy(allergy, [allergenOf(iam)], conversion.updates("AllergyIntolerance"));
}

/** @param {Segment} segment */
function allergenOf(segment) {
  const code = segment.peek(3);
  if (code && !NO_CODE.test(code)) return code;
  return segment.peek(3, 2) ?? segment.peek(3, 4) ?? segment.peek(3, 9) ?? code;
}

/**
 * @param {Segment} segment
 * @param {Rules} allergyRules
 * @param {Conversion} conversion
 */
function start(segment, allergyRules, conversion) {
  conversion.close(["AllergyIntolerance"]);
  if (!allergenOf(segment)) return undefined;
  const patient = conversion.subject();
  const allergy = conversion.open({ resourceType: "AllergyIntolerance", patient });
  conversion.apply(segment, allergyRules, allergy);
  // In JSON, a list of codes and the list of their extensions go side by side.
  if (allergy._category && !allergy.category) allergy.category = allergy._category.map(() => null);
  return allergy;
}
