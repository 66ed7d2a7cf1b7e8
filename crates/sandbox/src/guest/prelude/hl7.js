// `Hl7Message`. The message itself is on the host; see pathways.d.ts for what each method does.

import { Hl7Group } from "./hl7-groups.js";
import { Hl7Part, Hl7Segment, positionIn } from "./hl7-parts.js";
import { host } from "./host.js";
import { Siblings } from "./siblings.js";
import { Hl7Time } from "./time.js";
import { XmlElement } from "./xml.js";

/** Passed to the constructor by this module only. */
const WITH_HANDLE = Symbol();

/** @param {number} handle */
export function messageWithHandle(handle) {
  return new Hl7Message(WITH_HANDLE, handle);
}

export class Hl7Message extends Hl7Part {
  /** @type {Map<string, Siblings<Hl7Segment>> | undefined} */
  #byName;

  /**
   * @param {symbol} key
   * @param {number} handle
   */
  constructor(key, handle) {
    if (key !== WITH_HANDLE) throw new TypeError("use Hl7Message.create or Hl7Message.parse");
    super(handle);
  }

  /** @param {string} text */
  static parse(text) {
    return messageWithHandle(host("hl7.parse", text));
  }

  /** @param {string | XmlElement} xml */
  static fromXml(xml) {
    return messageWithHandle(host("hl7.fromXml", String(xml)));
  }

  /**
   * @param {string} type
   * @param {Hl7MessageOptions} options
   */
  static create(type, { version = "2.5.1", delimiters = "|^~\\&", controlId, timeZone } = {}) {
    const message = Hl7Message.parse(`MSH${delimiters}\r`);
    type.split("^").forEach((part, index) => message.set(`MSH-9.${index + 1}`, part));
    return message
      .set("MSH-7", Hl7Time.now(timeZone))
      .set("MSH-10", controlId ?? host("encoding.write", host("random.bytes", 10), "hex"))
      .set("MSH-11", "P")
      .set("MSH-12", version);
  }

  clone() {
    return messageWithHandle(host("hl7.clone", this.handle));
  }

  /**
   * @param {string} name
   * @returns {Hl7Segment | null}
   */
  segment(name, occurrence = 1) {
    const exists = host("hl7.position", this.handle, `${name}[${occurrence}]`) !== undefined;
    return exists ? this.#named(name).at(occurrence) : null;
  }

  /**
   * @param {string} [name]
   * @returns {Hl7Segment[]}
   */
  segments(name) {
    if (name !== undefined) {
      return this.#named(name).first(host("hl7.count", this.handle, checkedName(name)));
    }
    return this.#lines().filter((segment) => segment !== undefined);
  }

  /** The segment at each place. A line without a name has none. */
  #lines() {
    /** @type {Record<string, number>} */
    const seen = {};
    /** @type {string[]} */
    const names = host("hl7.names", this.handle);
    return names.map((name) => {
      seen[name] = (seen[name] ?? 0) + 1;
      return name ? this.#named(name).at(seen[name]) : undefined;
    });
  }

  structure() {
    return new Hl7Group(host("hl7.groups", this.handle), this.#lines());
  }

  /** @param {object} [profile] */
  validate(profile) {
    return host("hl7.validate", this.handle, profile === undefined ? undefined : JSON.stringify(profile));
  }

  toXml() {
    return XmlElement.parse(host("hl7.toXml", this.handle));
  }

  /**
   * @param {string} leader
   * @param {string[]} [members]
   */
  groups(leader, members) {
    if (/^[A-Z][A-Z\d_]{3,}$/.test(leader) && !members) return this.structure().groups(leader);
    checkedName(leader);
    /** @type {Hl7Segment[][]} */
    const groups = [];
    /** @type {Hl7Segment[] | undefined} */
    let open;
    for (const segment of this.segments()) {
      if (segment.name === leader) groups.push((open = [segment]));
      else if (!members || members.includes(segment.name)) open?.push(segment);
      else open = undefined;
    }
    return groups;
  }

  /**
   * @param {string | Hl7Segment} segment
   * @param {{ before?: Hl7Segment, after?: Hl7Segment }} place
   */
  addSegment(segment, place = {}) {
    let position;
    if ("before" in place) position = positionIn(this.handle, place.before);
    if ("after" in place) position = positionIn(this.handle, place.after) + 1;
    if (segment instanceof Hl7Segment && delimitersOf(segment) !== delimitersOf(this)) {
      throw new TypeError("the segment is from a message with other delimiters; copy its values");
    }
    const text = String(segment);
    const occurrence = host("hl7.insertSegment", this.handle, position, text);
    return this.#named(text.slice(0, 3)).insert(occurrence);
  }

  /** @param {string | ((segment: Hl7Segment) => unknown)} which */
  removeSegments(which) {
    if (typeof which === "function") {
      const matching = this.segments().slice(1).filter(which);
      for (const segment of matching.reverse()) segment.remove();
    } else {
      host("hl7.removeSegments", this.handle, checkedName(which));
      this.#named(which).clear();
    }
    return this;
  }

  /** @param {string} path */
  repetitions(path) {
    const { name, occurrence, field } = partsOf(path);
    return this.segment(name, occurrence)?.repetitions(field) ?? [];
  }

  /**
   * @param {string} path
   * @param {unknown} [value]
   */
  addRepetition(path, value) {
    const { name, occurrence, field } = partsOf(path);
    const segment = this.segment(name, occurrence) ?? (occurrence === 1 && this.addSegment(name));
    if (!segment) throw new TypeError("the message has no such segment");
    return segment.addRepetition(field, value);
  }

  /** @returns {string} */
  toString() {
    return host("hl7.text", this.handle);
  }

  /** @param {string} name */
  #named(name) {
    this.#byName ??= new Map();
    const known = this.#byName.get(name);
    if (known) return known;
    /** @type {Siblings<Hl7Segment>} */
    const siblings = new Siblings(() => new Hl7Segment(this.handle, name, siblings));
    this.#byName.set(name, siblings);
    return siblings;
  }
}

/** @param {string} name */
function checkedName(name) {
  if (name?.length === 3) return name;
  throw new TypeError("expected the name of a segment, like OBX");
}

/** @param {string} path */
function partsOf(path) {
  const match = /^(\w{3})(?:\[(\d+)\])?-(\d+)$/.exec(path);
  if (!match) throw new TypeError("the path must name a whole field, like PID-3");
  return { name: match[1], occurrence: Number(match[2] ?? 1), field: Number(match[3]) };
}

/**
 * The truncation character is left out: it never separates values.
 * @param {Hl7Part} part
 */
function delimitersOf({ handle }) {
  return host("hl7.raw", handle, "MSH-1") + host("hl7.raw", handle, "MSH-2").slice(0, 4);
}
