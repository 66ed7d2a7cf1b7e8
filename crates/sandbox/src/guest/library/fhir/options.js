// Checks the options of `toFhir`, and prepares the site's own mappings.

import { Rule } from "./rules.js";
import { text } from "./types/primitives.js";

/** @import { FhirOptions, FieldMapping, SegmentMapping } from "pathways:fhir" */
/** @import { Convert } from "./rules.js" */

const KNOWN = new Set([
  "timeZone",
  "authority",
  "systems",
  "codeSystems",
  "systemBase",
  "patientSystem",
  "update",
  "remember",
  "provenance",
  "messageHeader",
  "log",
  "mappings",
]);

export class Options {
  /** @param {FhirOptions} given */
  constructor(given) {
    if (typeof given !== "object" || given === null) {
      throw new TypeError("the options of toFhir are an object, such as { timeZone }");
    }
    if (Object.keys(given).some((key) => !KNOWN.has(key))) {
      throw new TypeError("toFhir has no such option; FhirOptions in pathways.d.ts lists them");
    }
    this.timeZone = given.timeZone;
    // A misspelt zone must fail the message, and not pass for a field that is no time.
    if (this.timeZone !== undefined) Hl7Time.parse("2000", given);
    this.authority = given.authority;
    this.systems = mapOf(given.systems);
    this.codeSystems = mapOf(given.codeSystems);
    this.systemBase = given.systemBase?.replace(/[^/:]$/, "$&/") ?? "urn:pathways:";
    this.patientSystem = given.patientSystem;
    /** @type {Record<string, boolean | undefined>} */
    this.update = given.update ?? {};
    this.remember = given.remember ?? "30d";
    this.provenance = given.provenance ?? true;
    this.messageHeader = given.messageHeader ?? false;
    this.log = given.log ?? true;
    /** @type {Map<string, (Rule | null | undefined)[]>} By segment, and then by field. */
    this.fieldRules = new Map();
    /** @type {Map<string, SegmentMapping | null>} */
    this.segmentMappings = new Map();
    /** @type {Map<string, Set<string>>} The segments that the site maps into each type. */
    this.segmentsFor = new Map();
    if (given.mappings) {
      for (const [path, mapping] of Object.entries(given.mappings)) this.#add(path, mapping);
    }
  }

  /**
   * @param {string} path
   * @param {FieldMapping | SegmentMapping | null} mapping
   */
  #add(path, mapping) {
    const [, name, field] = /^([A-Z][A-Z\d]{2})(?:-([1-9]\d{0,2}))?$/.exec(path) ?? [];
    if (!name) throw new TypeError("a key of mappings is a segment or a field, like ZPI or PID-8");
    if (field) {
      const rule = mapping === null ? null : ruleOf(/** @type {FieldMapping} */ (mapping));
      const rules = this.fieldRules.get(name) ?? [];
      rules[Number(field)] = rule;
      this.fieldRules.set(name, rules);
      if (rule && name[0] === "Z") this.#noteSegment(rule.owner, name);
    } else if (mapping === null || typeof mapping === "function") {
      this.segmentMappings.set(name, mapping);
    } else {
      throw new TypeError("the mapping of a segment is a function, or null to leave it out");
    }
  }

  /**
   * @param {string} type
   * @param {string} name
   */
  #noteSegment(type, name) {
    this.segmentsFor.set(type, (this.segmentsFor.get(type) ?? new Set()).add(name));
  }
}

/** @param {FieldMapping} mapping */
function ruleOf(mapping) {
  const [, owner, path] = /^([A-Z]\w+)((?:\.\w+(?:\[0?\])?)+)$/.exec(mapping?.to) ?? [];
  const convert = /** @type {Convert} */ (mapping?.as ?? text);
  if (!owner || typeof convert !== "function") {
    throw new TypeError("the mapping of a field is like { to: 'Patient.name[]', as }, or null");
  }
  /** @type {Convert} */
  const checked = (value, conversion) => {
    const result = convert(value, conversion);
    if (result === null || result === "" || result?.length === 0) return undefined;
    // A function that only looks whether the field is there has used it too.
    if (result !== undefined && !value.wasRead()) value.text();
    return result;
  };
  checked.extension = convert.extension;
  return new Rule(owner, path.slice(1), checked);
}

/** @type {Map<string, any>} */
const NONE = new Map();

/**
 * A message could name `constructor`, which every object has.
 * @template T
 * @param {Record<string, T> | undefined} object
 * @returns {Map<string, T>}
 */
function mapOf(object) {
  return object ? new Map(Object.entries(object)) : NONE;
}
