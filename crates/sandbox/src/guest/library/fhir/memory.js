// Keeps what earlier messages said, in the channel's state.
//
// In HL7 an empty field means "as before", but FHIR's update replaces the whole resource. So the
// segments of each patient, visit, order and appointment are kept, and fill the gaps in the next.

import { host } from "../../prelude/host.js";
import { Segment } from "./v2/segment.js";
import { NULL, isPopulated } from "./v2/value.js";

/** @import { Conversion } from "./conversion.js" */
/** @import { Identifier } from "./transaction.js" */

/**
 * Which segments describe one thing. `fields` names those that are merged field by field, each with
 * its fields that speak only of one event. Those in `lists` replace all earlier ones of their name.
 * @typedef {{ fields: Record<string, number[]>, lists: string[] }} Description
 */
/** @typedef {{ segments?: string[] } & Record<string, any>} Kept */

/** State holds at most 1 MiB under a key, and a character can take several bytes. */
const LONGEST_KEPT = 100_000;

/**
 * The prelude's own `request` looks at every value that it is given, and these are all plain.
 * @param {"get" | "set" | "delete"} kind
 * @param {object} fields
 */
function request(kind, fields) {
  return host("request.json", JSON.stringify({ [kind]: fields }));
}

export class Memory {
  /**
   * @param {Conversion} conversion
   * @param {string} type of the resource
   * @param {Identifier | string} identity its identifier, or its `fullUrl`
   */
  constructor(conversion, type, identity) {
    this.conversion = conversion;
    this.type = type;
    const name = typeof identity === "string" ? identity : `${identity.system}|${identity.value}`;
    this.key = `pathways:fhir/${type}/${crypto.uuidFrom(name)}`;
    /** @type {Kept | undefined} */
    this.kept = conversion.options.remember ? request("get", { key: this.key }) : undefined;
    /** @type {Segment[]} What is known once this message is added. */
    this.segments = [];
    const isPatient = type === "Patient" && typeof identity !== "string";
    /** Whom it is about, if a PID came before it. */
    this.patient = isPatient ? identity : conversion.patients.get(conversion.urls.Patient ?? "");
  }

  /**
   * A number that is used again must not bring one patient's details to another.
   * @returns {string | undefined} the patient to remember
   */
  forgetAnotherPatients() {
    const { current, urls, notes } = this.conversion;
    const earlier = this.kept?.patient;
    const isMerged = current.Patient?.link?.some(
      (/** @type {import("./rules.js").Element} */ it) => it.other.reference === earlier,
    );
    if (earlier && urls.Patient && earlier !== urls.Patient && !isMerged) {
      notes.push(`the ${this.type}'s number was another patient's, so nothing earlier is kept`);
      this.kept = undefined;
    }
    return urls.Patient ?? earlier;
  }

  /** The earlier segments, as they were kept. */
  earlier() {
    const { encoding } = this.conversion.segments[0];
    return (this.kept?.segments ?? []).map((line) => {
      const segment = new Segment(line, encoding);
      segment.siteRules = this.conversion.options.fieldRules.get(segment.name);
      return segment;
    });
  }

  /**
   * Fills the empty fields of the message's segments, and gives the earlier segments that it lacks.
   * @param {Segment[]} group the leader, and the segments that belong to it
   * @param {Description} description
   */
  complete(group, { fields, lists }) {
    const own = this.conversion.options.segmentsFor.get(this.type);
    const describes = (/** @type {Segment} */ { name }) =>
      name in fields || lists.includes(name) || own?.has(name);
    this.segments = group.filter(describes);
    if (!this.kept) return [];

    const present = new Map(this.segments.map((segment) => [segment.name, segment]));
    const lacking = [];
    for (const earlier of this.earlier().filter(describes)) {
      const later = present.get(earlier.name);
      const passing = fields[earlier.name];
      for (const field of passing ?? []) earlier.fields[field] &&= "";
      if (!later) lacking.push(earlier);
      else if (passing) fillIn(later, earlier);
      earlier.parent = group[0];
    }
    this.segments.push(...lacking);
    return lacking;
  }

  /** @param {Kept} [facts] what else the next message must know */
  keep(facts) {
    const { options, notes } = this.conversion;
    if (!options.remember) return;
    // As a resource with a subject, `patient erase` knows whose it is when its message has gone.
    const about = { resourceType: "Basic", subject: this.#subject() };
    const value = { segments: this.segments.map(lineOf), ...facts, ...about };
    if (value.segments.reduce((length, line) => length + line.length, 0) > LONGEST_KEPT) {
      notes.push(
        `the ${this.type} is too large to remember, so the next message replaces it whole`,
      );
      request("delete", { key: this.key });
    } else {
      request("set", { key: this.key, value, keep: options.remember });
    }
  }

  /** An appointment comes before its patients, and an order's status may come without one. */
  #subject() {
    const { patients } = this.conversion;
    if (!this.patient && patients.size !== 1) return patients.size ? undefined : this.kept?.subject;
    const { system, value } = this.patient ?? [...patients.values()][0];
    return { identifier: { system, value } };
  }
}

/**
 * @param {Segment} later
 * @param {Segment} earlier
 */
function fillIn(later, earlier) {
  const { fields } = earlier;
  for (let field = 1; field < fields.length; field++) {
    if (!fields[field]) continue;
    const sent = later.fields[field];
    if (sent && (isPopulated(sent) || sent.includes(NULL))) continue;
    while (later.fields.length < field) later.fields.push("");
    later.fields[field] = fields[field];
    later.values[field] = undefined;
    later.isPlain &&= earlier.isPlain;
    (later.inherited ??= new Set()).add(field);
  }
}

/**
 * Without its nulls, and without the fields that the site wants left out.
 * @param {Segment} segment
 */
function lineOf({ name, fields, isPlain, siteRules }) {
  if (isPlain && !siteRules) return fields.join("|");
  const isKept = (/** @type {string} */ raw, /** @type {number} */ field) =>
    siteRules?.[field] !== null && isPopulated(raw);
  return fields.map((raw, field) => (field === 0 ? name : isKept(raw, field) ? raw : "")).join("|");
}
