// `Hl7Group`: a message's segments in the groups of its structure; see pathways.d.ts.

/** @import { Hl7Segment } from "./hl7-parts.js" */

/** @typedef {{ name: string, children: (number | Shape)[] }} Shape A number is a segment's place. */

export class Hl7Group {
  /**
   * @param {Shape} shape
   * @param {(Hl7Segment | undefined)[]} segments At each place. A line without a name has none.
   */
  constructor({ name, children }, segments) {
    this.name = name;
    /** @type {(Hl7Segment | Hl7Group)[]} */
    this.children = children.flatMap((child) =>
      typeof child === "number" ? (segments[child] ?? []) : new Hl7Group(child, segments),
    );
  }

  /**
   * @param {string} name
   * @returns {Hl7Group[]}
   */
  groups(name) {
    const inner = this.children.filter((child) => child instanceof Hl7Group);
    return inner.flatMap((group) => (group.name === name ? [group] : group.groups(name)));
  }

  /** @param {string} name */
  group(name) {
    return this.groups(name)[0] ?? null;
  }

  /**
   * @param {string} [name]
   * @returns {Hl7Segment[]}
   */
  segments(name) {
    return this.children.flatMap((child) => {
      if (child instanceof Hl7Group) return child.segments(name);
      return name === undefined || child.name === name ? [child] : [];
    });
  }

  /** @param {string} name */
  segment(name, occurrence = 1) {
    return this.segments(name)[occurrence - 1] ?? null;
  }

  /** @param {string} name */
  ownSegments(name) {
    return this.children.filter((child) => !(child instanceof Hl7Group) && child.name === name);
  }

  /** @param {string} path */
  get(path) {
    const [, name, occurrence, rest] = /^(\w{3})(?:\[(\d+)\])?-(.+)$/.exec(path) ?? [];
    if (!rest) throw new TypeError("the path must name a field, like OBR-4.1");
    return this.segment(name, Number(occurrence ?? 1))?.get(rest) ?? "";
  }

  toString() {
    return this.segments().map((segment) => `${segment}\r`).join("");
  }
}
