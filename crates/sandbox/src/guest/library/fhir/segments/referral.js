// RF1 and PRD: a referral, which is a ServiceRequest. The guide has no tables for them.

import { append, rules } from "../rules.js";
import { PRIORITIES, REFERRAL_STATUSES } from "../tables/orders.js";
import { codeFrom, concept } from "../types/codes.js";
import { address, contactPoint } from "../types/contacts.js";
import { entityId, license } from "../types/identifiers.js";
import { humanNames } from "../types/names.js";
import { dateTime, endOf } from "../types/time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Segment } from "../v2/segment.js" */

const RF1 = rules("ServiceRequest", [
  [1, "status", codeFrom(REFERRAL_STATUSES, "unknown")],
  [2, "priority", codeFrom({ ...PRIORITIES, name: "HL70280" })],
  [3, "code", concept],
  [5, "category[]", concept],
  [6, "identifier[]", entityId("referral")],
  [7, "occurrencePeriod.start", dateTime],
  [8, "occurrencePeriod.end", endOf(7)],
  [9, "authoredOn", dateTime],
  [10, "reasonCode[]", concept],
  [11, "identifier[]", entityId("referral-external")],
]);

const PRD = rules("Practitioner", [
  [2, "name[]", humanNames],
  [3, "address[]", address],
  [5, "telecom[]", contactPoint()],
  [7, "identifier[]", license],
]);

/**
 * @param {Segment} rf1
 * @param {Conversion} conversion
 */
export function mapRF1(rf1, conversion) {
  const subject = conversion.subject();
  const referral = conversion.open({ resourceType: "ServiceRequest", intent: "order", subject });
  const identifier = conversion.apply(rf1, RF1, referral).identifier?.[0];
  referral.status = conversion.type.event === "I14" ? "revoked" : (referral.status ?? "unknown");
  const isUpdate = conversion.updates("ServiceRequest", true);
  if (identifier) conversion.save(referral, identifier, isUpdate);
  else conversion.saveBy(referral, [conversion.messageKey()], isUpdate);
}

/**
 * @param {Segment} prd
 * @param {Conversion} conversion
 */
export function mapPRD(prd, conversion) {
  const referral = conversion.current.ServiceRequest;
  const role = prd.peek(1);
  if (!referral || !prd.peek(2) || !(role === "RT" || (role === "RP" && !referral.requester))) {
    return;
  }
  prd.field(1, role === "RP" ? "ServiceRequest.requester" : "ServiceRequest.performer")?.get();
  const person = conversion.apply(prd, PRD, { resourceType: "Practitioner" });
  const who = { reference: conversion.transaction.addNamed(person, JSON.stringify(person), false) };
  if (role === "RP") referral.requester = who;
  else append(referral, "performer", who);
}
