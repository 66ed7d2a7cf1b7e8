// A message's segments, each split once. A segment notes the element that each field went into.

import { host } from "../../../prelude/host.js";
import { NULL, Value, vacancies } from "./value.js";

/** @import { Encoding } from "./encoding.js" */
/** @import { Rule } from "../rules.js" */

/** These say more about the segment before them, as Z-segments do. */
const DEPENDENT = new Set("ARV CTD IN2 IN3 NTE PD1 PRT PV2 ROL RXC RXR SID TCD TQ1 TQ2".split(" "));
/** @type {Value[]} */
const NO_VALUES = [];

export class Segment {
  /**
   * @param {string} line with the standard delimiters
   * @param {Encoding} encoding
   */
  constructor(line, encoding) {
    /** As it was sent. */
    this.line = line;
    /** By their numbers, after the name. */
    this.fields = line.split("|");
    this.name = this.fields[0];
    // MSH-1 and MSH-2 are the delimiters, and say nothing.
    if (this.name === "MSH") this.fields.splice(1, 1, "", "");
    this.encoding = encoding;
    /** Whether no value needs decoding. */
    this.isPlain = !line.includes("\\") && !line.includes(NULL);
    /** Its place among the message's segments, or -1 if it is from an earlier message. */
    this.index = -1;
    /** @type {Segment | undefined} The one that it says more about. */
    this.parent = undefined;
    /** @type {(Value[] | undefined)[]} The fields that have been split. */
    this.values = vacancies(this.fields.length);
    /** @type {(string | undefined)[]} */
    this.elements = vacancies(this.fields.length);
    /** The element that is being made, which is credited with each field that is read. */
    this.element = "";
    /** False if its resource is only made where the server lacks it. */
    this.mayClear = true;
    /** @type {Map<Value, string> | undefined} */
    this.reasons = undefined;
    /** @type {Set<number> | undefined} The fields that were filled in from earlier messages. */
    this.inherited = undefined;
    /** @type {(Rule | null | undefined)[] | undefined} */
    this.siteRules = undefined;
    /** @type {Set<number> | undefined} The fields whose site rule has run. */
    this.applied = undefined;
  }

  /**
   * A field's repetitions, whoever is to map them.
   * @param {number} number
   */
  repetitions(number) {
    const raw = this.fields[number];
    if (!raw || raw === NULL) return NO_VALUES;
    return (this.values[number] ??= raw.includes("~")
      ? repetitionsOf(this, number)
      : [new Value(this, number, raw, "^")]);
  }

  /**
   * A field's repetitions, to be mapped. A field that the site maps itself has none.
   * @param {number} number
   */
  all(number, element = this.element) {
    if (!this.fields[number] || this.siteRules?.[number] !== undefined) return NO_VALUES;
    this.credit(number, element);
    return this.repetitions(number);
  }

  /**
   * @param {number} number
   * @returns {Value | undefined}
   */
  field(number, element = this.element) {
    return this.fields[number] ? this.all(number, element)[0] : undefined;
  }

  /**
   * The text of a component, for a decision that maps nothing.
   * @param {number} number
   * @returns {string | undefined}
   */
  peek(number, component = 1) {
    if (!this.fields[number]) return undefined;
    return (this.values[number] ?? this.repetitions(number))[0]?.peek(component);
  }

  /**
   * @param {number} number
   * @param {string} element
   */
  credit(number, element) {
    const known = this.elements[number];
    if (!known) this.elements[number] = element;
    else if (!known.includes(element)) this.elements[number] = `${known}, ${element}`;
  }

  /**
   * Keeps fields from every mapping, and from memory.
   * @param {number[]} numbers
   * @param {string} reason for the report
   */
  withhold(numbers, reason) {
    this.siteRules = [...(this.siteRules ?? [])];
    for (const number of numbers) {
      this.siteRules[number] = null;
      for (const value of this.repetitions(number)) value.refuse(reason);
    }
  }

  /**
   * Takes back the credit for a resource that came to nothing.
   * @param {string} type
   */
  discredit(type) {
    this.elements.forEach((known, number) => {
      const others = known?.split(", ").filter((element) => !element.startsWith(`${type}.`));
      this.elements[number] = others?.join(", ");
      if (!others?.length) this.values[number] = undefined;
    });
  }

  /** @param {string} raw */
  decoded(raw) {
    if (this.isPlain) return raw;
    if (raw === NULL) return "";
    return raw.includes("\\") ? this.encoding.unescaped(raw) : raw;
  }
}

/**
 * @param {Segment} segment
 * @param {number} field
 */
function repetitionsOf(segment, field) {
  return segment.fields[field].split("~").map((raw) => new Value(segment, field, raw, "^"));
}

/**
 * @param {Hl7Message} message
 * @param {Encoding} encoding
 * @returns {{ segments: Segment[], unnamed: number }} with the number of lines that are no segment
 */
export function segmentsOf(message, encoding) {
  const { handle } = /** @type {any} */ (message);
  /** @type {string[]} */
  const names = host("hl7.names", handle);
  /** @type {Map<string, number>} */
  const seen = new Map();
  /** @type {Segment[]} */
  const segments = [];
  /** @type {Segment | undefined} */
  let parent;
  for (let at = 0; at < names.length; at++) {
    const name = names[at];
    if (!name) continue;
    const occurrence = (seen.get(name) ?? 0) + 1;
    seen.set(name, occurrence);
    const line = host("hl7.raw", handle, `${name}[${occurrence}]`);
    const segment = new Segment(encoding.standardized(line), encoding);
    segment.index = segments.push(segment) - 1;
    if (DEPENDENT.has(name) || name[0] === "Z") segment.parent = parent;
    else parent = segment;
  }
  return { segments, unnamed: names.length - segments.length };
}
