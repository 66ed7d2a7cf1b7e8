// OBR in a result: the DiagnosticReport.

import { Memory } from "../memory.js";
import { rules, unless, when, within } from "../rules.js";
import { V3 } from "../tables/coding-systems.js";
import { CONFIDENTIALITIES } from "../tables/orders.js";
import { REPORT_STATUSES, SERVICE_SECTIONS } from "../tables/results.js";
import { codeFrom, codingFrom, concept, conceptFrom, fixedConcept } from "../types/codes.js";
import { CORE, absent } from "../types/extensions.js";
import { practitionerAtWork } from "../types/parties.js";
import { listOf } from "../types/primitives.js";
import { dateTime, endOf, instant } from "../types/time.js";
import { withEarlierResults } from "./known-results.js";
import { recallVisit } from "./known-visit.js";
import { numbersOf } from "./order-numbers.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Order } from "./order-groups.js" */

const DESCRIPTION = { fields: { OBR: [22, 25] }, lists: ["SPM"] };
const hasEnd = (/** @type {Segment} */ obr) => obr.peek(8);

const OBR = rules("DiagnosticReport", [
  [4, "code", concept],
  [7, "effectiveDateTime", unless(8, dateTime)],
  [7, "effectivePeriod.start", when(hasEnd, dateTime)],
  [8, "effectivePeriod.end", endOf(7)],
  [22, "issued", instant],
  [24, "category[]", conceptFrom(SERVICE_SECTIONS)],
  [25, "status", codeFrom(REPORT_STATUSES, "unknown")],
  [32, "resultsInterpreter[]", practitionerAtWork],
  [33, "resultsInterpreter[]", practitionerAtWork],
  [34, "performer[]", performer("SPRF")],
  [35, "performer[]", performer("TRANS")],
]);

const ORC = rules("DiagnosticReport", [[28, "meta.security[]", codingFrom(CONFIDENTIALITIES)]]);

/** @param {string} code */
function performer(code) {
  return within(practitionerAtWork, (reference) => {
    const valueCodeableConcept = fixedConcept(`${V3}ParticipationType`, code);
    return {
      extension: [{ url: `${CORE}event-performerFunction`, valueCodeableConcept }],
      ...reference,
    };
  });
}

/**
 * @param {Order} order
 * @param {Segment} obr
 * @param {Conversion} conversion
 * @returns {Segment[]} the specimens of earlier messages, if this one names none
 */
export function startReport(order, obr, conversion) {
  const numbers = numbersOf(order, "DiagnosticReport.identifier", conversion);
  const report = conversion.open({
    resourceType: "DiagnosticReport",
    identifier: listOf(...numbers),
    basedOn: listOf(
      conversion.reference("ServiceRequest") ?? conversion.reference("MedicationRequest"),
    ),
    subject: conversion.reference("Patient"),
  });
  const isUpdate = conversion.updates("DiagnosticReport", conversion.type.isResult);
  const { reference } = conversion.saveBy(report, factsOf(numbers, obr, conversion), isUpdate);
  const memory = isUpdate ? new Memory(conversion, "DiagnosticReport", reference) : undefined;
  const specimens = order.segments.filter(({ name }) => name === "SPM");
  const earlier = memory?.complete([obr, ...specimens], DESCRIPTION) ?? [];
  const visit = memory && recallVisit(memory);
  report.encounter = conversion.reference("Encounter");

  conversion.apply(obr, OBR, report);
  if (order.ORC) conversion.apply(order.ORC, ORC, report);
  report.status ??= "unknown";
  report.code ??= absent();
  memory?.keep({ visit, results: withEarlierResults(order, report, memory) });
  return earlier;
}

/**
 * One accession often has several panels, and one culture a panel for each organism.
 * @param {import("../transaction.js").Identifier[]} numbers
 * @param {Segment} obr
 * @param {Conversion} conversion
 */
function factsOf(numbers, obr, conversion) {
  const panel = [obr.peek(4) ?? obr.peek(4, 2), obr.peek(26, 2)];
  const filler = numbers.find(({ type }) => type.coding[0].code === "FILL");
  if (filler) return [filler.system, filler.value, ...panel];
  // A standing order has one placer number for all its results.
  const occasion = obr.peek(7) ?? (numbers[0] ? undefined : conversion.messageKey());
  return [numbers[0]?.system, numbers[0]?.value, occasion, ...panel];
}
