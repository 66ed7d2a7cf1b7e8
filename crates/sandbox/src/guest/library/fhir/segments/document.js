// TXA, and the OBX segments that hold its text: a DocumentReference.

import { at } from "../errors.js";
import { Memory } from "../memory.js";
import { append, rules, within } from "../rules.js";
import {
  DOCUMENT_AVAILABILITIES,
  DOCUMENT_CONFIDENTIALITIES,
  DOCUMENT_STATUSES,
} from "../tables/documents.js";
import { encapsulated, pointer, textAttachment } from "../types/attachments.js";
import { codeFrom, concept, conceptFrom } from "../types/codes.js";
import { absent } from "../types/extensions.js";
import { entityId, fillerNumber, placerNumber, plainId } from "../types/identifiers.js";
import { practitioner } from "../types/parties.js";
import { lines, listOf, text } from "../types/primitives.js";
import { dateTime, instant } from "../types/time.js";
import { recallVisit } from "./known-visit.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Identifier } from "../transaction.js" */
/** @import { Segment } from "../v2/segment.js" */

/** How a document relates to the parent in TXA-13, by the event. */
const RELATIONS = new Map(
  Object.entries({ T05: "appends", T06: "appends", T09: "replaces", T10: "replaces" }),
);
/** These speak of a document that has been sent before. */
const FOLLOW_UPS = ["T03", "T07", "T11"];
const TEXT_TYPES = ["ST", "TX", "FT"];
const documentId = entityId("document");
const order = (/** @type {Element} */ identifier) => ({ type: "ServiceRequest", identifier });

const STATUSES = rules("DocumentReference", [
  [17, "docStatus", codeFrom(DOCUMENT_STATUSES)],
  [19, "status", codeFrom(DOCUMENT_AVAILABILITIES, "current")],
]);

const TXA = rules("DocumentReference", [
  [2, "type", concept],
  [4, "context.period.start", dateTime],
  [6, "date", instant],
  [9, "author[]", practitioner],
  [10, "authenticator", practitioner],
  [14, "context.related[]", within(placerNumber, order)],
  [15, "context.related[]", within(fillerNumber, order)],
  [16, "identifier[]", plainId("file")],
  [18, "securityLabel[]", conceptFrom(DOCUMENT_CONFIDENTIALITIES)],
  [25, "description", text],
]);

/**
 * @param {Segment} txa
 * @param {Conversion} conversion
 */
export function mapTXA(txa, conversion) {
  conversion.close(["DocumentReference", "ServiceRequest", "Specimen"]);
  const { event } = conversion.type;
  const identifier = numberIn(txa, conversion);
  const document = conversion.apply(txa, STATUSES, { resourceType: "DocumentReference" });
  if (event === "T11") document.status = "entered-in-error";

  const memory = new Memory(conversion, "DocumentReference", identifier);
  const group = conversion.groupOf(txa);
  const hasContent = group.some(({ name }) => name === "OBX");
  // An update would take away the content, which is too large to remember.
  if (!hasContent && (FOLLOW_UPS.includes(event) || memory.kept?.hasContent)) {
    const { status, docStatus } = document;
    if (status || docStatus) {
      conversion.transaction.patch("DocumentReference", identifier, { status, docStatus });
    }
    return;
  }

  const patient = memory.forgetAnotherPatients();
  memory.complete([txa], { fields: { TXA: [17, 19] }, lists: [] });
  Object.assign(conversion.open(document), {
    masterIdentifier: identifier,
    identifier: [{ ...identifier }],
  });
  const visit = recallVisit(memory);
  conversion.apply(txa, TXA, document);
  document.status ??= "current";
  document.subject = conversion.reference("Patient");
  if (conversion.urls.Encounter) {
    (document.context ??= {}).encounter = listOf(conversion.reference("Encounter"));
  }
  conversion.save(document, identifier, conversion.updates("DocumentReference", true));
  const relation = RELATIONS.get(event) ?? memory.kept?.relation;
  if (relation) relate(txa, document, relation, conversion);
  memory.keep({ hasContent, relation, visit, patient });
  conversion.finishers.push(() => finish(document));
}

/**
 * @param {Segment} txa
 * @param {Conversion} conversion
 * @returns {Identifier}
 */
function numberIn(txa, conversion) {
  const value = txa.field(12, "DocumentReference.masterIdentifier");
  // Some senders put the number into a later component.
  const misplaced = value && !value.peek(1) ? (value.get(3) ?? value.get(2)) : undefined;
  if (misplaced) return { system: conversion.systems.ofIdentifier("document"), value: misplaced };
  const identifier = documentId(value, conversion);
  if (identifier) return identifier;
  throw at("TXA-12", new Error("the document has no number, and could not be found again"));
}

/**
 * @param {Segment} txa
 * @param {Element} document
 * @param {string} code
 * @param {Conversion} conversion
 */
function relate(txa, document, code, conversion) {
  const identifier = documentId(txa.field(13, "DocumentReference.relatesTo"), conversion);
  if (!identifier) return;
  document.relatesTo = [{ code, target: { type: "DocumentReference", identifier } }];
  // A change to a document that the server lacks would fail the whole transaction.
  if (code === "replaces" && new Memory(conversion, "DocumentReference", identifier).kept) {
    conversion.transaction.patch("DocumentReference", identifier, { status: "superseded" });
  }
}

/**
 * @param {Segment} obx
 * @param {Element} document
 * @returns {boolean} whether it is content, and no observation
 */
export function addContent(obx, document) {
  const type = obx.peek(2) ?? "";
  const convert = type === "ED" ? encapsulated : type === "RP" ? pointer : undefined;
  if (!convert && !TEXT_TYPES.includes(type)) return false;
  const values = obx.all(5, "DocumentReference.content");
  obx.field(2, "DocumentReference.content")?.get();
  if (convert) {
    for (const attachment of values.map(convert)) {
      append(document, "content", attachment && { attachment });
    }
    return true;
  }
  // A text comes as an OBX for each line or paragraph, and an empty one is a blank line.
  if (!document.content?.at(-1).lines) append(document, "content", { lines: [] });
  document.content.at(-1).lines.push((values[0] && lines(values[0])) ?? "");
  return true;
}

/** @param {Element} document */
function finish(document) {
  const content = (document.content ?? []).flatMap((/** @type {Element} */ part) => {
    if (!part.lines) return part;
    const text = part.lines.join("\n");
    return text.trim() ? { attachment: textAttachment(text) } : [];
  });
  document.content = content.length > 0 ? content : [{ attachment: absent() }];
}
