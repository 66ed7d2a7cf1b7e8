// The visit that an earlier message gave for an order, a report or a document.

import { V3 } from "../tables/coding-systems.js";

/** @import { Memory } from "../memory.js" */
/** @import { Element } from "../rules.js" */
/** @import { Identifier } from "../transaction.js" */

/**
 * Gives a message without PV1 the visit that an earlier message had for the same order, report or
 * document. It holds until the next of those.
 * @param {Memory} memory
 * @returns {Identifier | undefined} the visit to remember
 */
export function recallVisit({ kept, conversion }) {
  if (!conversion.current.Encounter && kept?.visit) {
    const subject = conversion.reference("Patient");
    const identifier = [kept.visit];
    const visit = {
      resourceType: "Encounter",
      identifier,
      status: "unknown",
      class: unknownClass(),
      subject,
    };
    conversion.save(conversion.open(visit), kept.visit, false);
    conversion.isVisitRecalled = true;
  }
  return keyOf(conversion.current.Encounter);
}

export function unknownClass() {
  return { system: `${V3}NullFlavor`, code: "UNK" };
}

/**
 * The identifier by which a resource is found, without what describes it.
 * @param {Element | undefined} resource
 * @returns {Identifier | undefined}
 */
export function keyOf(resource) {
  const { system, value } = resource?.identifier[0] ?? {};
  return system && { system, value };
}
