// ORC: an order's status and requester. It is a ServiceRequest or a MedicationRequest.

import { rules, set } from "../rules.js";
import { ORDER_STATUSES, STATUS_OF_CONTROL } from "../tables/orders.js";
import { codeFrom, keptAsSent, lookUp } from "../types/codes.js";
import { address, contactPoint } from "../types/contacts.js";
import {
  codedDevice,
  codedOrganization,
  describe,
  mentionRole,
  organization,
  practitioner,
} from "../types/parties.js";
import { listOf } from "../types/primitives.js";
import { dateTime, instant } from "../types/time.js";
import { timeAppointment } from "./appointment.js";
import { recallVisit } from "./known-visit.js";
import { startImmunization } from "./immunization.js";
import { KnownOrder } from "./known-order.js";
import { addDosageTiming, describeMedicationRequest, medicationStatus } from "./medication.js";
import { numbersOf } from "./order-numbers.js";
import { addProvenance, agent } from "./provenance.js";
import { startReport } from "./report.js";
import { addTiming, describeServiceRequest } from "./service-request.js";
import { addSpecimenOf } from "./specimen.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Order } from "./order-groups.js" */

const OF_AN_ORDER = [
  "ServiceRequest",
  "MedicationRequest",
  "MedicationDispense",
  "DiagnosticReport",
  "Immunization",
  "Observation",
];
const orderStatus = codeFrom(ORDER_STATUSES, "unknown");

const ENTRY = {
  agents: [10, 11, 17, 18, 19],
  rules: rules("Provenance", [
    [9, "recorded", instant],
    [10, "agent[]", agent("enterer", practitioner)],
    [11, "agent[]", agent("verifier", practitioner)],
    [17, "agent[]", agent("enterer", codedOrganization)],
    [18, "agent[]", agent("enterer", codedDevice)],
    [19, "agent[]", agent("performer", practitioner)],
  ]),
};

/**
 * @param {Order} order
 * @param {Conversion} conversion
 */
export function startOrder(order, conversion) {
  conversion.close(OF_AN_ORDER);
  if (!conversion.type.isSpecimenFirst) conversion.close(["Specimen"]);
  if (conversion.isVisitRecalled) conversion.close(["Encounter"]);
  conversion.order = order;
  const { isResult, code } = conversion.type;
  if (code === "VXU") return startImmunization(order, conversion);

  const hasReport = isResult || (order.OBR && (code === "DFT" || code === "REF"));
  if (order.ORC || !hasReport || namesRequester(order.OBR)) addRequest(order, conversion);
  if (!order.OBR) return;
  const earlierSpecimens = hasReport ? startReport(order, order.OBR, conversion) : [];
  addSpecimenOf(order, order.OBR, conversion);
  if (!conversion.urls.Specimen && earlierSpecimens.length === 1) {
    conversion.map(earlierSpecimens[0]);
  }
}

/** @param {Segment | undefined} obr */
function namesRequester(obr) {
  return obr?.peek(16) ?? obr?.peek(16, 2);
}

/**
 * @param {Order} order
 * @param {Conversion} conversion
 */
function addRequest(order, conversion) {
  const { ORC: orc } = order;
  const mayUpdate = conversion.updates("ServiceRequest", changesOrder(orc, conversion));
  const known = new KnownOrder(order, mayUpdate, conversion);
  const earlier = known.recall();
  const request = withStatus(order, known.facts?.status, conversion);
  const type = request.resourceType;

  const isUpdate = mayUpdate && (known.isWhole() || orc?.peek(1) === "NW");
  if (mayUpdate && !isUpdate && known.changeStatus(request)) return;

  const visit = known.memory && recallVisit(known.memory);
  request.subject = conversion.subject();
  request.encounter = conversion.reference("Encounter");
  request.requester = requesterOf(order, `${type}.requester`, conversion);
  request.authoredOn = authoredOn(order, type, conversion) ?? known.facts?.authoredOn;
  const reference = known.save(conversion.open(request), isUpdate);
  if (type === "MedicationRequest") describeMedicationRequest(order, request, conversion);
  else describeServiceRequest(order, request, conversion);
  if (orc) addProvenance(orc, ENTRY, reference, conversion);
  for (const segment of earlier) conversion.map(segment);
  known.keep({ authoredOn: request.authoredOn, status: request.status, visit });
}

