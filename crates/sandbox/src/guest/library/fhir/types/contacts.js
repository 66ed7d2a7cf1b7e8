// XAD and XTN.

import { append, set } from "../rules.js";
import { ADDRESS_TYPES, ADDRESS_USES, CONTACT_SYSTEMS, CONTACT_USES } from "../tables/people.js";
import { codeFrom, onlyFrom, wording } from "./codes.js";
import { CORE } from "./extensions.js";
import { listOf, positiveCount } from "./primitives.js";
import { between, period } from "./time.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Convert, Element } from "../rules.js" */
/** @import { Value } from "../v2/value.js" */

const NUMBER_PARTS = ["country", "area", "local", "extension"];
const addressType = onlyFrom(ADDRESS_TYPES);
const addressUse = codeFrom(ADDRESS_USES);
const contactUse = codeFrom(CONTACT_USES);
const contactSystem = codeFrom(CONTACT_SYSTEMS, "other");

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function address(value, conversion) {
  const street = value.parts[0].includes("&") ? value.part(1) : undefined;
  const line = street
    ? listOf(street.get(1), street.get(2), street.get(3), value.get(2), value.get(19))
    : listOf(value.get(1), value.get(2), value.get(19));
  const city = value.get(3);
  const state = value.get(4);
  const postalCode = value.get(5);
  const country = value.get(6);
  const district = wording(value.part(9));
  if (!(line || city || state || postalCode || country || district)) return undefined;

  /** @type {Element} */
  const result = { line, city, district, state, postalCode, country };
  const kind = value.part(7);
  if (kind) result.type = addressType(kind);
  if (kind && !result.type) set(result, "use", addressUse(kind, conversion));
  if (value.parts.length < 10) return result;

  const valueString = value.part(10)?.get();
  append(
    result,
    "extension",
    valueString && { url: `${CORE}iso21090-ADXP-censusTract`, valueString },
  );
  result.period =
    between(value.part(13), value.part(14), conversion) ?? period(value.part(12), conversion);
  return result;
}

/**
 * @param {string} [use] which the field implies, if the value names none
 * @returns {Convert}
 */
export function contactPoint(use) {
  return (value, conversion) => {
    const isEmail = isEmailIn(value);
    /** @type {Element} */
    const point = { system: isEmail ? "email" : "phone" };
    point.value = isEmail ? (value.get(4) ?? value.get(1)) : phoneNumber(value, point);
    if (!point.value) return undefined;

    const isMobile = value.peek(3) === "CP";
    set(point, "system", contactSystem(value.part(3), conversion));
    if (isEmail && value.peek(2) === "NET") value.get(2);
    else if (!isMobile) set(point, "use", contactUse(value.part(2), conversion));
    if (isMobile) point.use = "mobile";
    else if (!point._use) point.use ??= use;
    if (value.parts.length > 12) {
      point.period = between(value.part(13), value.part(14), conversion);
      point.rank = positiveCount(value.part(18));
    }
    // Some senders put an email address beside the number, in the same repetition.
    const email = isEmail ? undefined : value.get(4);
    return email ? [point, { system: "email", value: email, use }] : point;
  };
}

/** @param {Value} value */
function isEmailIn(value) {
  if (value.parts.length === 1) return false;
  const equipment = value.peek(3);
  if (equipment) return equipment === "Internet" || equipment === "X.400";
  const hasNumber = value.peek(1) ?? value.peek(7) ?? value.peek(12);
  return value.peek(2) === "NET" || (!hasNumber && value.peek(4) !== undefined);
}

/**
 * The number as one text. Its parts, if it has any, become extensions of `point`.
 * @param {Value} value
 * @param {Element} point
 */
function phoneNumber(value, point) {
  if (value.parts.length < 5) return value.get(1);
  const parts = NUMBER_PARTS.map((part, at) => {
    const valueString = value.get(at + 5);
    append(point, "extension", valueString && { url: `${CORE}contactpoint-${part}`, valueString });
    return valueString;
  });
  const [country, area, local, extension] = parts;
  if (value.peek(12) || !local) return value.get(12) ?? value.get(1);
  const prefix = country && (country[0] === "+" ? country : `+${country}`);
  return listOf(prefix, area, local, extension && `X${extension}`)?.join(" ");
}
