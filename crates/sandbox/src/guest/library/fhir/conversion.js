// What the mappings of one message's segments share.

import { Systems } from "./systems.js";
import { Transaction } from "./transaction.js";
import { absent } from "./types/extensions.js";

/** @import { MessageType } from "./messages.js" */
/** @import { Options } from "./options.js" */
/** @import { Element, Rules } from "./rules.js" */
/** @import { Order } from "./segments/order-groups.js" */
/** @import { Identifier } from "./transaction.js" */
/** @import { Segment } from "./v2/segment.js" */

const OF_THE_MESSAGE = ["Bundle", "MessageHeader", "Provenance", "Appointment"];
const OF_THEIR_PARENT = ["NTE", "PRT", "ROL"];
/** A document is not copied once more only to be hashed. */
const LONG_LINE = 10_000;

export class Conversion {
  /**
   * @param {Segment[]} segments
   * @param {MessageType} type
   * @param {Options} options
   */
  constructor(segments, type, options) {
    this.segments = segments;
    this.type = type;
    this.options = options;
    this.systems = new Systems(segments[0], options);
    this.transaction = new Transaction();
    /** @type {Record<string, Element | undefined>} The latest resource of each type. */
    this.current = {};
    /** @type {Record<string, string | undefined>} And its `fullUrl`. */
    this.urls = {};
    /** @type {Map<string, import("./transaction.js").Identifier>} Each patient that a PID names, by `fullUrl`. */
    this.patients = new Map();
    /** @type {Order | undefined} */
    this.order = undefined;
    /** Whether the latest Encounter is from memory, and holds for only one order. */
    this.isVisitRecalled = false;
    /** @type {(() => void)[]} What must wait for the last segment. */
    this.finishers = [];
    /** @type {string[]} For the report. */
    this.notes = [];
    /** @type {Map<string, string>} The times that have been converted. */
    this.times = new Map();
    /** @type {Map<string, { value: import("./v2/value.js").Value, reference: Element }>} The parties that have been. */
    this.parties = new Map();
    /** @type {Map<string, import("./types/locations.js").Place>} And the places. */
    this.places = new Map();
    /** @type {(segment: Segment) => void} Maps a segment, such as one from an earlier message. */
    this.map = () => {};
    /** @type {string | undefined} */
    this.fingerprint = undefined;
  }

  /**
   * Starts a resource, which later segments and the site's rules can add to.
   * @param {Element} resource
   */
  open(resource) {
    this.current[resource.resourceType] = resource;
    this.urls[resource.resourceType] = undefined;
    return resource;
  }

  /**
   * Ends the scope of these types, so that nothing is attached to another order's or patient's.
   * @param {string[]} types
   */
  close(types) {
    for (const type of types) {
      if (this.current[type]) this.current[type] = this.urls[type] = undefined;
    }
  }

  /** Ends the scope of all that belongs to a patient. */
  leavePatient() {
    if (!this.current.Patient) return;
    this.order = undefined;
    this.close(Object.keys(this.current).filter((type) => !OF_THE_MESSAGE.includes(type)));
  }

  /**
   * Maps each populated field that has a rule.
   * @param {Segment} segment
   * @param {Rules} rules
   * @param {Element} target
   */
  apply(segment, rules, target) {
    const { fields, siteRules } = segment;
    const end = fields.length < rules.length ? fields.length : rules.length;
    for (let field = 1; field < end; field++) {
      if (!fields[field]) continue;
      const forField = rules[field];
      if (!forField) continue;
      const own = siteRules?.[field];
      if (own === undefined) {
        for (let at = 0; at < forField.length; at++) {
          forField[at].apply(segment, field, target, this);
        }
      } else if (own?.isList && own.owner === target.resourceType && !segment.applied?.has(field)) {
        // In its place, since the list may be the identifiers by which the resource is found.
        own.apply(segment, field, target, this);
        (segment.applied ??= new Set()).add(field);
      }
    }
    return target;
  }

  /**
   * @param {Element} resource
   * @param {Identifier} identifier one of its own
   * @param {boolean} isUpdate
   */
  save(resource, identifier, isUpdate) {
    const fullUrl = this.transaction.add(resource, identifier, isUpdate);
    return { reference: (this.urls[resource.resourceType] = fullUrl) };
  }

  /**
   * Saves a resource that has no number of its own, or whose number is not unique.
   * @param {Element} resource
   * @param {unknown[]} facts what tells it from the patient's others of its type
   * @param {boolean} isUpdate
   */
  saveBy(resource, facts, isUpdate) {
    const type = resource.resourceType;
    const fullUrl = this.transaction.addNamed(resource, this.nameOf(type, facts), isUpdate);
    return { reference: (this.urls[type] = fullUrl) };
  }

  /**
   * @param {string} type
   * @param {unknown[]} facts
   */
  nameOf(type, facts) {
    return this.transaction.distinct(`${type}\n${this.urls.Patient}\n${facts.join("\n")}`);
  }

  /** @param {string} type */
  reference(type) {
    const reference = this.urls[type];
    return reference ? { reference } : undefined;
  }

  /** The patient, for an element that FHIR requires. */
  subject() {
    return this.reference("Patient") ?? absent();
  }

  /**
   * Whether this message replaces the server's resource of a type, or only makes a missing one.
   * @param {string} type
   */
  updates(type, byDefault = this.type.isAdministrative) {
    return this.options.update[type] ?? byDefault;
  }

  /** What tells this message from others. A control id alone does not, as counters start again. */
  messageKey() {
    if (!this.fingerprint) {
      const { fields } = this.segments[0];
      const lines = this.segments.map(({ line }) =>
        line.length > LONG_LINE ? crypto.uuidFrom(line) : line,
      );
      // A sender may give a repeat a new time.
      lines[0] = `${fields[3]}|${fields[4]}|${fields[9]}|${fields[10]}`;
      const text = lines.join("\r");
      this.fingerprint = crypto.uuidFrom(text);
    }
    return this.fingerprint;
  }

  /**
   * False for a segment that the site maps with a function, or leaves out.
   * @param {Segment} segment
   */
  isBuiltIn(segment) {
    return !this.options.segmentMappings.has(segment.name);
  }

  /**
   * A segment and those after it, up to the next of its name or the next patient. It leaves out
   * the notes and roles that belong to one of the others.
   * @param {Segment} leader
   */
  groupOf(leader) {
    const { segments } = this;
    if (leader.index < 0) return [leader];
    let end = leader.index + 1;
    while (end < segments.length && segments[end].name !== leader.name) {
      if (segments[end].name === "PID" && leader.name !== "SCH") break;
      end++;
    }
    const isOwn = (/** @type {Segment} */ it) =>
      this.isBuiltIn(it) && (it.parent === leader || !OF_THEIR_PARENT.includes(it.name));
    return segments.slice(leader.index, end).filter(isOwn);
  }
}
