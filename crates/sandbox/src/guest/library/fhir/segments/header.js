// MSH, EVN and SFT: the bundle's own elements, the message's Provenance, and a MessageHeader.

import { append, rules, set, unless, when, within } from "../rules.js";
import { universalUri } from "../systems.js";
import { V2 } from "../tables/coding-systems.js";
import { EVENT_REASONS } from "../tables/visits.js";
import { coding, conceptFrom, tidyCode } from "../types/codes.js";
import { R5, absent, absentPrimitive, extension } from "../types/extensions.js";
import { plainId } from "../types/identifiers.js";
import { designated, organization, practitioner } from "../types/parties.js";
import { text } from "../types/primitives.js";
import { dateTime, instant } from "../types/time.js";
import { agent, agentType } from "./provenance.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */

const BUNDLE = rules("Bundle", [
  [7, "timestamp", instant],
  [10, "identifier", plainId("message")],
]);

const HEADER = rules("MessageHeader", [
  [3, "source.name", (value) => value.get(1)],
  [3, "source.endpoint", unless(24, endpoint)],
  [4, "sender", designated],
  [5, "destination[0].name", (value) => value.get(1)],
  [5, "destination[0].endpoint", unless(25, endpoint)],
  [6, "destination[0].receiver", unless(23, designated)],
  [8, "meta.security[]", coding],
  [11, "meta.tag[]", processingTags],
  [19, "language", language],
  [22, "responsible", organization],
  [23, "destination[0].receiver", organization],
  [24, "source.endpoint", endpoint],
  [25, "destination[0].endpoint", endpoint],
  [26, "meta.security[]", coding],
  [27, "meta.security[]", coding],
]);

const SOURCE = rules("Provenance", [
  [3, "entity[]", within(designated, (what) => ({ role: "source", what }))],
  [4, "agent[]", agent("author", designated)],
  [22, "agent[]", agent("author", organization)],
]);

const EVENT = rules("Provenance", [
  [2, "recorded", instant],
  [4, "reason[]", conceptFrom(EVENT_REASONS)],
  [5, "agent[]", agent("enterer", practitioner)],
  [6, "occurredDateTime", dateTime],
  [7, "location", designated],
]);

const installDate = extension(`${R5}Device.version.installDate`, "valueDateTime", dateTime);

const SOFTWARE = rules("Device", [
  [1, "manufacturer", (value) => value.get(1)],
  [2, "version[0].value", text],
  [3, "deviceName[]", within(text, (name) => ({ name, type: "manufacturer-name" }))],
  [4, "modelNumber", text],
  [5, "note[0].text", text],
  [6, "version[0].extension[]", when((sft) => sft.peek(2), installDate)],
]);

/** @param {Value} value an HD */
function endpoint(value) {
  const id = value.get(2);
  const type = value.get(3);
  if (!id) return undefined;
  return type === "DNS" && !/\s/.test(id) ? `urn:dns:${id}` : universalUri(id, type);
}

/** @param {Value} value */
function processingTags(value) {
  const id = tidyCode(value.get(1));
  const mode = tidyCode(value.get(2));
  const tags = id ? [{ system: `${V2}0103`, code: id }] : [];
  if (mode) tags.push({ system: `${V2}0207`, code: mode });
  return tags.length > 0 ? tags : undefined;
}

/** @param {Value} value */
function language(value) {
  return /^[a-z]{2}(?:-[A-Z]{2})?$/.test(value.peek() ?? "") ? value.get() : undefined;
}

/**
 * @param {Segment} msh
 * @param {Conversion} conversion
 */
export function mapMSH(msh, conversion) {
  const { options, transaction, type } = conversion;
  const bundle = conversion.apply(msh, BUNDLE, conversion.current.Bundle ?? {});
  const system = type.event ? `${V2}0003` : `${V2}0076`;
  const event = { system, code: tidyCode(type.event) || type.code };
  if (options.messageHeader) addHeader(msh, event, conversion);
  const provenance = options.provenance ? startProvenance(msh, event, conversion) : undefined;

  conversion.finishers.push(() => {
    // A message that is all header would otherwise make an empty transaction.
    if (transaction.entries.size === 0) addHeader(msh, event, conversion);
    if (!provenance) return;
    // A message that changes nothing is the origin of what it mentions.
    const { updated, entries } = transaction;
    const written = updated.length > 0 ? updated : [...entries.keys()];
    provenance.target = written.map((reference) => ({ reference }));
    provenance.recorded ??= bundle.timestamp ?? new Date().toISOString();
    transaction.addWithId(provenance, conversion.messageKey());
  });
}

/**
 * @param {Segment} msh
 * @param {Element} event
 * @param {Conversion} conversion
 */
function startProvenance(msh, event, conversion) {
  const provenance = conversion.open({ resourceType: "Provenance" });
  provenance.activity = { coding: [event], text: msh.field(9, "Provenance.activity")?.text() };
  conversion.apply(msh, SOURCE, provenance);
  provenance.agent ??= [{ type: agentType("author"), who: absent() }];
  return provenance;
}

/**
 * @param {Segment} msh
 * @param {Element} event
 * @param {Conversion} conversion
 */
function addHeader(msh, event, conversion) {
  const header = conversion.open({ resourceType: "MessageHeader", source: {} });
  header.eventCoding = { ...event, display: msh.field(9, "MessageHeader.eventCoding")?.text() };
  conversion.apply(msh, HEADER, header);
  for (const party of [header.source, ...(header.destination ?? [])]) {
    if (!party.endpoint) set(party, "endpoint", absentPrimitive());
  }
  conversion.transaction.addWithId(header, conversion.messageKey());
}

/**
 * @param {Segment} evn
 * @param {Conversion} conversion
 */
export function mapEVN(evn, conversion) {
  const { Provenance } = conversion.current;
  if (!Provenance) return;
  if (evn.peek(1) === conversion.type.event) evn.field(1, "Provenance.activity")?.get();
  conversion.apply(evn, EVENT, Provenance);
}

/**
 * @param {Segment} sft
 * @param {Conversion} conversion
 */
export function mapSFT(sft, conversion) {
  const { Provenance, MessageHeader } = conversion.current;
  if (!Provenance) return;
  const device = conversion.apply(sft, SOFTWARE, { resourceType: "Device" });
  const reference = conversion.transaction.addNamed(device, JSON.stringify(device), false);
  append(Provenance, "entity", { role: "source", what: { reference } });
  if (!MessageHeader) return;
  MessageHeader.source.software ??= device.deviceName?.[0].name;
  MessageHeader.source.version ??= device.version?.[0].value;
}
