// Turns HL7's names for assigning authorities and coding systems into FHIR's URIs.

import { CODING_SYSTEMS, V2 } from "./tables/coding-systems.js";

/** @import { Options } from "./options.js" */
/** @import { Segment } from "./v2/segment.js" */
/** @import { Value } from "./v2/value.js" */

const OID = /^[0-2](?:\.(?:0|[1-9]\d*))+$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const URI = /^[a-z][a-z\d+.-]*:\S+$/i;

export class Systems {
  /**
   * @param {Segment} msh
   * @param {Options} options
   */
  constructor(msh, options) {
    this.options = options;
    /** The authority of the identifiers that name none. */
    this.sender =
      options.authority ??
      msh.peek(4) ??
      msh.peek(4, 2) ??
      msh.peek(3) ??
      msh.peek(3, 2) ??
      "local";
  }

  /**
   * The system of an identifier. Two hospitals can give one number to two patients, and one
   * hospital can give it to a patient and an order, so it follows both the authority and the kind.
   * @param {string} kind such as `patient`
   * @param {Value} [authority] has a name, a universal id and the type of that id
   * @param {number} [first] the place of the name
   * @returns {string}
   */
  ofIdentifier(kind, authority, first = 1) {
    const name = authority?.get(first);
    const universal = authority?.peek(first + 1);
    if (!authority || !universal) return this.#named(name ?? this.sender, kind);

    const uri = universalUri(universal, authority.peek(first + 2));
    const chosen = this.#chosen(name, kind) ?? this.#chosen(universal, kind);
    if (chosen || uri || !name) authority.get(first + 1);
    if (chosen || uri) authority.get(first + 2);
    return chosen ?? uri ?? this.#named(name ?? universal, kind);
  }

  /**
   * @param {string} name from table 0396, or a site's own
   * @returns {string}
   */
  ofCode(name) {
    const known = this.options.codeSystems.get(name) ?? CODING_SYSTEMS.get(name);
    if (known) return known;
    if (/^HL7\d{4}$/.test(name)) return V2 + name.slice(3);
    if (OID.test(name)) return `urn:oid:${name}`;
    if (URI.test(name)) return name;
    // One laboratory's local codes are not another's.
    return this.#local(this.sender, `codes/${encodeURIComponent(name)}`);
  }

  /**
   * @param {string} authority
   * @param {string} kind
   */
  #named(authority, kind) {
    return this.#chosen(authority, kind) ?? this.#local(authority, kind);
  }

  /**
   * @param {string | undefined} authority
   * @param {string} kind
   */
  #chosen(authority, kind) {
    const chosen = authority === undefined ? undefined : this.options.systems.get(authority);
    return typeof chosen === "string" ? chosen : chosen?.[kind];
  }

  /**
   * @param {string} authority
   * @param {string} kind
   */
  #local(authority, kind) {
    return `${this.options.systemBase}${encodeURIComponent(authority)}/${kind}`;
  }
}

/**
 * @param {string} id
 * @param {string | undefined} type from table 0301
 */
export function universalUri(id, type = "ISO") {
  if (type === "ISO") return OID.test(id) ? `urn:oid:${id}` : undefined;
  if (type === "URI") return URI.test(id) ? id : undefined;
  if (type !== "UUID" && type !== "GUID") return undefined;
  return UUID.test(id) ? `urn:uuid:${id.toLowerCase()}` : undefined;
}
