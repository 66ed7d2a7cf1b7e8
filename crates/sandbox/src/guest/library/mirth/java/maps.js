// Java's maps and sets, which give their entries in the order that Java does.

import { unsupported } from "../unsupported.js";
import { areEqual, javaText, toJava } from "./boxing.js";
import { BY_VALUE, JavaObject, TEXT, asInt, classNameOf, defineClass } from "./classes.js";
import { defineInterface, noSuchMethod } from "./classes.js";
import { ArrayList, Collection, ITEMS, asItems } from "./lists.js";
import { JavaString } from "./string.js";

/** The method that gives a map's entries in their order. */
export const ENTRIES = Symbol("entries");
const ORDER = Symbol("order");

/** Past this many keys with one hash, Java keeps them in another order. */
const LONGEST_CHAIN = 8;

/**
 * What is the same for two keys that Java finds equal.
 * @param {any} key
 */
function identityOf(key) {
  if (typeof key === "string") return key;
  const boxed = toJava(key);
  if (boxed instanceof JavaString) return boxed[TEXT]();
  return BY_VALUE in Object(boxed) ? `\0${classNameOf(boxed)} ${boxed}` : boxed;
}

class Entry extends JavaObject {
  #key;
  #value;

  /**
   * @param {unknown} key
   * @param {unknown} value
   */
  constructor(key, value) {
    super();
    this.#key = key;
    this.#value = toJava(value);
  }

  [TEXT]() {
    return `${javaText(this.#key)}=${javaText(this.#value)}`;
  }

  getKey() {
    return toJava(this.#key);
  }

  getValue() {
    return this.#value;
  }

  /** @param {unknown} value */
  setValue(value) {
    const before = this.#value;
    this.#value = toJava(value);
    return before;
  }
}

/**
 * An argument for a `Map`, which a script's object is too.
 * @param {any} value
 * @returns {Entry[]}
 */
function asEntries(value) {
  if (value instanceof HashMap) return value[ENTRIES]();
  if (Object.getPrototypeOf(value ?? 0) !== Object.prototype) throw noSuchMethod();
  return Object.entries(value).map(([key, item]) => new Entry(key, item));
}

/** The property by which a map's traps find the map itself, which is the proxy. */
const SELF = Symbol("self");

/** @type {(target: any, key: string | symbol) => boolean} */
function hasEntry(target, key) {
  return typeof key === "string" && target[SELF].containsKey(key);
}

/**
 * Shared, since each message makes a dozen maps.
 * @type {ProxyHandler<any>}
 */
const AS_PROPERTIES = {
  get(target, key, map) {
    if (key in target) return Reflect.get(target, key, map);
    return hasEntry(target, key) ? map.get(key) : undefined;
  },
  set: (_, key, value, map) => (map.put(key, value), true),
  has: (target, key) => key in target || hasEntry(target, key),
  ownKeys: (target) => asItems(target[SELF].keySet()).map(javaText),
  getOwnPropertyDescriptor: (target, key) =>
    hasEntry(target, key)
      ? { value: target[SELF].get(key), enumerable: true, configurable: true, writable: true }
      : undefined,
};

/** Lets a script read entries as properties. It comes first, so that the proxy gets the fields. */
class Keyed extends JavaObject {
  constructor() {
    super();
    const map = new Proxy(this, AS_PROPERTIES);
    /** @type {any} */ (this)[SELF] = map;
    return map;
  }
}

export class HashMap extends Keyed {
  /** @type {Map<unknown, Entry>} */
  #entries = new Map();
  /** The size of Java's table, on which the order depends. It never shrinks. */
  #buckets = 0;

  /** @param {unknown} [start] its first entries, or a capacity */
  constructor(start) {
    super();
    if (typeof start === "number") this.#reserve(asInt(start));
    else if (start !== undefined) HashMap.prototype.putAll.call(this, start);
  }

  /** @param {number} buckets */
  #reserve(buckets) {
    this.#buckets ||= 1;
    while (this.#buckets < buckets) this.#buckets *= 2;
  }

