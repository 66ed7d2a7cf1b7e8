// RXO, RXE, RXR, RXC and RXD: a MedicationRequest, its Medication, and a MedicationDispense.
//
// The guide maps RXO and RXR. RXE, which is the pharmacy's version of RXO, follows their example.

import { append, rules, unless, when, within } from "../rules.js";
import { UCUM } from "../tables/coding-systems.js";
import {
  ADMINISTRATION_METHODS,
  CONFIDENTIALITIES,
  PRIORITIES,
  ROUTES,
  SUBSTITUTIONS,
} from "../tables/orders.js";
import { BODY_PARTS } from "../tables/specimens.js";
import { codeFrom, codingFrom, concept, conceptFrom, wording } from "../types/codes.js";
import { absent } from "../types/extensions.js";
import { entityId, plainId } from "../types/identifiers.js";
import { practitioner } from "../types/parties.js";
import { count, listOf, number, text } from "../types/primitives.js";
import { amountIn, measured, quantity, range } from "../types/quantities.js";
import { dateTime } from "../types/time.js";
import { timingInTq, timingOf, timingRules } from "../types/timing.js";
import { isSuperseded } from "./order-groups.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Convert, Element, Row } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */
/** @import { Order } from "./order-groups.js" */

const DOSAGE = "MedicationRequest.dosageInstruction";
const DISCONTINUING = ["DC", "DR", "OD"];
const substitution = conceptFrom(SUBSTITUTIONS);
const route = conceptFrom(ROUTES);
const site = conceptFrom(BODY_PARTS);

const ORC = rules("MedicationRequest", [
  [4, "groupIdentifier", entityId("placer-group", "PGN")],
  [16, "statusReason", concept],
  [28, "meta.security[]", codingFrom(CONFIDENTIALITIES)],
]);

const RXO = {
  request: rules("MedicationRequest", [
    [6, "note[]", within(wording, (text) => ({ text }))],
    [9, "substitution.allowedCodeableConcept", substitution],
    [11, "dispenseRequest.quantity", amountIn(12)],
    [13, "dispenseRequest.numberOfRepeatsAllowed", count],
    [14, "requester", practitioner],
    [20, "reasonCode[]", concept],
  ]),
  dosage: rules(DOSAGE, [
    ...dose(2),
    [7, "additionalInstruction[]", concept],
    [23, "maxDosePerPeriod", daily],
  ]),
  medication: medicationRules({ code: 1, form: 5, strength: 18, volume: 25 }),
};

const RXE = {
  request: rules("MedicationRequest", [
    [9, "substitution.allowedCodeableConcept", substitution],
    [10, "dispenseRequest.quantity", amountIn(11)],
    [12, "dispenseRequest.numberOfRepeatsAllowed", count],
    [13, "requester", practitioner],
    [15, "identifier[]", plainId("prescription")],
    [21, "note[]", within(wording, (text) => ({ text }))],
    [27, "reasonCode[]", concept],
  ]),
  dosage: rules(DOSAGE, [
    ...dose(3),
    [1, "timing", timingInTq],
    [1, "asNeededBoolean", asNeededInTq],
    [7, "additionalInstruction[]", concept],
    [19, "maxDosePerPeriod", daily],
    [23, "doseAndRate[0].rateQuantity", amountIn(24)],
  ]),
  medication: medicationRules({ code: 2, form: 6, strength: 25, volume: 33 }),
};

const RXR = rules(DOSAGE, [
  [1, "route", route],
  [2, "site", site],
  [4, "method", conceptFrom(ADMINISTRATION_METHODS)],
  [5, "additionalInstruction[]", concept],
]);

const RXR_OF_VACCINE = rules("Immunization", [
  [1, "route", route],
  [2, "site", site],
]);

const RXC = rules("Medication.ingredient", [
  [2, "itemCodeableConcept", concept],
  [3, "strength", within(amountIn(4), (numerator) => ({ numerator, denominator: { value: 1 } }))],
]);

