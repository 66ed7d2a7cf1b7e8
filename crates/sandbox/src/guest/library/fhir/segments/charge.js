// FT1: a ChargeItem. The guide has no table for it.

import { rules, set, within } from "../rules.js";
import { V2, V3 } from "../tables/coding-systems.js";
import { concept, fixedConcept, keptAsSent } from "../types/codes.js";
import { absent } from "../types/extensions.js";
import { fillerNumber, plainId } from "../types/identifiers.js";
import { codedOrganization, practitioner } from "../types/parties.js";
import { listOf, number, text } from "../types/primitives.js";
import { money } from "../types/quantities.js";
import { dateTime, period } from "../types/time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Segment } from "../v2/segment.js" */

const FT1 = rules("ChargeItem", [
  [2, "identifier[]", plainId("transaction")],
  [
    4,
    "occurrenceDateTime",
    (value, it) => (value.peek(2) ? undefined : dateTime(value.part(1), it)),
  ],
  [4, "occurrencePeriod", (value, it) => (value.peek(2) ? period(value, it) : undefined)],
  [5, "enteredDate", dateTime],
  [7, "code", concept],
  [8, "code.text", text],
  [9, "note[0].text", text],
  [10, "quantity.value", number],
  [11, "priceOverride", money],
  [13, "costCenter", codedOrganization],
  [19, "reason[]", concept],
  [20, "performer[]", performer(`${V3}ParticipationType`, "PRF")],
  [21, "performer[]", performer(`${V2}0443`, "OP")],
  [23, "supportingInformation[]", within(fillerNumber, (identifier) => ({ identifier }))],
  [24, "enterer", practitioner],
  [25, "code.coding[]", within(concept, ({ coding }) => coding)],
  [29, "productCodeableConcept", concept],
]);

/**
 * @param {string} system
 * @param {string} code
 */
function performer(system, code) {
  return within(practitioner, (actor) => ({ function: fixedConcept(system, code), actor }));
}

/**
 * @param {Segment} ft1
 * @param {Conversion} conversion
 */
export function mapFT1(ft1, conversion) {
  const charge = conversion.open({
    resourceType: "ChargeItem",
    status: "unknown",
    subject: conversion.subject(),
    context: conversion.reference("Encounter"),
    account: listOf(conversion.reference("Account")),
  });
  conversion.apply(ft1, FT1, charge);
  charge.code ??= absent();
  // A credit, a payment or an adjustment must not be billed as a charge.
  const type = ft1.field(6, "ChargeItem.status");
  if (type?.peek() === "CG") charge.status = type.get() && "billable";
  else if (type) set(charge, "status", keptAsSent(type, conversion, "unknown"));

  const facts = [ft1.peek(2) ?? conversion.messageKey(), ft1.peek(4), ft1.peek(6), ft1.peek(7)];
  conversion.saveBy(charge, facts, conversion.updates("ChargeItem", true));
}