  /** @param {Entry[]} entries in the order in which they were added */
  [ORDER](entries) {
    /** @type {Entry[][]} */
    const table = [];
    for (const entry of entries) {
      const key = entry.getKey();
      const hash = key === null ? 0 : TEXT in key ? key.hashCode?.() : undefined;
      const chain = (table[(hash ^ (hash >>> 16)) & (this.#buckets - 1)] ??= []);
      if (hash === undefined || chain.push(entry) > LONGEST_CHAIN) {
        throw unsupported(new Error("the order of this HashMap's keys in Mirth cannot be told"));
      }
    }
    return table.flat();
  }

  [ENTRIES]() {
    const entries = [...this.#entries.values()];
    return entries.length < 2 ? entries : this[ORDER](entries);
  }

  [TEXT]() {
    return `{${this[ENTRIES]().map(javaText).join(", ")}}`;
  }

  size() {
    return this.#entries.size;
  }

  isEmpty() {
    return this.#entries.size === 0;
  }

  /** @param {unknown} key */
  containsKey(key) {
    return this.#entries.has(identityOf(key));
  }

  /** @param {unknown} value */
  containsValue(value) {
    return [...this.#entries.values()].some((entry) => areEqual(value, entry.getValue()));
  }

  /** @param {unknown} key */
  get(key) {
    return this.#entries.get(identityOf(key))?.getValue() ?? null;
  }

  /** @type {(key: unknown, otherwise: unknown) => any} */
  getOrDefault(key, otherwise) {
    return this.containsKey(key) ? this.get(key) : toJava(otherwise);
  }

  /** @type {(key: unknown, value: unknown) => any} */
  put(key, value) {
    const identity = identityOf(key);
    const entry = this.#entries.get(identity);
    if (entry) return entry.setValue(value);
    this.#entries.set(identity, new Entry(key, value));
    this.#buckets ||= 16;
    if (this.#entries.size > this.#buckets * 0.75) this.#buckets *= 2;
    return null;
  }

  /** @type {(key: unknown, value: unknown) => any} */
  putIfAbsent(key, value) {
    return this.get(key) ?? this.put(key, value);
  }

  /** @param {unknown} other */
  putAll(other) {
    const entries = asEntries(other);
    if (entries.length > 0 && this.#buckets === 0)
      this.#reserve(Math.floor(entries.length / 0.75 + 1));
    for (const entry of entries) this.put(entry.getKey(), entry.getValue());
  }

  /** @param {unknown} key */
  remove(key) {
    const before = this.#entries.get(identityOf(key))?.getValue() ?? null;
    this.#entries.delete(identityOf(key));
    return before;
  }

  clear() {
    this.#entries.clear();
  }

  keySet() {
    return new View(this, (entry) => entry.getKey());
  }

  values() {
    return new View(this, (entry) => entry.getValue());
  }

  entrySet() {
    return new View(this, (entry) => entry);
  }

  /** @param {(key: unknown, value: unknown) => void} visit */
  forEach(visit) {
    for (const entry of this[ENTRIES]()) visit(entry.getKey(), entry.getValue());
  }

  /** @param {unknown} other */
  equals(other) {
    if (!(other instanceof HashMap) || other.size() !== this.size()) return false;
    const isShared = (/** @type {Entry} */ it) => areEqual(it.getValue(), other.get(it.getKey()));
    return [...this.#entries.values()].every(isShared);
  }
}

export class LinkedHashMap extends HashMap {
  /** @param {Entry[]} entries */
  [ORDER](entries) {
    return entries;
  }
}

class TreeMap extends HashMap {
  /** @param {Entry[]} entries */
  [ORDER](entries) {
    return entries.toSorted((a, b) => a.getKey().compareTo(b.getKey()));
  }
}

/** A loop over such a collection gets the names of its methods in Mirth, and not its elements. */
class Unindexed extends Collection {
  constructor() {
    super();
    return new Proxy(this, {
      ownKeys() {
        throw unsupported(
          new Error("a loop cannot go over a Java set; call toArray() on it first"),
        );
      },
    });
  }
}

/** A map's keys, values or entries, which follow its changes. */
class View extends Unindexed {
  #map;
  #part;

  /**
   * @param {HashMap} map
   * @param {(entry: Entry) => unknown} part
   */
  constructor(map, part) {
    super();
    this.#map = map;
    this.#part = part;
  }

  [ITEMS]() {
    return this.#map[ENTRIES]().map(this.#part);
  }

  size() {
    return this.#map.size();
  }

  /** @param {unknown} value */
  remove(value) {
    const entry = this.#map[ENTRIES]().find((it) => areEqual(value, this.#part(it)));
    if (entry) this.#map.remove(entry.getKey());
    return entry !== undefined;
  }
}

/** @param {typeof HashMap} Keys the kind of map whose order the set has */
function setOf(Keys) {
  return class extends Unindexed {
    #keys;

    /** @param {unknown} [start] its first elements, or a capacity */
    constructor(start) {
      super();
      const items = start === undefined || typeof start === "number" ? [] : asItems(start);
      const capacity = Math.max(Math.floor(items.length / 0.75) + 1, 16);
      this.#keys = new Keys(typeof start === "number" ? start : capacity);
      this.addAll(items);
    }

    [ITEMS]() {
      return this.#keys.keySet()[ITEMS]();
    }

    size() {
      return this.#keys.size();
    }

    /** @param {unknown} value */
    contains(value) {
      return this.#keys.containsKey(value);
    }

    /** @param {unknown} value */
    add(value) {
      return this.#keys.put(value, true) === null;
    }

    /** @param {unknown} value */
    remove(value) {
      return this.#keys.remove(value) !== null;
    }
  };
}

defineClass("java.util.Map.Entry", Entry);
defineClass("java.util.HashMap", HashMap);
defineClass("java.util.LinkedHashMap", LinkedHashMap);
defineClass("java.util.TreeMap", TreeMap);
defineClass("java.util.HashSet", setOf(HashMap));
defineClass("java.util.LinkedHashSet", setOf(LinkedHashMap));
defineClass("java.util.TreeSet", setOf(TreeMap));
defineInterface("java.util.Map", (it) => it instanceof HashMap);
defineInterface("java.util.Set", (it) => it instanceof Collection && !(it instanceof ArrayList));
