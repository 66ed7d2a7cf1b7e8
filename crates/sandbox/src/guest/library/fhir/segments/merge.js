// MRG: retires a patient's earlier record or account, and links the records both ways.

import { at } from "../errors.js";
import { Memory } from "../memory.js";
import { rules } from "../rules.js";
import { extendedId } from "../types/identifiers.js";
import { humanNames } from "../types/names.js";
import {
  accountId,
  chooseIdentifier,
  describePatient,
  patientId,
  setOthersApart,
  typeOf,
} from "./patient.js";
import { link, linksOf, restoreLinks } from "./patient-links.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Identifier } from "../transaction.js" */
/** @import { Segment } from "../v2/segment.js" */

const PATIENT_MERGES = ["A18", "A34", "A36", "A39", "A40", "A47"];
const ACCOUNT_MERGES = ["A35", "A36", "A41"];

const PRIOR_IDENTIFIERS = rules("Patient", [
  [1, "identifier[]", patientId],
  [2, "identifier[]", extendedId("patient-alternate")],
  [4, "identifier[]", extendedId("patient-external")],
]);

const PRIOR_NAME = rules("Patient", [[7, "name[]", humanNames]]);

/**
 * @param {Segment} mrg
 * @param {Conversion} conversion
 */
export function mapMRG(mrg, conversion) {
  const { event } = conversion.type;
  const { Patient } = conversion.current;
  if (Patient && PATIENT_MERGES.includes(event)) mergePatient(mrg, Patient, conversion);
  if (ACCOUNT_MERGES.includes(event)) retireAccount(mrg, conversion);
}

/**
 * @param {Segment} mrg
 * @param {Element} survivor
 * @param {Conversion} conversion
 */
function mergePatient(mrg, survivor, conversion) {
  const surviving = chooseIdentifier(survivor.identifier, conversion) ?? survivor.identifier[0];
  const retired = conversion.apply(mrg, PRIOR_IDENTIFIERS, { resourceType: "Patient" });
  /** @type {Identifier[]} */
  const named = retired.identifier ?? [];
  if (named.length === 0) {
    throw at("MRG-1", new Error("the merge does not say which record is to be retired"));
  }
  const others = named.filter((identifier) => !isSame(identifier, surviving));
  const alike = others.filter(({ system }) => system === surviving.system);
  const identifier =
    alike.find((it) => typeOf(it) === typeOf(surviving)) ??
    alike.find((it) => !typeOf(it) || !typeOf(surviving)) ??
    chooseIdentifier(others, conversion);
  if (!identifier) {
    conversion.notes.push("MRG names no record but the one in PID, so none is retired");
    return mrg.discredit("Patient");
  }
  setOthersApart(others, identifier, conversion);
  link(survivor, "replaces", identifier, conversion);
  retired.identifier = others.filter(
    (one) => !survivor.identifier.some((/** @type {Identifier} */ other) => isSame(one, other)),
  );

  const memory = new Memory(conversion, "Patient", identifier);
  memory.segments = memory.earlier();
  const pid = memory.segments.find(({ name }) => name === "PID");
  if (pid) describePatient(pid, retired, conversion);
  if (!retired.name) conversion.apply(mrg, PRIOR_NAME, retired);
  conversion.transaction.add(retired, identifier, true);
  restoreLinks(retired, memory);
  link(retired, "replaced-by", surviving, conversion);
  mrg.credit(1, "Patient.link");
  memory.keep({ links: linksOf(retired) });
}

/**
 * @param {Identifier} one
 * @param {Identifier} other
 */
function isSame(one, other) {
  return one.system === other.system && one.value === other.value;
}

/**
 * @param {Segment} mrg
 * @param {Conversion} conversion
 */
function retireAccount(mrg, conversion) {
  const identifier = accountId(mrg.field(3, "Account.identifier"), conversion);
  const surviving = conversion.current.Account?.identifier[0];
  if (!identifier || (surviving && isSame(identifier, surviving))) return;
  const subject = [conversion.subject()];
  const account = {
    resourceType: "Account",
    identifier: [identifier],
    status: "inactive",
    subject,
  };
  conversion.transaction.add(account, identifier, true);
}
