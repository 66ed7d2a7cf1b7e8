// SCH, with AIS, AIG, AIL and AIP: an Appointment.

import { at } from "../errors.js";
import { Memory } from "../memory.js";
import { append, rules, set, within } from "../rules.js";
import {
  APPOINTMENT_REASONS,
  APPOINTMENT_STATUSES,
  APPOINTMENT_TYPES,
  PARTICIPANT_STATUSES,
} from "../tables/visits.js";
import { codeFrom, concept, conceptFrom, onlyFrom } from "../types/codes.js";
import { absent, absentPrimitive } from "../types/extensions.js";
import { entityId, fillerNumber, placerNumber } from "../types/identifiers.js";
import { location } from "../types/locations.js";
import { codedDevice, practitioner } from "../types/parties.js";
import { listOf } from "../types/primitives.js";
import { duration, inSeconds } from "../types/quantities.js";
import { dateTime, hasTime, instant, plusSeconds } from "../types/time.js";
import { addProvenance, agent } from "./provenance.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Convert, Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */

const STATUS_AFTER_EVENT = new Map(
  Object.entries({ S15: "cancelled", S16: "cancelled", S17: "entered-in-error", S26: "noshow" }),
);
/** FHIR lets only these have no time. */
const UNTIMED = ["proposed", "cancelled", "waitlist"];
/**
 * The field in which each resource's time starts. Its length and units are three and four further.
 * @type {Record<string, number>}
 */
const START = { AIS: 4, AIG: 8, AIL: 6, AIP: 6 };
const RESOURCES = Object.keys(START);
const participation = onlyFrom(PARTICIPANT_STATUSES);
const appointmentStatus = codeFrom(APPOINTMENT_STATUSES);
const request = (/** @type {Element} */ identifier) => ({ type: "ServiceRequest", identifier });

const IDENTIFIERS = rules("Appointment", [
  [1, "identifier[]", entityId("placer-appointment", "PLAC")],
  [2, "identifier[]", entityId("filler-appointment", "FILL")],
]);

const SCH = rules("Appointment", [
  [7, "reasonCode[]", conceptFrom(APPOINTMENT_REASONS)],
  [8, "appointmentType", conceptFrom(APPOINTMENT_TYPES)],
  [12, "participant[]", contact("placer contact")],
  [16, "participant[]", contact("filler contact")],
  [26, "basedOn[]", within(placerNumber, request)],
  [27, "basedOn[]", within(fillerNumber, request)],
]);

const CANCELLATION = rules("Appointment", [[6, "cancelationReason", concept]]);
const AIS = rules("Appointment", [[3, "serviceType[]", concept]]);
const ENTRY = {
  agents: [20],
  rules: rules("Provenance", [[20, "agent[]", agent("enterer", practitioner)]]),
};

/** @param {string} text */
function contact(text) {
  const details = { required: "information-only", status: "accepted" };
  return within(practitioner, (actor) => ({ type: [{ text }], actor, ...details }));
}

/**
 * @param {Segment} sch
 * @param {Conversion} conversion
 */
export function mapSCH(sch, conversion) {
  const appointment = conversion.open({ resourceType: "Appointment" });
  // The filler sends these messages, so its number is the one that all of them have.
  const identifier = conversion.apply(sch, IDENTIFIERS, appointment).identifier?.at(-1);
  if (!identifier) {
    throw at("SCH-2", new Error("the appointment has no id, and could not be found again"));
  }
  const reference = conversion.save(
    appointment,
    identifier,
    conversion.updates("Appointment", true),
  );

  const memory = new Memory(conversion, "Appointment", identifier);
  if (conversion.type.event === "S12") memory.kept = undefined;
  const earlier = recall(sch, memory);
  conversion.apply(sch, SCH, appointment);
  set(appointment, "status", statusOf(sch, conversion));
  if (["cancelled", "noshow"].includes(appointment.status)) {
    conversion.apply(sch, CANCELLATION, appointment);
  }
  const timing = sch.field(11, "Appointment.start, Appointment.end");
  setTimes(appointment, timing?.part(4), timing?.part(5), conversion);
  addProvenance(sch, ENTRY, reference, conversion);
  for (const segment of earlier) conversion.map(segment);
  memory.keep();
  conversion.finishers.push(() => finish(sch, appointment, conversion));
}

/**
 * @param {Segment} sch
 * @param {Memory} memory
 */
function recall(sch, memory) {
  const group = memory.conversion.groupOf(sch);
  const isTimed =
    sch.peek(11, 4) || group.some((it) => it.name === "TQ1" || (it.name === "AIS" && it.peek(4)));
  const description = {
    fields: { SCH: isTimed ? [6, 11, 20] : [6, 20] },
    lists: ["PID", "TQ1", "NTE", ...RESOURCES],
  };
  const earlier = memory.complete(group, description);
  if (!isTimed) return earlier;
  // With a new time, the earlier ones are wrong.
  memory.segments = memory.segments.filter((it) => it.index >= 0 || it.name !== "TQ1");
  for (const { name, fields } of earlier) {
    if (RESOURCES.includes(name)) fields[START[name]] &&= "";
  }
  return earlier.filter(({ name }) => name !== "TQ1");
}

