// The entries of the bundle. Each request finds its resource by an identifier, so none is made twice.

/** @import { Element } from "./rules.js" */

/** @typedef {{ system: string, value: string } & Element} Identifier */
/** @typedef {{ fullUrl: string, resource: Element, request: Element }} Entry */

/** The system of the identifiers that are derived for what HL7 gives no number of its own. */
const DERIVED = "urn:pathways:id";
const DERIVED_SEARCH = `identifier=${encodeURIComponent(DERIVED)}%7C`;

export class Transaction {
  /** @type {Map<string, Entry>} By their `fullUrl`. */
  entries = new Map();
  /** @type {string[]} The `fullUrl` of each resource that is written even if the server has it. */
  updated = [];
  /** @type {Map<string, number>} */
  #repeats = new Map();
  /** @type {[later: Element, earlier: Element][]} */
  #mentionedAgain = [];
  /** @type {Set<string>} The entries that have only an identifier. */
  #bare = new Set();

  /**
   * Adds a resource that has this identifier, and gives its `fullUrl`.
   * @param {Element} resource
   * @param {Identifier} identifier
   * @param {boolean} isUpdate whether it replaces the server's, or is only made if there is none
   */
  add(resource, identifier, isUpdate) {
    const search = searchFor(identifier);
    const fullUrl = urlOf(resource.resourceType, search);
    return this.#enter(fullUrl, resource, search, isUpdate);
  }

  /**
   * Gives the `fullUrl` of a resource. If the server lacks it, it is made with only its identifier.
   * @param {string} resourceType
   * @param {Identifier} identifier
   */
  mention(resourceType, identifier) {
    const search = searchFor(identifier);
    const fullUrl = urlOf(resourceType, search);
    if (this.entries.has(fullUrl)) return fullUrl;
    this.#bare.add(fullUrl);
    return this.#enter(fullUrl, { resourceType, identifier: [identifier] }, search, false);
  }

  /**
   * Adds a resource under an identifier that is derived from `name`.
   * @param {Element} resource
   * @param {string} name what tells it from every other of its type
   * @param {boolean} isUpdate
   */
  addNamed(resource, name, isUpdate) {
    const value = crypto.uuidFrom(`${resource.resourceType}/${name}`);
    (resource.identifier ??= []).push({ system: DERIVED, value });
    return this.#enter(`urn:uuid:${value}`, resource, DERIVED_SEARCH + value, isUpdate);
  }

  /**
   * Adds a resource of a type that has no identifiers, under an id that is derived from `name`.
   * @param {Element} resource
   * @param {string} name
   */
  addWithId(resource, name) {
    const { resourceType } = resource;
    resource.id = crypto.uuidFrom(`${resourceType}/${name}`);
    const fullUrl = `urn:uuid:${resource.id}`;
    const request = { method: "PUT", url: `${resourceType}/${resource.id}` };
    this.entries.set(fullUrl, { fullUrl, resource, request });
    return fullUrl;
  }

  /**
   * Changes some elements of a resource that the server must have, and leaves the others.
   * @param {string} type
   * @param {Identifier} identifier
   * @param {Element} elements
   */
  patch(type, identifier, elements) {
    const search = searchFor(identifier);
    return this.#enterPatch(urlOf(type, search), `${type}?${search}`, elements);
  }

  /**
   * The same for a resource that was added under `name`.
   * @param {string} type
   * @param {string} name
   * @param {Element} elements
   */
  patchNamed(type, name, elements) {
    const value = crypto.uuidFrom(`${type}/${name}`);
    return this.#enterPatch(`urn:uuid:${value}`, `${type}?${DERIVED_SEARCH}${value}`, elements);
  }

  /**
   * @param {string} fullUrl
   * @param {string} url
   * @param {Element} elements
   */
  #enterPatch(fullUrl, url, elements) {
    const given = Object.entries(elements).filter(([, value]) => value !== undefined);
    const operations = given.map(([name, value]) => ({ op: "add", path: `/${name}`, value }));
    const data = base64.encode(JSON.stringify(operations));
    const resource = { resourceType: "Binary", contentType: "application/json-patch+json", data };
    const request = { method: "PATCH", url };
    if (!this.entries.has(fullUrl)) this.entries.set(fullUrl, { fullUrl, resource, request });
    return fullUrl;
  }

  /**
   * The name itself the first time, and then with a number, so that two alike stay two.
   * @param {string} name
   */
  distinct(name) {
    const count = (this.#repeats.get(name) ?? 0) + 1;
    this.#repeats.set(name, count);
    return count === 1 ? name : `${name}\n#${count}`;
  }

  /**
   * The entries, once every resource is complete.
   * @param {string[]} notes for the report
   */
  finish(notes) {
    for (const [later, earlier] of this.#mentionedAgain) {
      const lost = absorb(later, earlier).map((name) => `${later.resourceType}.${name}`);
      if (lost.length > 0) notes.push(`two places differ on ${lost.join(", ")}; the later is kept`);
    }
    return [...this.entries.values()];
  }

  /**
   * @param {string} fullUrl
   * @param {Element} resource
   * @param {string} search
   * @param {boolean} isUpdate
   */
  #enter(fullUrl, resource, search, isUpdate) {
    const known = this.entries.get(fullUrl);
    if (known && !this.#bare.delete(fullUrl)) this.#mentionedAgain.push([resource, known.resource]);
    const wasUpdate = known?.request.method === "PUT";
    if (isUpdate && !wasUpdate) this.updated.push(fullUrl);
    const request =
      isUpdate || wasUpdate
        ? { method: "PUT", url: `${resource.resourceType}?${search}` }
        : { method: "POST", url: resource.resourceType, ifNoneExist: search };
    this.entries.set(fullUrl, { fullUrl, resource, request });
    return fullUrl;
  }
}

/**
 * A transaction may name a resource only once, so a later mention takes over what an earlier had.
 * @param {Element} later
 * @param {Element} earlier
 * @returns {string[]} the elements in which the two disagree
 */
function absorb(later, earlier) {
  const lost = [];
  for (const [name, value] of Object.entries(earlier)) {
    if (Array.isArray(value) && later[name]) {
      const known = new Set(value.map((item) => JSON.stringify(item)));
      const isNew = (/** @type {unknown} */ item) => !known.has(JSON.stringify(item));
      later[name] = [...value, ...later[name].filter(isNew)];
    } else if (!isTaken(later, name)) {
      later[name] = value;
    } else if (value !== undefined && JSON.stringify(value) !== JSON.stringify(later[name])) {
      lost.push(name);
    }
  }
  return lost;
}

/**
 * @param {Element} resource
 * @param {string} name
 */
function isTaken(resource, name) {
  const choice = /^(?:deceased|multipleBirth)/.exec(name)?.[0];
  if (!choice) return resource[name] !== undefined;
  return Object.keys(resource).some((other) => other.startsWith(choice));
}

/**
 * @param {string} type
 * @param {string} search
 */
function urlOf(type, search) {
  return `urn:uuid:${crypto.uuidFrom(`${type}?${search}`)}`;
}

/** @param {Identifier} identifier */
function searchFor({ system, value }) {
  return `identifier=${searchText(system)}%7C${searchText(value)}`;
}

/**
 * Unescaped, a comma in a value would search for two patients.
 * @param {string} text
 */
function searchText(text) {
  const isSafe = !(
    text.includes(",") ||
    text.includes("|") ||
    text.includes("$") ||
    text.includes("\\")
  );
  return encodeURIComponent(isSafe ? text : text.replace(/[\\,|$]/g, "\\$&"));
}
