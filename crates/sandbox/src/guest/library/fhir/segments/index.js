// Goes through a message's segments in order, and hands each to its mapping.
//
// A segment belongs to the latest patient, visit and order before it. That needs no table of
// message structures, so segments in an unexpected place, and Z-segments, disturb nothing.

import { at } from "../errors.js";
import { applySiteMapping, applySiteRules } from "../site.js";
import { mapAL1, mapIAM } from "./allergy.js";
import { mapAIG, mapAIL, mapAIP, mapAIS, mapSCH } from "./appointment.js";
import { mapFT1 } from "./charge.js";
import { mapDG1, mapPRB } from "./condition.js";
import { mapIN1, mapIN3 } from "./coverage.js";
import { mapTXA } from "./document.js";
import { mapPV1, mapPV2 } from "./encounter.js";
import { mapEVN, mapMSH, mapSFT } from "./header.js";
import { mapRXC, mapRXD, mapRXR } from "./medication.js";
import { mapMRG } from "./merge.js";
import { mapNTE } from "./note.js";
import { mapOBX } from "./observation.js";
import { mapTQ1, startOrder } from "./order.js";
import { ordersIn } from "./order-groups.js";
import { mapPD1, mapPID } from "./patient.js";
import { mapPR1 } from "./procedure.js";
import { mapPRD, mapRF1 } from "./referral.js";
import { mapGT1, mapNK1 } from "./related-person.js";
import { mapPRT, mapROL } from "./role.js";
import { mapSPM } from "./specimen.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Segment } from "../v2/segment.js" */

/**
 * ORC, OBR, RXO, RXE and RXA are mapped together, when their order starts.
 * @type {Map<string, (segment: Segment, conversion: Conversion) => void>}
 */
const MAPPINGS = new Map(
  Object.entries({
    AIG: mapAIG,
    AIL: mapAIL,
    AIP: mapAIP,
    AIS: mapAIS,
    AL1: mapAL1,
    DG1: mapDG1,
    EVN: mapEVN,
    FT1: mapFT1,
    GT1: mapGT1,
    IAM: mapIAM,
    IN1: mapIN1,
    IN3: mapIN3,
    MRG: mapMRG,
    MSH: mapMSH,
    NK1: mapNK1,
    NTE: mapNTE,
    OBX: mapOBX,
    PD1: mapPD1,
    PID: mapPID,
    PR1: mapPR1,
    PRB: mapPRB,
    PRD: mapPRD,
    PRT: mapPRT,
    PV1: mapPV1,
    PV2: mapPV2,
    RF1: mapRF1,
    ROL: mapROL,
    RXC: mapRXC,
    RXD: mapRXD,
    RXR: mapRXR,
    SCH: mapSCH,
    SFT: mapSFT,
    SPM: mapSPM,
    TQ1: mapTQ1,
    TXA: mapTXA,
  }),
);
/** These come before PID, but their resources are about that patient. */
const BEFORE_PATIENT = ["RF1", "PRD"];

/** @param {Conversion} conversion */
export function mapSegments(conversion) {
  const { segments, options, type } = conversion;
  if (type.isAdministrative && !segments.some(({ name }) => name === "PID")) {
    throw at("PID-3", new Error("the message has no PID segment, so it names no patient"));
  }
  if (options.fieldRules.size > 0) {
    for (const segment of segments) segment.siteRules = options.fieldRules.get(segment.name);
  }
  conversion.map = (segment) => mapSegment(segment, conversion);
  const orders = type.isAdministrative ? undefined : ordersIn(conversion);
  for (const segment of type.code === "REF" ? patientFirst(segments) : segments) {
    const order = orders?.get(segment);
    if (order) startOrder(order, conversion);
    mapSegment(segment, conversion);
  }
  // The last is the header's, whose Provenance names all that the others write.
  for (const finish of conversion.finishers.reverse()) finish();
}

/**
 * @param {Segment} segment
 * @param {Conversion} conversion
 */
function mapSegment(segment, conversion) {
  const own = conversion.options.segmentMappings.get(segment.name);
  if (own === null) return;
  if (own) applySiteMapping(own, segment, conversion);
  else MAPPINGS.get(segment.name)?.(segment, conversion);
  if (segment.siteRules) applySiteRules(segment, conversion);
}

/** @param {Segment[]} segments */
function patientFirst(segments) {
  const end = segments.findIndex(({ name }) => name === "PID") + 1;
  const waits = (/** @type {Segment} */ it) => it.index < end && BEFORE_PATIENT.includes(it.name);
  const head = segments.slice(0, end).filter((segment) => !waits(segment));
  return [...head, ...segments.filter(waits), ...segments.slice(end)];
}
