// What ORC, OBR and TQ1 say of an order for a service.

import { append, rules, when, within } from "../rules.js";
import { CONFIDENTIALITIES, ORDER_TYPES, PRIORITIES } from "../tables/orders.js";
import { codeFrom, codingFrom, concept, conceptFrom, onlyFrom } from "../types/codes.js";
import { contactPoint } from "../types/contacts.js";
import { CORE, extension } from "../types/extensions.js";
import { entityId, extendedId, fillerNumber, pair, placerNumber } from "../types/identifiers.js";
import { text } from "../types/primitives.js";
import { quantity } from "../types/quantities.js";
import { dateTime } from "../types/time.js";
import { timingInTq, timingOf, timingRules } from "../types/timing.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */
/** @import { Order } from "./order-groups.js" */

const note = within(text, (text) => ({ text }));
const priority = codeFrom(PRIORITIES);
const knownPriority = onlyFrom(PRIORITIES);
const groupNumber = entityId("placer-group", "PGN");
const parentNumbers = pair(placerNumber, fillerNumber);
const otherPlacerNumber = extendedId("placer-alternate", "PLAC");
const callbackNumber = extension(
  `${CORE}servicerequest-order-callback-phone-number`,
  "valueContactPoint",
  contactPoint(),
);

const ORC = rules("ServiceRequest", [
  [4, "requisition", groupNumber],
  [8, "basedOn[]", parentOrder],
  [14, "extension[]", callbackNumber],
  [16, "extension[]", extension(`${CORE}request-statusReason`, "valueCodeableConcept", concept)],
  [28, "meta.security[]", codingFrom(CONFIDENTIALITIES)],
  [29, "locationCode[]", conceptFrom(ORDER_TYPES)],
  [33, "identifier[]", otherPlacerNumber],
  [38, "identifier[]", entityId("filler-group", "FGN")],
]);

const OBR = rules("ServiceRequest", [
  [4, "code", concept],
  [5, "priority", priority],
  [13, "note[]", note],
  [17, "extension[]", callbackNumber],
  [29, "basedOn[]", parentOrder],
  [31, "reasonCode[]", concept],
  [46, "orderDetail[]", when(hasCode, concept)],
  [47, "orderDetail[]", when(hasCode, concept)],
  [53, "identifier[]", otherPlacerNumber],
]);

const TQ1 = rules("ServiceRequest", [
  [2, "quantityQuantity", quantity],
  [9, "priority", priority],
  [10, "note[]", note],
  [11, "note[]", note],
]);
const TIMING = timingRules("ServiceRequest.occurrenceTiming");

/** @param {Segment} obr */
function hasCode(obr) {
  return obr.peek(4) ?? obr.peek(4, 2);
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function parentOrder(value, conversion) {
  return parentNumbers(value, conversion)?.map((identifier) => ({
    type: "ServiceRequest",
    identifier,
  }));
}

/**
 * @param {Order} order
 * @param {Element} request
 * @param {Conversion} conversion
 */
export function describeServiceRequest({ ORC: orc, OBR: obr, segments }, request, conversion) {
  if (orc) conversion.apply(orc, ORC, request);
  if (obr) conversion.apply(obr, OBR, request);
  if (obr?.peek(11) === "G" && obr.field(11, "ServiceRequest.intent")?.get()) {
    request.intent = "reflex-order";
  }

  const element = "ServiceRequest.occurrenceTiming";
  const tq = orc?.field(7, element) ?? obr?.field(27, element);
  if (tq) {
    const hasTq1 = segments.some(({ name }) => name === "TQ1");
    if (!hasTq1) request.quantityQuantity = quantity(tq.part(1), conversion);
    if (!hasTq1) request.occurrenceTiming = timingInTq(tq, conversion);
    request.priority ??= knownPriority(tq.part(6));
    const text = tq.get(8);
    append(request, "note", text && { text });
  }
  if (!request.occurrenceTiming && !segments.some(({ name }) => name === "TQ1")) {
    request.occurrenceDateTime = dateTime(
      obr?.field(6, "ServiceRequest.occurrenceDateTime"),
      conversion,
    );
  }
}

/**
 * @param {Segment} tq1
 * @param {Element} request
 * @param {Conversion} conversion
 */
export function addTiming(tq1, request, conversion) {
  // A ServiceRequest has one timing, and parts of a second must not be mixed into it.
  if (request.occurrenceTiming) return;
  conversion.apply(tq1, TQ1, request);
  request.occurrenceTiming = timingOf(tq1, TIMING, "ServiceRequest.occurrenceTiming", conversion);
}