const TQ1 = rules(DOSAGE, [
  [3, "asNeededBoolean", (value) => asNeeded(value.part(1))],
  [9, "asNeededBoolean", asNeeded],
  [10, "additionalInstruction[]", within(text, (text) => ({ text }))],
  [11, "text", text],
]);
const TQ1_DOSE = rules(DOSAGE, [[2, "doseAndRate[0].doseQuantity", quantity]]);
const TQ1_PRIORITY = rules("MedicationRequest", [[9, "priority", codeFrom(PRIORITIES)]]);
const TIMING = timingRules(`${DOSAGE}.timing`);

const RXD = rules("MedicationDispense", [
  [2, "medicationCodeableConcept", concept],
  [3, "whenHandedOver", dateTime],
  [4, "quantity", amountIn(5)],
  [7, "identifier[]", plainId("prescription")],
  [9, "note[]", within(text, (text) => ({ text }))],
  [10, "performer[]", within(practitioner, (actor) => ({ actor }))],
  [15, "dosageInstruction[0].additionalInstruction[]", concept],
  [33, "type", concept],
]);

/** @param {Value | undefined} value a priority or a repeat pattern */
function asNeeded(value) {
  if (!value?.peek()?.startsWith("PRN")) return undefined;
  value.get();
  return true;
}

/** @param {Value} tq */
function asNeededInTq(tq) {
  return asNeeded(tq.part(6)) ?? asNeeded(tq.part(2));
}

/**
 * @param {number} least the field of the least amount, which the most and the units follow
 * @returns {Row[]}
 */
