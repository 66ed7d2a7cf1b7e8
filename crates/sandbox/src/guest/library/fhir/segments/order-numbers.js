// An order's placer and filler numbers, which ORC and OBR may both give.

import { fillerNumber, placerNumber } from "../types/identifiers.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Identifier } from "../transaction.js" */
/** @import { Order } from "./order-groups.js" */

/**
 * Those that there are, the placer's first.
 * @param {Order} order
 * @param {string} element that they go into, if any
 * @param {Conversion} conversion
 */
export function numbersOf({ ORC, OBR }, element, conversion) {
  /** @type {Identifier[]} */
  const numbers = [];
  [placerNumber, fillerNumber].forEach((convert, offset) => {
    const inOrc = ORC?.field(2 + offset, element);
    const inObr = OBR?.field(2 + offset, element);
    const number = convert(inOrc, conversion) ?? convert(inObr, conversion);
    if (number) numbers.push(number);
    // HL7 wants the two to be the same. If they are not, OBR's goes nowhere.
    if (inOrc?.peek() && inObr?.raw === inOrc.raw) inObr.readAs(inOrc);
    else if (inOrc?.peek() && inObr?.peek() === inOrc.peek()) inObr?.get();
  });
  return numbers;
}
