// PR1: a Procedure.

import { rules, within } from "../rules.js";
import { SNOMED } from "../tables/coding-systems.js";
import { concept, fixedConcept } from "../types/codes.js";
import { entityId } from "../types/identifiers.js";
import { location } from "../types/locations.js";
import { practitioner } from "../types/parties.js";
import { count, text } from "../types/primitives.js";
import { dateTime, hasTime, plusSeconds } from "../types/time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Segment } from "../v2/segment.js" */

const [ANESTHESIOLOGIST, SURGEON] = ["88189002", "304292004"];
const procedureId = entityId("procedure");

const PR1 = rules("Procedure", [
  [3, "code", concept],
  [4, "code.text", text],
  [5, "performedDateTime", dateTime],
  [6, "category", concept],
  [8, "performer[]", performer(ANESTHESIOLOGIST)],
  [11, "performer[]", performer(SURGEON)],
  [12, "performer[]", performer()],
  [15, "reasonCode[]", concept],
  [19, "identifier[]", procedureId],
  [23, "location", location],
  [25, "partOf[]", within(procedureId, (identifier) => ({ type: "Procedure", identifier }))],
]);

/** @param {string} [code] */
function performer(code) {
  return within(practitioner, (actor) => ({ function: code && fixedConcept(SNOMED, code), actor }));
}

/**
 * @param {Segment} pr1
 * @param {Conversion} conversion
 */
export function mapPR1(pr1, conversion) {
  conversion.close(["Procedure"]);
  const code = pr1.peek(3) ?? pr1.peek(3, 2) ?? pr1.peek(4);
  if (!code && !pr1.peek(19)) return;
  const procedure = conversion.open({
    resourceType: "Procedure",
    // PR1 does not say whether it is planned or done.
    status: pr1.field(20, "Procedure.status")?.get() === "D" ? "entered-in-error" : "unknown",
    subject: conversion.subject(),
    encounter: conversion.reference("Encounter"),
  });
  const start = conversion.apply(pr1, PR1, procedure).performedDateTime;
  const minutes = hasTime(start) ? count(pr1.field(7, "Procedure.performedPeriod")) : undefined;
  if (minutes !== undefined) {
    procedure.performedPeriod = { start, end: plusSeconds(start, minutes * 60) };
    delete procedure.performedDateTime;
  }
  const isSource = conversion.type.isAdministrative || pr1.peek(20) !== undefined;
  const facts = [conversion.urls.Encounter, ...(pr1.peek(19) ? [pr1.peek(19)] : [code, start])];
  conversion.saveBy(procedure, facts, conversion.updates("Procedure", isSource));
}
