// IN1 and IN3: a Coverage, and its case manager.

import { append, rules, unless } from "../rules.js";
import { SNOMED, TERMINOLOGY } from "../tables/coding-systems.js";
import { concept, fixedConcept } from "../types/codes.js";
import { address, contactPoint } from "../types/contacts.js";
import { R5, absent, extension } from "../types/extensions.js";
import { extendedId, plainId } from "../types/identifiers.js";
import { humanNames } from "../types/names.js";
import { describe, mention, organization } from "../types/parties.js";
import { positiveCount, text } from "../types/primitives.js";
import { date, dateTime, endOf } from "../types/time.js";
import { sex } from "./patient.js";
import { relationship } from "./related-person.js";
import { joinCareTeam } from "./role.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */

const insurerId = extendedId("insurer");

/** The guide lacks IN1-3, IN1-7 to IN1-9, IN1-22 and IN1-36, by which a claim is made. */
const IN1 = rules("Coverage", [
  [2, "identifier[]", plainId("plan")],
  [8, "class[]", group],
  [10, "policyHolder.identifier", unless(11, extendedId("employer"))],
  [11, "policyHolder", organization],
  [12, "period.start", dateTime],
  [13, "period.end", endOf(12)],
  [15, "type", concept],
  [17, "relationship", relationship],
  [22, "order", positiveCount],
  [36, "subscriberId", text],
  [
    49,
    "extension[]",
    extension(`${R5}Coverage.subscriberId`, "valueIdentifier", extendedId("subscriber")),
  ],
]);

const SUBSCRIBER = rules("RelatedPerson", [
  [16, "name[]", humanNames],
  [18, "birthDate", date],
  [19, "address[]", address],
  [43, "gender", sex],
]);

/** @param {Value} value */
function group(value) {
  const id = text(value);
  const type = fixedConcept(`${TERMINOLOGY}coverage-class`, "group");
  return id && { type, value: id, name: value.segment.field(9)?.get(1) };
}

/**
 * @param {Segment} in1
 * @param {Conversion} conversion
 */
export function mapIN1(in1, conversion) {
  const facts = [in1.peek(3) ?? in1.peek(4), in1.peek(2)];
  if (!facts.some(Boolean) && !in1.peek(36)) return;
  const isUpdate = conversion.updates("Coverage");
  const beneficiary = conversion.subject();
  const coverage = conversion.open({ resourceType: "Coverage", status: "active", beneficiary });
  conversion.apply(in1, IN1, coverage);
  coverage.payor = [payor(in1, conversion) ?? absent()];
  coverage.subscriber = subscriber(in1, isUpdate, conversion);
  const reference = conversion.saveBy(coverage, facts, isUpdate);
  const { Account } = conversion.current;
  if (Account) append(Account, "coverage", { coverage: reference, priority: coverage.order });
}

/**
 * @param {Segment} in1
 * @param {Conversion} conversion
 * @returns {Element | undefined}
 */
function payor(in1, conversion) {
  const identifier = insurerId(in1.field(3, "Coverage.payor"), conversion);
  const company = in1.field(4, "Coverage.payor");
  const reference = identifier
    ? mention(
        { resourceType: "Organization", identifier: [identifier], name: company?.get(1) },
        conversion,
      )
    : organization(company, conversion);
  describe(reference, "address", in1.all(5, "Organization.address"), address, conversion);
  describe(reference, "telecom", in1.all(7, "Organization.telecom"), contactPoint(), conversion);
  return reference;
}

/**
 * @param {Segment} in1
 * @param {boolean} isUpdate
 * @param {Conversion} conversion
 */
function subscriber(in1, isUpdate, conversion) {
  if (in1.peek(17) === "SEL") return conversion.reference("Patient");
  if (!in1.peek(16)) return undefined;
  const person = { resourceType: "RelatedPerson", patient: conversion.subject() };
  conversion.apply(in1, SUBSCRIBER, person);
  return conversion.saveBy(person, ["subscriber", in1.peek(16), in1.peek(16, 2)], isUpdate);
}

/**
 * @param {Segment} in3
 * @param {Conversion} conversion
 */
export function mapIN3(in3, conversion) {
  const display = in3.field(21, "CareTeam.participant")?.text();
  if (display) joinCareTeam({ display }, { code: [fixedConcept(SNOMED, "768832004")] }, conversion);
}
