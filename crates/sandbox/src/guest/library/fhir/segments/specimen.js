// SPM, and the fields of OBR that older versions use in its place: a Specimen.

import { append, rules, unless, when, within } from "../rules.js";
import {
  ADDITIVES,
  AVAILABILITIES,
  BODY_SITES,
  COLLECTION_METHODS,
  SPECIMEN_CONDITIONS,
  SPECIMEN_TYPES,
} from "../tables/specimens.js";
import { codeFrom, concept, conceptFrom, wording } from "../types/codes.js";
import { entityId, extendedId, pair } from "../types/identifiers.js";
import { practitioner, resolve } from "../types/parties.js";
import { text } from "../types/primitives.js";
import { quantity } from "../types/quantities.js";
import { dateTime, endOf, period } from "../types/time.js";
import { isPopulated } from "../v2/value.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Convert } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Order } from "./order-groups.js" */

const placerId = entityId("placer-specimen", "PLAC");
const fillerId = entityId("filler-specimen", "FILL");
const specimenType = conceptFrom(SPECIMEN_TYPES);
const additive = conceptFrom(ADDITIVES);
const condition = conceptFrom(SPECIMEN_CONDITIONS);
const asNote = (/** @type {string} */ text) => ({ text });
const hasEnd = (/** @type {Segment} */ spm) => spm.peek(17, 2);

const SPM = rules("Specimen", [
  [2, "identifier[]", pair(placerId, fillerId)],
  [3, "parent[]", otherSpecimen],
  [4, "type", specimenType],
  [6, "container[0].additiveCodeableConcept", additive],
  [7, "collection.method", conceptFrom(COLLECTION_METHODS)],
  [8, "collection.bodySite", concept],
  [12, "collection.quantity", quantity],
  [14, "note[]", within(text, asNote)],
  [17, "collection.collectedPeriod", when(hasEnd, period)],
  [17, "collection.collectedDateTime", when((spm) => !hasEnd(spm), component(1, dateTime))],
  [18, "receivedTime", dateTime],
  [20, "status", codeFrom(AVAILABILITIES)],
  [24, "condition[]", condition],
  [27, "container[0].type", concept],
  [30, "accessionIdentifier", extendedId("accession")],
  [31, "identifier[]", extendedId("specimen")],
  [32, "identifier[]", entityId("shipment")],
]);

const OBR = rules("Specimen", [
  [7, "collection.collectedDateTime", unless(8, dateTime)],
  [7, "collection.collectedPeriod.start", when((obr) => obr.peek(8), dateTime)],
  [8, "collection.collectedPeriod.end", endOf(7)],
  [9, "collection.quantity", quantity],
  [10, "collection.collector", practitioner],
  [14, "receivedTime", dateTime],
  [15, "type", component(1, specimenType)],
  [15, "container[0].additiveCodeableConcept", component(2, additive)],
  [15, "note[]", within(component(3, text), asNote)],
  [15, "collection.bodySite", component(4, conceptFrom(BODY_SITES))],
  [15, "condition[]", component(6, condition)],
  [39, "note[]", within(wording, asNote)],
]);

/** What SPM has no field for. */
const COLLECTOR = rules("Specimen", [[10, "collection.collector", practitioner]]);

/**
 * A reference to a specimen that is given only by its numbers.
 * @param {import("../v2/value.js").Value} value
 * @param {Conversion} conversion
 */
export function otherSpecimen(value, conversion) {
  const identifier = fillerId(value.part(2), conversion) ?? placerId(value.part(1), conversion);
  return identifier && { type: "Specimen", identifier };
}

/**
 * @param {number} number
 * @param {Convert} convert
 * @returns {Convert}
 */
function component(number, convert) {
  return (value, conversion) => {
    const part = value.part(number);
    return part && convert(part, conversion);
  };
}

/**
 * @param {Segment} spm
 * @param {Conversion} conversion
 */
export function mapSPM(spm, conversion) {
  const { current, urls, order } = conversion;
  const mayReplace = spm.index >= 0 && isUpdate(conversion);
  const leads = conversion.type.isSpecimenFirst;
  if (leads) conversion.close(["ServiceRequest", "DiagnosticReport"]);
  const specimen = conversion.apply(spm, SPM, start(conversion));
  if (!leads && order?.OBR) conversion.apply(order.OBR, COLLECTOR, specimen);

  const id = specimen.identifier?.at(-1);
  const owner = urls.DiagnosticReport ?? urls.ServiceRequest ?? conversion.messageKey();
  // Several orders may name one specimen.
  const name = id ? `${urls.Patient}\n${id.system}\n${id.value}` : undefined;
  if (name) urls.Specimen = conversion.transaction.addNamed(specimen, name, mayReplace);
  else conversion.saveBy(specimen, [owner], mayReplace);
  attach(conversion);

  if (!order || leads || spm.index < 0 || !current.DiagnosticReport) return;
  const before = order.segments.slice(0, order.segments.indexOf(spm));
  order.isPastResults = before.some(({ name }) => name === "OBX");
  if (order.segments.filter(({ name }) => name === "SPM").length > 1) return;
  for (const reference of current.DiagnosticReport.result ?? []) {
    const result = resolve(reference, conversion);
    if (result?.resourceType === "Observation") {
      result.specimen ??= conversion.reference("Specimen");
    }
  }
}

/**
 * @param {Order} order
 * @param {Segment} obr
 * @param {Conversion} conversion
 */
export function addSpecimenOf({ segments }, obr, conversion) {
  const { urls } = conversion;
  if (urls.Specimen) return attach(conversion);
  // An X-ray has a time of observation too, so that alone makes no specimen.
  const isDescribed = [9, 10, 14, 15].some((field) => isPopulated(obr.fields[field] ?? ""));
  const owner = urls.DiagnosticReport ?? urls.ServiceRequest;
  if (!isDescribed || !owner || segments.some(({ name }) => name === "SPM")) return;
  conversion.saveBy(conversion.apply(obr, OBR, start(conversion)), [owner], isUpdate(conversion));
  attach(conversion);
}

/** @param {Conversion} conversion */
function start(conversion) {
  return conversion.open({ resourceType: "Specimen", subject: conversion.reference("Patient") });
}

/** @param {Conversion} conversion */
function isUpdate(conversion) {
  return conversion.updates("Specimen", conversion.type.isOrder || conversion.type.isResult);
}

/** @param {Conversion} conversion */
function attach(conversion) {
  const { DiagnosticReport, ServiceRequest } = conversion.current;
  for (const owner of [DiagnosticReport, ServiceRequest]) {
    if (owner) append(owner, "specimen", conversion.reference("Specimen"));
  }
}
