// The types of message that can be converted, and what each is about.

import { at } from "./errors.js";

/** @import { Segment } from "./v2/segment.js" */

/**
 * @typedef {object} MessageType
 * @property {string} code such as `ADT`
 * @property {string} event such as `A01`, or `""`
 * @property {boolean} isAdministrative whether it is the source of patients and visits
 * @property {boolean} isOrder whether it places or changes the orders that it names
 * @property {boolean} isSpecimenFirst whether a specimen comes before its orders
 * @property {boolean} isResult whether each OBR is a report
 */

/** For some types the event says what is to be done. For those with `""`, the segments say it. */
const EVENTS = new Map(
  Object.entries({
    ADT:
      "A01 A02 A03 A04 A05 A06 A07 A08 A09 A10 A11 A12 A13 A14 A15 A16 A17 A18 A21 A22 A23 A25 " +
      "A26 A27 A28 A29 A31 A32 A33 A34 A35 A36 A38 A39 A40 A41 A44 A45 A47 A52 A53 A54 A55 A60",
    BAR: "P01 P02 P05 P06 P12",
    DFT: "",
    MDM: "T01 T02 T03 T04 T05 T06 T07 T08 T09 T10 T11",
    OMG: "",
    OML: "",
    OMP: "",
    ORM: "",
    ORU: "",
    OUL: "",
    PPR: "PC1 PC2 PC3",
    RDE: "",
    RDS: "",
    REF: "I12 I13 I14",
    SIU: "S12 S13 S14 S15 S16 S17 S26",
    VXU: "",
  }),
);
const ORDERS = ["OMG", "OML", "OMP", "ORM", "RDE"];
const SPECIMEN_FIRST = ["O33", "O35", "R22", "R23"];

/**
 * @param {Segment[]} segments
 * @returns {MessageType}
 */
export function typeOf(segments) {
  const [msh] = segments;
  const code = msh.peek(9) ?? "";
  // Before version 2.3 the event stood only in EVN.
  const event = msh.peek(9, 2) ?? segments.find(({ name }) => name === "EVN")?.peek(1) ?? "";
  const events = EVENTS.get(code);
  if (events === undefined || (events && (event.length !== 3 || !events.includes(event)))) {
    throw at("MSH-9", new Error("toFhir has no mapping for this type of message; filter it out"));
  }
  return {
    code,
    event,
    isAdministrative: code === "ADT" || code === "BAR",
    isOrder: ORDERS.includes(code),
    isSpecimenFirst: SPECIMEN_FIRST.includes(event),
    isResult: code === "ORU" || code === "OUL",
  };
}
