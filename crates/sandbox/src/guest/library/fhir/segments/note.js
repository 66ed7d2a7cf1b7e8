// NTE: a note on whatever the segment before it describes.

import { append, rules } from "../rules.js";
import { textAttachment } from "../types/attachments.js";
import { wording } from "../types/codes.js";
import { R5 } from "../types/extensions.js";
import { practitioner } from "../types/parties.js";
import { lines } from "../types/primitives.js";
import { dateTime } from "../types/time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Segment } from "../v2/segment.js" */

const OF_AN_ORDER = ["DiagnosticReport", "MedicationRequest", "Immunization", "ServiceRequest"];
/** By the segment before it. The first of these types that there is takes the note. */
const OWNERS = new Map(
  Object.entries({
    OBX: ["Observation", "DocumentReference"],
    ORC: OF_AN_ORDER,
    OBR: OF_AN_ORDER,
    RXO: OF_AN_ORDER,
    RXE: OF_AN_ORDER,
    RXD: ["MedicationDispense"],
    RXA: ["Immunization"],
    SPM: ["Specimen"],
    AL1: ["AllergyIntolerance"],
    IAM: ["AllergyIntolerance"],
    DG1: ["Condition"],
    PRB: ["Condition"],
    PR1: ["Procedure"],
    FT1: ["ChargeItem"],
    TXA: ["DocumentReference"],
    ...Object.fromEntries(
      ["SCH", "AIS", "AIG", "AIL", "AIP"].map((name) => [name, ["Appointment"]]),
    ),
  }),
);
/** These have no `note` in R4. */
const WITHOUT_NOTE = ["Appointment", "DiagnosticReport"];

/** @param {string} element */
function annotation(element) {
  return rules(element, [
    [5, "authorReference", practitioner],
    [6, "time", dateTime],
  ]);
}

const ANNOTATIONS = new Map(
  [...OWNERS.values()].flat().map((type) => [type, annotation(elementOf(type))]),
);

/** @param {string} type */
function elementOf(type) {
  if (type === "DocumentReference") return "DocumentReference.content";
  return WITHOUT_NOTE.includes(type) ? `${type}.extension(note)` : `${type}.note`;
}

/**
 * @param {Segment} nte
 * @param {Conversion} conversion
 */
export function mapNTE(nte, conversion) {
  const type = OWNERS.get(nte.parent?.name ?? "")?.find((type) => conversion.current[type]);
  const owner = type && conversion.current[type];
  if (!type || !owner) return;
  const comment = nte.field(3, elementOf(type));
  const text = (comment && lines(comment)) ?? wording(nte.field(9, elementOf(type)));
  if (!text) return;
  if (type === "DocumentReference") {
    return append(owner, "content", { attachment: textAttachment(text) });
  }

  const note = conversion.apply(nte, ANNOTATIONS.get(type) ?? [], { text });
  if (!WITHOUT_NOTE.includes(type)) return append(owner, "note", note);
  append(owner, "extension", { url: `${R5}${type}.note`, valueAnnotation: note });
}
