// NM with its units, CQ, NR and MO.

import { UCUM } from "../tables/coding-systems.js";
import { TIME_UNITS } from "../tables/orders.js";
import { tidyCode } from "./codes.js";
import { number } from "./primitives.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Convert, Element } from "../rules.js" */
/** @import { Value } from "../v2/value.js" */

/** As in `10*3/uL^10^3/uL^UCUM`, where the system is then out of its place. */
const POWER_IN_TEXT = /^[^^]+\^[^^]*(?:(?<!\d)10\^-?\d|[a-z]\^[23](?:$|[/)^]))/i;
const POWER_IN_CODE = /^[^^]*(?:(?<!\d)10\^-?\d|[a-z]\^[23](?:$|[/)^]))/i;
/** Months and years have no fixed length. */
const SECONDS = new Map(Object.entries({ s: 1, min: 60, h: 3600, d: 86_400, wk: 604_800 }));

/**
 * Units become a code only if the message names their system.
 * @param {number} amount
 * @param {Value | undefined} units
 * @param {Conversion} conversion
 * @returns {Element}
 */
export function measured(amount, units, conversion) {
  if (!units) return { value: amount };
  const power = withPower(units);
  if (power) return { value: amount, unit: power };
  const code = units.peek(1);
  const name = code && units.get(3);
  if (!name) return { value: amount, unit: units.get(2) ?? units.get(1) };
  const system = conversion.systems.ofCode(name);
  return { value: amount, unit: units.get(2) ?? code, system, code: tidyCode(units.get(1)) };
}

/**
 * Units such as `10^3/uL` and `kg/m^2` often come unescaped, and would read as "3/uL" and "2".
 * @param {Value} units
 */
export function withPower(units) {
  if (units.parts.length === 1) return undefined;
  if (POWER_IN_CODE.test(units.raw)) return `${units.get(1)}^${units.get(2)}`;
  return POWER_IN_TEXT.test(units.raw) ? units.get(1) : undefined;
}

/**
 * A number whose units are in another field.
 * @param {number} field
 * @returns {Convert}
 */
export function amountIn(field) {
  return (value, conversion) => {
    const amount = number(value);
    return amount === undefined ? amount : measured(amount, value.segment.field(field), conversion);
  };
}

/**
 * CQ.
 * @param {Value | undefined} value
 * @param {Conversion} conversion
 */
export function quantity(value, conversion) {
  const amount = number(value?.part(1));
  return amount === undefined ? amount : measured(amount, value?.part(2), conversion);
}

/**
 * @param {Value | undefined} lowest
 * @param {Value | undefined} highest
 * @param {Value | undefined} units
 * @param {Conversion} conversion
 */
export function range(lowest, highest, units, conversion) {
  const low = number(lowest);
  const high = number(highest);
  if (low === undefined && high === undefined) return undefined;
  if (low !== undefined && high !== undefined && low > high) {
    lowest?.refuse("it is above the upper limit");
    return highest?.refuse("it is below the lower limit");
  }
  /** @param {number | undefined} limit */
  const withUnits = (limit) => (limit === undefined ? limit : measured(limit, units, conversion));
  return { low: withUnits(low), high: withUnits(high) };
}

/**
 * A length of time, if its units are ones of time.
 * @param {Value | undefined} length
 * @param {Value | undefined} units
 */
export function duration(length, units) {
  const code = TIME_UNITS.codes.get(units?.peek()?.toLowerCase() ?? "");
  const amount = code ? number(length) : length?.refuse("its units are not ones of time");
  if (amount === undefined || !code) return undefined;
  if (amount < 0) return length?.refuse("it is negative");
  return { value: amount, unit: units?.get(), system: UCUM, code };
}

/** @param {{ value: number, code: string } | undefined} length */
export function inSeconds(length) {
  const factor = length && SECONDS.get(length.code);
  return factor && length.value * factor;
}

/**
 * CP, whose first component is an MO.
 * @param {Value} value
 */
export function money(value) {
  const price = value.part(1);
  const amount = number(price);
  if (amount === undefined) return undefined;
  const isCurrency = /^[A-Z]{3}$/.test(price?.peek(2) ?? "");
  return { value: amount, currency: isCurrency ? price?.get(2) : undefined };
}
