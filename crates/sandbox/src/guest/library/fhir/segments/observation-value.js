// OBX-5, whose data type OBX-2 names. A value that is not of that type is kept as its text.

import { append } from "../rules.js";
import { encapsulated, pointer } from "../types/attachments.js";
import { concept } from "../types/codes.js";
import { R5, absent } from "../types/extensions.js";
import { lines, listOf, numberIn } from "../types/primitives.js";
import { measured, range, withPower } from "../types/quantities.js";
import { dateTime, period, timeOfDay } from "../types/time.js";
import { NULL, isPopulated } from "../v2/value.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Convert, Element } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */
/** @import { Value } from "../v2/value.js" */

/** @typedef {[name: string, convert: Convert][]} Choices The first that gives a value is taken. */

const COMPARATORS = ["<", "<=", ">", ">="];
const TEXT_TYPES = ["ST", "TX", "FT"];
const ATTACHMENT = `${R5}Observation.valueAttachment`;

/** @type {Choices} */
const CODED = [["valueCodeableConcept", concept]];
/** @type {Choices} */
const DATED = [["valueDateTime", dateTime]];

/** @type {Map<string, Choices>} */
const CHOICES = new Map(
  /** @type {[string, Choices][]} */ ([
    ["NM", [["valueQuantity", numeric]]],
    [
      "SN",
      [
        ["valueQuantity", compared],
        ["valueRange", structuredRange],
        ["valueRatio", ratio],
      ],
    ],
    [
      "NR",
      [["valueRange", (value, it) => range(value.part(1), value.part(2), unitsOf(value), it)]],
    ],
    ["NA", [["valueSampledData", sampledData]]],
    ["DR", [["valuePeriod", period]]],
    ["TM", [["valueTime", timeOfDay]]],
    ["ED", [["valueAttachment", encapsulated]]],
    ["RP", [["valueAttachment", pointer]]],
    ...["CE", "CF", "CNE", "CWE", "ID", "IS"].map((type) => [type, CODED]),
    ...["DT", "DTM", "TS"].map((type) => [type, DATED]),
  ]),
);

/** @param {Value} value */
function unitsOf({ segment }) {
  return segment.field(6);
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function numeric(value, conversion) {
  const amount = value.parts.length === 1 ? numberIn(value.get()) : undefined;
  return amount === undefined ? amount : measured(amount, unitsOf(value), conversion);
}

/**
 * The comparator and the first number of an SN.
 * @param {Value} value
 * @param {Conversion} conversion
 */
function firstNumber(value, conversion) {
  const comparator = value.get(1);
  const amount = numberIn(value.get(2));
  const isExact = comparator === undefined || comparator === "=";
  if (amount === undefined || !(isExact || COMPARATORS.includes(comparator))) return undefined;
  return {
    ...measured(amount, unitsOf(value), conversion),
    comparator: isExact ? undefined : comparator,
  };
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function compared(value, conversion) {
  return value.peek(3) || value.peek(4) ? undefined : firstNumber(value, conversion);
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function structuredRange(value, conversion) {
  const low = numberIn(value.peek(2));
  const high = numberIn(value.peek(4));
  const isRange = (value.get(1) ?? "=") === "=" && value.get(3) === "-";
  if (!isRange || low === undefined || high === undefined || low > high) return undefined;
  return range(value.part(2), value.part(4), unitsOf(value), conversion);
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function ratio(value, conversion) {
  const separator = value.get(3);
  const amount = numberIn(value.get(4));
  if ((separator !== ":" && separator !== "/") || amount === undefined) return undefined;
  const numerator = firstNumber(value, conversion);
  return numerator && { numerator, denominator: measured(amount, unitsOf(value), conversion) };
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
function sampledData(value, conversion) {
  const points = value.parts.map((part) => numberIn(part.trim()));
  if (points.includes(undefined)) return undefined;
  value.text();
  const origin = measured(0, unitsOf(value), conversion);
  // NA does not say how much time lies between two points.
  return { origin, _period: absent(), dimensions: 1, data: points.join(" ") };
}

/**
 * A value as it was written, with its units.
 * @param {Value} value
 * @param {string} type
 */
function asWritten(value, type) {
  const parts = () => listOf(...value.parts.map((_, at) => value.get(at + 1)));
  const written =
    type === "SN" ? parts()?.reduce(joined) : type === "VR" ? parts()?.join("-") : value.text();
  const units = written && (type === "NM" || type === "SN") ? unitsOf(value) : undefined;
  const unit = units && (withPower(units) ?? units.get(1) ?? units.get(2));
  return unit ? `${written} ${unit}` : written;
}

/**
 * Two numbers with nothing between them must not read as one.
 * @param {string} text
 * @param {string} part
 */
function joined(text, part) {
  return /\d$/.test(text) && /^\.?\d/.test(part) ? `${text} ${part}` : text + part;
}

/**
 * @param {Value} value
 * @param {string} type
 * @param {Element} holder an Observation, or one of its components
 * @param {string} owner which of the two
 * @param {Conversion} conversion
 */
function put(value, type, holder, owner, conversion) {
  const { segment } = value;
  const choices = CHOICES.get(type) ?? [];
  for (let at = 0; at < choices.length; at++) {
    const name = choices[at][0];
    segment.element = owner + name;
    const result = choices[at][1](value, conversion);
    if (result === undefined) continue;
    if (name === "valueAttachment") {
      append(holder, "extension", { url: ATTACHMENT, [name]: result });
    } else holder[name] = result;
    return true;
  }
  // A document that cannot be read would be megabytes of text that mean nothing.
  if (type === "ED") return false;
  segment.element = `${owner}valueString`;
  holder.valueString = asWritten(value, type);
  return holder.valueString !== undefined;
}

/**
 * @param {Segment} obx
 * @param {Element} observation
 * @param {Conversion} conversion
 * @returns {boolean} whether it has a value
 */
export function addValue(obx, observation, conversion) {
  if (obx.siteRules?.[5] !== undefined) return true;
  const values = obx.repetitions(5);
  if (obx.fields[5] === NULL) obx.credit(5, "Observation.value");
  if (values.length === 0 || !isPopulated(obx.fields[5])) return false;

  const type = obx.peek(2) ?? "";
  let hasValue = false;
  if (TEXT_TYPES.includes(type)) {
    obx.element = "Observation.valueString";
    observation.valueString = lines(values[0]);
    hasValue = observation.valueString !== undefined;
  } else if (values.length === 1) {
    hasValue = put(values[0], type, observation, "Observation.", conversion);
  } else {
    for (const value of values) {
      const component = { code: { ...observation.code } };
      if (!put(value, type, component, "Observation.component.", conversion)) continue;
      append(observation, "component", component);
      hasValue = true;
    }
  }
  if (!hasValue) return false;
  obx.credit(5, obx.element);
  obx.field(2)?.get();
  return true;
}
