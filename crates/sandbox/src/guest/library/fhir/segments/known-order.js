// How the server finds an order again, and what earlier messages said of it.
//
// HL7 gives each order a number of its own, but many senders give one to a whole requisition. A
// shared number would find several resources, so those orders are known by number and item. One
// that had the number to itself when it came keeps it.

import { Memory } from "../memory.js";
import { listOf } from "../types/primitives.js";
import { numbersOf } from "./order-numbers.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Order } from "./order-groups.js" */

/** The fields of ORC that speak of one event. */
const PASSING = [1, 5, 9, 10, 11, 16, 19];
const LISTS = ["RXO", "RXE", "RXR", "RXC", "TQ1", "NTE", "DG1", "OBX", "SPM"];

export class KnownOrder {
  /**
   * @param {Order} order
   * @param {boolean} mayUpdate
   * @param {Conversion} conversion
   */
  constructor(order, mayUpdate, conversion) {
    this.order = order;
    this.conversion = conversion;
    this.number = numbersOf(order, "", conversion).at(0);
    const memory = this.number && new Memory(conversion, "Order", this.number);
    this.patient = memory?.forgetAnotherPatients();
    this.memory = mayUpdate ? memory : undefined;
    /** @type {string | undefined} The item of the order that is found by the number alone. */
    this.owner = memory?.kept?.item;
    /** @type {{ type: string, name: string }[]} The orders that are known to share the number. */
    this.sharers = memory?.kept?.sharers ?? [];
    // In a result, a filler's number is often that of an accession.
    const hasPlacer = order.ORC?.peek(2) ?? order.OBR?.peek(2);
    const mayBeShared = order.isNumberShared || this.sharers.length > 0 || !(mayUpdate || hasPlacer);
    const item = itemOf(order);
    const isAdded = Boolean(this.owner && item) && mayUpdate && order.ORC?.peek(1) === "NW";
    this.isShared = (mayBeShared || isAdded) && !(item && item === this.owner);
    /** What is remembered of this very order. */
    this.facts = this.isShared ? undefined : this.memory?.kept;
  }

  /** Completes the order with what is remembered, and gives the segments that it lacked. */
  recall() {
    const { order, memory } = this;
    if (!memory || this.isShared) return [];
    const group = order.segments.filter(describesOrder);
    // Parts of an earlier prescription must not be mixed into a new one.
    if (order.RXO || order.RXE) {
      memory.complete(group, { fields: { ORC: PASSING }, lists: [] });
      memory.segments = group.filter(({ name }) => name === "ORC" || LISTS.includes(name));
      return [];
    }
    const earlier = memory.complete(group, { fields: { ORC: PASSING, OBR: [] }, lists: LISTS });
    for (const segment of earlier) {
      const { name } = segment;
      if (name === "OBR" || name === "RXO" || name === "RXE") order[name] = segment;
    }
    order.segments.push(...earlier);
    return earlier;
  }

  /** Whether enough is known to replace the server's resource. */
  isWhole() {
    const { OBR, RXO, RXE } = this.order;
    const lacksPatient = !this.conversion.urls.Patient && this.memory?.kept?.patient;
    return (OBR ?? RXO ?? RXE) !== undefined && !lacksPatient;
  }

  /**
   * Changes only the status, of all the orders with this number.
   * @param {Element} request
   * @returns {boolean} whether there is a status, and something to find by
   */
  changeStatus({ resourceType, status }) {
    const { transaction } = this.conversion;
    if (status === "unknown" || !this.number) return false;
    if (this.sharers.length === 0 || this.owner) {
      transaction.patch(resourceType, this.number, { status });
    }
    for (const { type, name } of this.sharers) {
      const isMedicine = type === "MedicationRequest" && status === "revoked";
      transaction.patchNamed(type, name, { status: isMedicine ? "cancelled" : status });
    }
    if (this.memory?.kept) this.memory.keep({ ...this.memory.kept, status });
    return true;
  }

  /**
   * @param {Element} request
   * @param {boolean} isUpdate
   */
  save(request, isUpdate) {
    const { conversion, number, order } = this;
    if (number && !this.isShared) return conversion.save(request, number, isUpdate);

    const type = request.resourceType;
    request[type === "ServiceRequest" ? "requisition" : "groupIdentifier"] = number;
    request.identifier = listOf(...(request.identifier ?? []).slice(1));
    const name = conversion.nameOf(type, [
      number?.system,
      number?.value ?? conversion.messageKey(),
      itemOf(order),
    ]);
    this.sharers = [...this.sharers.filter((it) => it.name !== name), { type, name }];
    return {
      reference: (conversion.urls[type] = conversion.transaction.addNamed(request, name, isUpdate)),
    };
  }

  /** @param {Element} facts about this one order */
  keep(facts) {
    const { memory, patient, sharers } = this;
    if (this.isShared) memory?.keep({ ...memory.kept, patient, visit: facts.visit, sharers });
    else memory?.keep({ patient, item: itemOf(this.order), sharers, ...facts });
  }
}

/** @param {Order} order */
function itemOf({ OBR, RXO, RXE }) {
  return OBR?.peek(4) ?? RXO?.peek(1) ?? RXE?.peek(2);
}

/** @param {Segment} segment */
function describesOrder({ name, parent }) {
  return name !== "NTE" || (parent?.name !== "OBX" && parent?.name !== "SPM");
}
