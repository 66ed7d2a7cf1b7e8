// Java's collections, and the static methods of `Arrays` and `Collections`.

import { ByteArray } from "./arrays.js";
import { defineClass, javaString } from "./classes.js";
import { ArrayList, ITEMS } from "./lists.js";
import { HashMap } from "./maps.js";

export { ArrayList, Collection, ITEMS, asItems } from "./lists.js";
export { ENTRIES, HashMap, LinkedHashMap } from "./maps.js";

defineClass("java.util.Arrays", {
  /** @param {unknown[]} values the elements, or one array of them */
  asList: (...values) =>
    new ArrayList(values.length === 1 && Array.isArray(values[0]) ? values[0] : values),
  /** @param {unknown} array */
  toString: (array) =>
    array instanceof ByteArray
      ? javaString(`[${array.join(", ")}]`)
      : new ArrayList(array).toString(),
});

defineClass("java.util.Collections", {
  emptyList: () => new ArrayList(),
  emptyMap: () => new HashMap(),
  /** @param {unknown} value */
  singletonList: (value) => new ArrayList([value]),
  /** @type {(list: ArrayList, compare?: unknown) => void} */
  sort: (list, compare) => list.sort(compare),
  /** @param {ArrayList} list */
  reverse: (list) => void list[ITEMS]().reverse(),
});
