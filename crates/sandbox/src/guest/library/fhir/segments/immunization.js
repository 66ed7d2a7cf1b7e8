// RXA, with its ORC: an Immunization.

import { Memory } from "../memory.js";
import { rules, set, when, within } from "../rules.js";
import { V2 } from "../tables/coding-systems.js";
import { COMPLETION_STATUSES, CONFIDENTIALITIES } from "../tables/orders.js";
import { codeFrom, codingFrom, concept, fixedConcept } from "../types/codes.js";
import { address } from "../types/contacts.js";
import { absent, absentPrimitive } from "../types/extensions.js";
import { location } from "../types/locations.js";
import { codedOrganization, practitioner, resolve } from "../types/parties.js";
import { listOf, text } from "../types/primitives.js";
import { amountIn } from "../types/quantities.js";
import { date, dateTime } from "../types/time.js";
import { numbersOf } from "./order-numbers.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Order } from "./order-groups.js" */

/** What registries are told to send for an amount that is not known, and for a dose not given. */
const [UNKNOWN_AMOUNT, NO_ORDER] = ["999", "9999"];
const completion = codeFrom(COMPLETION_STATUSES);

const ORC = rules("Immunization", [
  [9, "recorded", dateTime],
  [12, "performer[]", performer("OP")],
  [28, "meta.security[]", codingFrom(CONFIDENTIALITIES)],
]);

const RXA = rules("Immunization", [
  [3, "occurrenceDateTime", dateTime],
  [5, "vaccineCode", concept],
  [6, "doseQuantity", when((rxa) => rxa.peek(6) !== UNKNOWN_AMOUNT, amountIn(7))],
  [10, "performer[]", performer("AP")],
  [15, "lotNumber", text],
  [16, "expirationDate", date],
  [17, "manufacturer", codedOrganization],
  [18, "statusReason", concept],
  [19, "reasonCode[]", concept],
  [22, "recorded", dateTime],
  [27, "location", location],
]);

/** @param {string} code */
function performer(code) {
  return within(practitioner, (actor) => ({ function: fixedConcept(`${V2}0443`, code), actor }));
}

/**
 * @param {Order} order
 * @param {Conversion} conversion
 */
export function startImmunization(order, conversion) {
  const { ORC: orc, RXA: rxa } = order;
  if (!rxa) return;
  const immunization = conversion.open({
    resourceType: "Immunization",
    identifier: listOf(...numbersOf(order, "Immunization.identifier", conversion)),
    patient: conversion.subject(),
    encounter: conversion.reference("Encounter"),
  });
  conversion.apply(rxa, RXA, immunization);
  if (orc) conversion.apply(orc, ORC, immunization);
  set(immunization, "status", statusOf(rxa, conversion));
  const place = rxa.fields[28] ? resolve(immunization.location, conversion) : undefined;
  const site = place && rxa.field(28, "Location.address");
  if (site) place.address = address(site, conversion);
  if (rxa.peek(20) === "PA") immunization.isSubpotent = true;
  immunization.vaccineCode ??= absent();
  if (!immunization.occurrenceDateTime) set(immunization, "occurrenceDateTime", absentPrimitive());

  const filler = orc?.peek(3) === NO_ORDER ? undefined : orc?.peek(3);
  const dose = filler ? [orc?.peek(3, 2) ?? conversion.systems.sender, filler] : [rxa.peek(3)];
  const vaccine = filler && !order.isNumberShared ? vaccineOf(rxa, dose, conversion) : rxa.peek(5);
  conversion.saveBy(immunization, [...dose, vaccine], conversion.updates("Immunization", true));
}

/**
 * The vaccine by which a dose is found. Some senders give several vaccines one number, so it is
 * part of the name; but an update may correct it, and must still find the dose.
 * @param {Segment} rxa
 * @param {unknown[]} number
 * @param {Conversion} conversion
 */
function vaccineOf(rxa, number, conversion) {
  const name = [conversion.urls.Patient, ...number].join("|");
  const memory = new Memory(conversion, "Immunization", name);
  /** @type {string[]} */
  const known = memory.kept?.vaccines ?? [];
  const isChange = rxa.peek(21) === "U" || rxa.peek(21) === "D";
  const vaccine = isChange && known.length === 1 ? known[0] : (rxa.peek(5) ?? "");
  memory.keep({ vaccines: [...new Set([...known, vaccine])] });
  return vaccine;
}

/**
 * @param {Segment} rxa
 * @param {Conversion} conversion
 */
function statusOf(rxa, conversion) {
  if (rxa.field(21, "Immunization.status")?.get() === "D") return "entered-in-error";
  const stated = completion(rxa.field(20, "Immunization.status"), conversion);
  return stated ?? (rxa.peek(18) ? "not-done" : "completed");
}
