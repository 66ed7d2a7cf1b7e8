// Makes JavaScript's own objects and operators behave as they do in Rhino.

import { operators } from "./operators.js";
import { sortAsRhino } from "./sort.js";

/**
 * @param {object} target
 * @param {object} members
 */
function define(target, members) {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}

/**
 * Java compares character by character, so no character may become two.
 * @param {unknown} text
 */
function folded(text) {
  const fold = (/** @type {string} */ c) =>
    (c.toUpperCase().length === 1 ? c.toUpperCase() : c).toLowerCase()[0];
  return String(text).split("").map(fold).join("");
}

define(globalThis, { "pathways:rhino": operators });

define(String.prototype, {
  /** @param {unknown} other */
  equals(other) {
    return String(this) === String(other);
  },
  /** @param {unknown} other */
  equalsIgnoreCase(other) {
    return folded(this) === folded(other);
  },
});

const sortAsText = Array.prototype.sort;

define(Array.prototype, {
  /**
   * @this {unknown[]}
   * @param {(a: any, b: any) => unknown} [comparator]
   */
  sort(comparator) {
    if (comparator === undefined) return sortAsText.call(this);
    sortAsRhino(this, (a, b) => {
      if (a === undefined || b === undefined)
        return Number(a === undefined) - Number(b === undefined);
      const order = Number(comparator(a, b));
      // Java puts NaN above zero, and minus zero below it.
      return Number.isNaN(order) ? 1 : Object.is(order, -0) ? -1 : order;
    });
    return this;
  },
});
