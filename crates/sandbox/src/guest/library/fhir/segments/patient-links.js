// The links between two records of one person, which last from one message to the next.

/** @import { Conversion } from "../conversion.js" */
/** @import { Memory } from "../memory.js" */
/** @import { Element } from "../rules.js" */
/** @import { Identifier } from "../transaction.js" */

/**
 * Links a patient to another record of the same person, which is made if the server lacks it.
 * @param {Element} patient
 * @param {"replaces" | "replaced-by"} type
 * @param {Identifier} identifier of the other
 * @param {Conversion} conversion
 */
export function link(patient, type, { system, value }, { transaction }) {
  const reference = transaction.mention("Patient", { system, value });
  // An identifier that both records had would find two patients.
  patient.identifier = patient.identifier.filter(
    (/** @type {Identifier} */ own) => own.system !== system || own.value !== value,
  );
  // The latest merge of two records stands, whichever way an earlier one went.
  const others = patient.link?.filter(
    (/** @type {Element} */ it) => it.other.reference !== reference,
  );
  patient.link = [...(others ?? []), { other: { reference, identifier: { system, value } }, type }];
  const isReplaced = patient.link.some((/** @type {Element} */ it) => it.type === "replaced-by");
  patient.active = isReplaced ? false : undefined;
}

/** @param {Element} patient */
export function linksOf(patient) {
  return patient.link?.map((/** @type {Element} */ { type, other }) => ({
    type,
    identifier: other.identifier,
  }));
}

/**
 * @param {Element} patient
 * @param {Memory} memory
 */
export function restoreLinks(patient, { kept, conversion }) {
  for (const { type, identifier } of kept?.links ?? []) link(patient, type, identifier, conversion);
}