function dose(least) {
  /** @type {Convert} */
  const doseRange = (value, conversion) =>
    range(value, value.segment.field(least + 1), value.segment.field(least + 2), conversion);
  return [
    [least, "doseAndRate[0].doseQuantity", unless(least + 1, amountIn(least + 2))],
    [least, "doseAndRate[0].doseRange", when((segment) => segment.peek(least + 1), doseRange)],
  ];
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function daily(value, conversion) {
  const numerator = quantity(value, conversion);
  return numerator && { numerator, denominator: { value: 1, system: UCUM, code: "d" } };
}

/** @param {{ code: number, form: number, strength: number, volume: number }} fields */
function medicationRules({ code, form, strength, volume }) {
  /** @type {Convert} */
  const ingredient = (value, conversion) => {
    const { segment } = value;
    const numerator = amountIn(strength + 1)(value, conversion);
    const amount = numerator && number(segment.field(volume));
    const denominator = amount
      ? measured(amount, segment.field(volume + 1), conversion)
      : { value: 1 };
    const itemCodeableConcept = concept(segment.repetitions(code)[0], conversion) ?? absent();
    return numerator && { itemCodeableConcept, strength: { numerator, denominator } };
  };
  return rules("Medication", [
    [code, "code", concept],
    [form, "form", concept],
    [strength, "ingredient[]", ingredient],
  ]);
}

/**
 * A MedicationRequest tells an order that was stopped from one that never began.
 * @param {string} status of a ServiceRequest
 * @param {Order} order
 */
export function medicationStatus(status, { ORC }) {
  if (status !== "revoked") return status;
  const isStopped = DISCONTINUING.includes(ORC?.peek(1) ?? "") || ORC?.peek(5) === "DC";
  return isStopped ? "stopped" : "cancelled";
}

/**
 * @param {Order} order
 * @param {Element} request
 * @param {Conversion} conversion
 */
export function describeMedicationRequest(order, request, conversion) {
  const { ORC: orc, RXE: encoded, RXO: requested } = order;
  const [segment, mapping] = encoded ? [encoded, RXE] : [requested, RXO];
  /** @type {Element} */
  const dosage = (order.dosage = {});
  /** @type {Element} */
  const medication = conversion.open({ resourceType: "Medication" });
  if (orc) conversion.apply(orc, ORC, request);
  if (segment) {
    conversion.apply(segment, mapping.request, request);
    conversion.apply(segment, mapping.dosage, dosage);
    conversion.apply(segment, mapping.medication, medication);
  }
  request.intent = encoded || !requested ? "order" : "original-order";
  request.dosageInstruction = [dosage];
  const tq = order.segments.some(({ name }) => name === "TQ1")
    ? undefined
    : orc?.field(7, `${DOSAGE}.timing`);
  if (tq) dosage.timing ??= timingInTq(tq, conversion);
  if (tq) dosage.asNeededBoolean ??= asNeededInTq(tq);
  conversion.finishers.push(() => finish(request, medication, conversion));
}

/**
 * @param {Element} request
 * @param {Element} medication
 * @param {Conversion} conversion
 */
function finish(request, medication, { transaction }) {
  const isFilled = (/** @type {Element} */ it) =>
    Object.values(it).some((part) => part !== undefined);
  // RXR follows the last TQ1, and holds for every step.
  const [{ route, site, method }, ...steps] = request.dosageInstruction;
  for (const step of steps) Object.assign(step, { route, site, method });
  request.dosageInstruction = listOf(...request.dosageInstruction.filter(isFilled));
  if (!medication.form && !medication.ingredient) {
    request.medicationCodeableConcept ??= medication.code ?? absent();
    return;
  }
  const display = medication.code?.text ?? medication.code?.coding?.[0].display;
  const reference = transaction.addNamed(medication, JSON.stringify(medication), false);
  request.medicationReference = { reference, display };
}

/**
 * @param {Segment} tq1
 * @param {Element} request
 * @param {Conversion} conversion
 */
export function addDosageTiming(tq1, request, conversion) {
  const { order } = conversion;
  if (!order?.dosage || isSuperseded(tq1, order)) return;
  // Each further TQ1 is another step, as in a dose that tapers.
  /** @type {Element} */
  const dosage = order.isTimed ? {} : order.dosage;
  if (order.isTimed) append(request, "dosageInstruction", dosage);
  order.isTimed = true;
  conversion.apply(tq1, TQ1, dosage);
  conversion.apply(tq1, TQ1_PRIORITY, request);
  addDose(tq1, dosage, order, conversion);
  dosage.timing ??= timingOf(tq1, TIMING, `${DOSAGE}.timing`, conversion);
}

/**
 * A step has the dose of its order, unless TQ1-2 has units and so is a dose of its own.
 * @param {Segment} tq1
 * @param {Element} step
 * @param {Order} order
 * @param {Conversion} conversion
 */
function addDose(tq1, step, order, conversion) {
  const ordered = order.RXE ? order.RXE.peek(3) : order.RXO?.peek(2);
  const [amount, units] = [tq1.peek(2), tq1.peek(2, 2)];
  if (ordered && !units) step.doseAndRate = order.dosage?.doseAndRate;
  if (!step.doseAndRate) conversion.apply(tq1, TQ1_DOSE, step);
  else if (amount && Number(amount) !== (units ? Number(ordered) : 1)) {
    tq1.field(2, `${DOSAGE}.doseAndRate`)?.refuse("it differs from the dose that is ordered");
  }
}

/**
 * @param {Segment} rxr
 * @param {Conversion} conversion
 */
export function mapRXR(rxr, conversion) {
  const { order, current } = conversion;
  if (current.Immunization) conversion.apply(rxr, RXR_OF_VACCINE, current.Immunization);
  else if (order?.dosage && !isSuperseded(rxr, order)) conversion.apply(rxr, RXR, order.dosage);
}

/**
 * @param {Segment} rxc
 * @param {Conversion} conversion
 */
export function mapRXC(rxc, conversion) {
  const { order, current } = conversion;
  if (!order?.dosage || !current.Medication || isSuperseded(rxc, order)) return;
  if (rxc.parent?.name === "RXD" || !(rxc.peek(2) ?? rxc.peek(2, 2))) return;
  append(current.Medication, "ingredient", conversion.apply(rxc, RXC, {}));
}

/**
 * @param {Segment} rxd
 * @param {Conversion} conversion
 */
export function mapRXD(rxd, conversion) {
  const dispense = conversion.open({
    resourceType: "MedicationDispense",
    status: "completed",
    subject: conversion.reference("Patient"),
    context: conversion.reference("Encounter"),
    authorizingPrescription: listOf(conversion.reference("MedicationRequest")),
  });
  conversion.apply(rxd, RXD, dispense);
  dispense.medicationCodeableConcept ??= absent();
  const facts = [conversion.urls.MedicationRequest, rxd.peek(1), rxd.peek(3)];
  conversion.saveBy(dispense, facts, conversion.updates("MedicationDispense", true));
}