/**
 * An order message may carry prior results, whose orders it does not change. A result changes its
 * order only by saying that it is cancelled.
 * @param {Segment | undefined} orc
 * @param {Conversion} conversion
 */
function changesOrder(orc, { type }) {
  if (!orc) return false;
  if (type.isOrder) return orc.peek(1) !== "PR";
  const commanded = STATUS_OF_CONTROL.codes.get(orc.peek(1) ?? "");
  const stated = ORDER_STATUSES.codes.get(orc.peek(5) ?? "");
  return type.isResult && (commanded === "revoked" || stated === "revoked");
}

/**
 * The start of an order's resource.
 * @param {Order} order
 * @param {string | undefined} before its status until this message
 * @param {Conversion} conversion
 */
function withStatus(order, before, conversion) {
  const isMedicine = order.RXO || order.RXE || order.RXD || conversion.type.code === "RDE";
  const resourceType = isMedicine ? "MedicationRequest" : "ServiceRequest";
  const identifier = listOf(...numbersOf(order, `${resourceType}.identifier`, conversion));
  /** @type {Element} */
  const request = { resourceType, identifier, status: "unknown", intent: "order" };
  set(request, "status", statusOf(order, resourceType, conversion));
  if (request.status === "unknown" && before && !order.ORC?.peek(5)) request.status = before;
  if (isMedicine) request.status = medicationStatus(request.status, order);
  return request;
}

/**
 * @param {Order} order
 * @param {string} type
 * @param {Conversion} conversion
 */
function statusOf({ ORC }, type, conversion) {
  const control = ORC?.field(1, `${type}.status`);
  const commanded = control && lookUp(control, STATUS_OF_CONTROL);
  // A cancellation often comes with the status that the order had until then.
  const isStop = commanded === "revoked" || commanded === "on-hold";
  if (commanded && (isStop || !ORC?.peek(5))) return control.get() && commanded;
  const stated = orderStatus(ORC?.field(5, `${type}.status`), conversion);
  return stated ?? (control && keptAsSent(control, conversion, "unknown"));
}

/**
 * @param {Order} order
 * @param {string} type
 * @param {Conversion} conversion
 */
function authoredOn({ ORC }, type, conversion) {
  return ORC?.peek(1) === "NW"
    ? dateTime(ORC.field(9, `${type}.authoredOn`), conversion)
    : undefined;
}

/**
 * @param {Order} order
 * @param {string} element
 * @param {Conversion} conversion
 */
function requesterOf({ ORC, OBR }, element, conversion) {
  const named = ORC?.field(12, element);
  const repeated = OBR?.field(16, element);
  const person = practitioner(named, conversion) ?? practitioner(repeated, conversion);
  if (named && repeated?.raw === named.raw) repeated.readAs(named);
  if (!ORC) return person;

  describe(person, "address", ORC.all(24, "Practitioner.address"), address, conversion);
  const facility = organization(ORC.field(21, element), conversion);
  if (!facility) return person;
  describe(facility, "address", ORC.all(22, "Organization.address"), address, conversion);
  describe(facility, "telecom", ORC.all(23, "Organization.telecom"), contactPoint(), conversion);
  if (!person) return facility;
  const role = { resourceType: "PractitionerRole", practitioner: person, organization: facility };
  return mentionRole(role, conversion);
}

/**
 * @param {Segment} tq1
 * @param {Conversion} conversion
 */
export function mapTQ1(tq1, conversion) {
  const { ServiceRequest, MedicationRequest } = conversion.current;
  if (tq1.parent?.name === "SCH") return timeAppointment(tq1, conversion);
  if (MedicationRequest) return addDosageTiming(tq1, MedicationRequest, conversion);
  if (ServiceRequest) addTiming(tq1, ServiceRequest, conversion);
}
