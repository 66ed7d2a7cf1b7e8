// XPN, and the name within an XCN or a CNN.

import { Extended, set } from "../rules.js";
import { NAME_USES } from "../tables/people.js";
import { codeFrom } from "./codes.js";
import { CORE } from "./extensions.js";
import { listOf } from "./primitives.js";
import { between, period } from "./time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Value } from "../v2/value.js" */

/** The given names, suffix, prefix and degree follow `family`. The end and a suffix follow `start`. */
const XPN = { family: 1, use: 7, range: 10, order: 11, start: 12 };
export const XCN = { family: 2, use: 10, range: 17, order: 18, start: 19 };
/** A CNN has only the first parts. */
export const CNN = { family: 2, use: 30, range: 30, order: 30, start: 30 };

const FAMILY_PARTS = ["own-prefix", "own-name", "partner-prefix", "partner-name"];
const ASSEMBLY_ORDERS = new Set(["G", "F"]);
const nameUse = codeFrom(NAME_USES);

/**
 * @param {Value} value
 * @param {typeof XPN} places
 * @param {Conversion} conversion
 */
export function nameIn(value, places, conversion) {
  const first = places.family;
  /** @type {Element} */
  const name = {};
  set(
    name,
    "family",
    value.parts[first - 1]?.includes("&") ? family(value, first) : value.get(first),
  );
  name.given = listOf(value.get(first + 1), value.get(first + 2));
  if (value.parts.length > first + 2) {
    name.prefix = listOf(value.get(first + 4));
    name.suffix = listOf(value.get(first + 3), value.get(first + 5), value.get(places.start + 2));
  }
  if (!(name.family || name._family || name.given || name.prefix || name.suffix)) return undefined;
  if (value.parts.length >= places.use) {
    set(name, "use", nameUse(value.part(places.use), conversion));
  }
  if (value.parts.length >= places.range) addValidity(name, value, places, conversion);
  return name;
}

/**
 * FN.
 * @param {Value} name
 * @param {number} place
 */
function family(name, place) {
  const value = /** @type {Value} */ (name.part(place));
  const extension = FAMILY_PARTS.flatMap((part, at) => {
    const valueString = value.get(at + 2);
    return valueString ? [{ url: `${CORE}humanname-${part}`, valueString }] : [];
  });
  return extension.length > 0 ? new Extended(value.get(1), extension) : value.get(1);
}

/**
 * @param {Element} name
 * @param {Value} value
 * @param {typeof XPN} places
 * @param {Conversion} conversion
 */
function addValidity(name, value, { range, order, start }, conversion) {
  name.period =
    between(value.part(start), value.part(start + 1), conversion) ??
    period(value.part(range), conversion);
  if (ASSEMBLY_ORDERS.has(value.peek(order) ?? "")) {
    name.extension = [{ url: `${CORE}humanname-assembly-order`, valueCode: value.get(order) }];
  }
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function humanName(value, conversion) {
  return nameIn(value, XPN, conversion);
}

/**
 * The name, and then what the person is called by, for an element that takes several.
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function humanNames(value, conversion) {
  const name = humanName(value, conversion);
  const calledBy = value.get(15);
  return calledBy ? listOf(name, { use: "nickname", given: [calledBy] }) : name;
}

/**
 * A name as one text.
 * @param {Value} value
 * @param {number} first the place of the family name
 */
export function nameAsText(value, first) {
  const part = (/** @type {number} */ offset) => value.get(first + offset);
  return listOf(part(4), part(1), part(2), value.part(first)?.get(1), part(3), part(5))?.join(" ");
}
