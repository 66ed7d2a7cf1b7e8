// Finds the orders in a message: each ORC with the OBR or the pharmacy segments that belong to it.

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */

/**
 * @typedef {object} Order
 * @property {Segment[]} segments all of its own, in order
 * @property {Segment} [ORC]
 * @property {Segment} [OBR]
 * @property {Segment} [RXO]
 * @property {Segment} [RXE]
 * @property {Segment} [RXD]
 * @property {Segment} [RXA]
 * @property {Element} [dosage] of its medicine
 * @property {boolean} [isTimed] whether a TQ1 has gone into that
 * @property {boolean} [isPastResults] whether a specimen has followed its results
 * @property {Map<Segment, number>} [ordinals] of each result among its report's of the same name
 * @property {boolean} [isNumberShared] whether another order of the message has its number
 */

/** @typedef {"ORC" | "OBR" | "RXO" | "RXE" | "RXD" | "RXA"} Part */

const PARTS = ["ORC", "OBR", "RXO", "RXE", "RXD", "RXA"];
const ENDING = ["PID", "PV1", "TXA", "FT1"];

/**
 * @param {Conversion} conversion
 * @returns {Map<Segment, Order>} by the first segment of each
 */
export function ordersIn(conversion) {
  /** @type {Map<Segment, Order>} */
  const orders = new Map();
  /** @type {Order | undefined} */
  let order;
  for (const segment of conversion.segments) {
    const { name } = segment;
    if (name !== "OBX" && ENDING.includes(name)) order = undefined;
    if (name !== "OBX" && PARTS.includes(name) && conversion.isBuiltIn(segment)) {
      const part = /** @type {Part} */ (name);
      if (!order || !continues(order, segment, conversion)) {
        orders.set(segment, (order = { segments: [] }));
      }
      order[part] = segment;
    }
    order?.segments.push(segment);
  }
  if (orders.size > 1) markSharedNumbers([...orders.values()]);
  return orders;
}

/**
 * @param {Order} order
 * @param {Segment} segment one of its parts
 * @param {Conversion} conversion
 */
function continues(order, segment, { segments, type }) {
  if (order[/** @type {Part} */ (segment.name)]) return false;
  if (segment.name !== "ORC") return true;
  // In OUL the ORC follows its OBR, but some senders keep to the order of ORU, and the reverse.
  if (order.segments.some(({ name }) => name === "OBX")) return false;
  if (type.code === "OUL") return true;
  let at = segment.index + 1;
  while (segments[at] && !["ORC", "OBR", "OBX"].includes(segments[at].name)) at++;
  return mayBeOf(segment, order.OBR) && !mayBeOf(segment, segments[at]);
}

/**
 * Whether the other is an OBR whose numbers do not contradict the ORC's.
 * @param {Segment} orc
 * @param {Segment | undefined} other
 */
function mayBeOf(orc, other) {
  if (other?.name !== "OBR") return false;
  const agrees = (/** @type {number} */ field) =>
    !orc.peek(field) || !other.peek(field) || orc.peek(field) === other.peek(field);
  return agrees(2) && agrees(3);
}

/** @param {Order} order */
function numberOf({ ORC, OBR }) {
  const placer = ORC?.peek(2) ?? OBR?.peek(2);
  return placer ? `placer ${placer}` : `filler ${ORC?.peek(3) ?? OBR?.peek(3)}`;
}

/** @param {Order[]} orders */
function markSharedNumbers(orders) {
  /** @type {Map<string, Order>} */
  const first = new Map();
  for (const order of orders) {
    const other = first.get(numberOf(order));
    if (other) order.isNumberShared = other.isNumberShared = true;
    else first.set(numberOf(order), order);
  }
}

/**
 * Whether a later segment of the order has the pharmacy's version of what this one asks for.
 * @param {Segment} segment
 * @param {Order} order
 */
export function isSuperseded(segment, { segments, RXE }) {
  const [own, encoded] = [segments.indexOf(segment), RXE ? segments.indexOf(RXE) : -1];
  if (own < 0 || own > encoded) return false;
  return segment.name !== "TQ1" || segments.slice(encoded).some(({ name }) => name === "TQ1");
}