/**
 * @param {Segment} sch
 * @param {Conversion} conversion
 */
function statusOf(sch, conversion) {
  const afterEvent = STATUS_AFTER_EVENT.get(conversion.type.event);
  const stated = sch.field(25, "Appointment.status");
  const code = appointmentStatus(stated, conversion);
  if (afterEvent && code !== afterEvent) stated?.refuse("the event sets the status");
  // Each of the other events tells of a booking.
  return afterEvent ?? code ?? "booked";
}

/**
 * @param {Element} appointment
 * @param {Value | undefined} first
 * @param {Value | undefined} last
 * @param {Conversion} conversion
 */
function setTimes(appointment, first, last, conversion) {
  if (appointment.start) return;
  const start = (appointment.start = instant(first, conversion));
  const end = start && instant(last, conversion);
  if (end && Date.parse(end) < Date.parse(start)) last?.refuse("it lies before the start");
  else appointment.end = end;
}

/**
 * @param {Segment} tq1
 * @param {Conversion} conversion
 */
export function timeAppointment(tq1, conversion) {
  const { Appointment } = conversion.current;
  if (!Appointment) return;
  setTimes(
    Appointment,
    tq1.field(7, "Appointment.start"),
    tq1.field(8, "Appointment.end"),
    conversion,
  );
  if (!Appointment.start || Appointment.end) return;
  const length = tq1.field(6, "Appointment.end");
  const seconds = inSeconds(duration(length?.part(1), length?.part(2)));
  if (seconds !== undefined) Appointment.end = plusSeconds(Appointment.start, seconds);
}

/**
 * @param {Segment} sch
 * @param {Element} appointment
 * @param {Conversion} conversion
 */
function finish(sch, appointment, conversion) {
  const element = "Appointment.minutesDuration";
  const seconds = inSeconds(duration(sch.field(9, element), sch.field(10, element)));
  if (seconds && seconds % 60 === 0) appointment.minutesDuration = seconds / 60;
  const booked = (appointment.participant ?? []).map((/** @type {Element} */ it) => it.period);
  const first = [...(appointment.requestedPeriod ?? []), ...booked].find((it) =>
    hasTime(it?.start),
  );
  appointment.start ??= first?.start;
  if (appointment.start && seconds) appointment.end ??= plusSeconds(appointment.start, seconds);
  if (appointment.start && appointment.start === first?.start) appointment.end ??= first.end;

  if (appointment.start || !UNTIMED.includes(appointment.status)) {
    for (const name of ["start", "end"]) {
      if (!appointment[name]) set(appointment, name, absentPrimitive());
    }
  }
  const actors = [...conversion.patients.keys()].map((reference) => ({ reference }));
  const patients = actors.length > 0 || appointment.participant ? actors : [absent()];
  appointment.participant = [
    ...patients.map((actor) => ({ actor, status: "accepted" })),
    ...(appointment.participant ?? []),
  ];
}

/**
 * @param {Segment} segment
 * @param {string} element
 * @param {Conversion} conversion
 */
function periodOf(segment, element, conversion) {
  const field = START[segment.name];
  const start = dateTime(segment.field(field, element), conversion);
  if (!start || !hasTime(start)) return start ? { start } : undefined;
  const seconds = inSeconds(
    duration(segment.field(field + 3, element), segment.field(field + 4, element)),
  );
  return { start, end: seconds === undefined ? seconds : plusSeconds(start, seconds) };
}

/**
 * @param {Segment} ais
 * @param {Conversion} conversion
 */
export function mapAIS(ais, conversion) {
  const { Appointment } = conversion.current;
  if (!Appointment || ais.peek(2) === "D") return;
  conversion.apply(ais, AIS, Appointment);
  append(Appointment, "requestedPeriod", periodOf(ais, "Appointment.requestedPeriod", conversion));
}

/**
 * @param {Convert} toActor
 * @param {number} statusField
 * @returns {(segment: Segment, conversion: Conversion) => void}
 */
function participants(toActor, statusField) {
  return (segment, conversion) => {
    const { Appointment } = conversion.current;
    if (!Appointment || segment.peek(2) === "D") return;
    for (const value of segment.all(3, "Appointment.participant.actor")) {
      const actor = toActor(value, conversion);
      if (!actor) continue;
      const type = listOf(concept(segment.field(4, "Appointment.participant.type"), conversion));
      const period = periodOf(segment, "Appointment.participant.period", conversion);
      const status =
        participation(segment.field(statusField, "Appointment.participant.status")) ?? "accepted";
      append(Appointment, "participant", { type, actor, status, period });
    }
  };
}

export const mapAIG = participants(codedDevice, 14);
export const mapAIL = participants(location, 12);
export const mapAIP = participants(practitioner, 12);
