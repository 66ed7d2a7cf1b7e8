// Java's lists, and what all of its collections have in common.

import { javaArray } from "./arrays.js";
import { areEqual, javaText, toJava } from "./boxing.js";
import { JavaObject, TEXT, asInt, defineClass, defineInterface } from "./classes.js";
import { javaException, noSuchMethod } from "./classes.js";

/** The method that gives a collection's elements in their order, as an array not to be changed. */
export const ITEMS = Symbol("items");

/**
 * An argument for a `Collection`, which a script's array is too.
 * @param {unknown} value
 * @returns {any[]}
 */
export function asItems(value) {
  if (value instanceof Collection) return [...value[ITEMS]()];
  if (Array.isArray(value)) return Array.from(value, toJava);
  throw noSuchMethod();
}

export class Collection extends JavaObject {
  /** @returns {any[]} */
  [ITEMS]() {
    return [];
  }

  /** @param {unknown[]} _values */
  add(..._values) {
    return this.#refuseChange();
  }

  /**
   * @param {unknown} _value
   * @returns {unknown}
   */
  remove(_value) {
    return this.#refuseChange();
  }

  /** @returns {unknown} */
  #refuseChange() {
    throw javaException("java.lang.UnsupportedOperationException");
  }

  [TEXT]() {
    return `[${this[ITEMS]().map(javaText).join(", ")}]`;
  }

  /** Mirth writes `null` for a collection within a collection. */
  toJSON() {
    return this[ITEMS]().map((item) => (item instanceof Collection ? null : item));
  }

  size() {
    return this[ITEMS]().length;
  }

  isEmpty() {
    return this.size() === 0;
  }

  /** @param {unknown} value */
  contains(value) {
    return this[ITEMS]().some((item) => areEqual(value, item));
  }

  /** @param {unknown} values */
  containsAll(values) {
    return asItems(values).every((value) => this.contains(value));
  }

  /** @param {unknown} values */
  addAll(values) {
    return asItems(values).filter((value) => this.add(value)).length > 0;
  }

  /** @param {unknown} values */
  removeAll(values) {
    const others = new ArrayList(values);
    return this.#removeEach(asItems(this).filter((item) => others.contains(item)));
  }

  /** @param {unknown} values */
  retainAll(values) {
    const others = new ArrayList(values);
    return this.#removeEach(asItems(this).filter((item) => !others.contains(item)));
  }

  clear() {
    this.#removeEach(asItems(this));
  }

  /** @param {unknown[]} items */
  #removeEach(items) {
    for (const item of items) this.remove(item);
    return items.length > 0;
  }

  toArray() {
    return javaArray(this[ITEMS]());
  }

  iterator() {
    return new JavaIterator(this);
  }

  /** @param {(item: unknown) => void} visit */
  forEach(visit) {
    for (const item of asItems(this)) visit(item);
  }
}

class JavaIterator extends JavaObject {
  #collection;
  #items;
  #at = 0;

  /** @param {Collection} collection */
  constructor(collection) {
    super();
    this.#collection = collection;
    this.#items = asItems(collection);
  }

  hasNext() {
    const size =
      this.#collection instanceof ArrayList ? this.#collection.size() : this.#items.length;
    return this.#at !== size;
  }

  next() {
    if (this.#collection.size() !== this.#items.length) {
      throw javaException("java.util.ConcurrentModificationException");
    }
    if (!this.hasNext()) throw javaException("java.util.NoSuchElementException");
    return this.#items[this.#at++];
  }

  remove() {
    const [item] = this.#items.splice(--this.#at, 1);
    this.#collection.remove(this.#collection instanceof ArrayList ? this.#at : item);
  }
}

/** @param {string | symbol} key */
function isIndex(key) {
  return typeof key === "string" && key[0] <= "9" && /^\d+$/.test(key);
}

/** Lets a script index a list and loop over it. It comes first, so that the proxy gets the fields. */
class Indexed extends Collection {
  constructor() {
    super();
    /** @type {any} */
    const list = new Proxy(this, {
      get: (target, key) => (isIndex(key) ? list[ITEMS]()[key] : Reflect.get(target, key, list)),
      set: (_, key, value) => isIndex(key) && (list.set(Number(key), value), true),
      has: (target, key) => key in (isIndex(key) ? list[ITEMS]() : target),
      ownKeys: () => Object.keys(list[ITEMS]()),
      getOwnPropertyDescriptor: (_, key) =>
        isIndex(key) ? Object.getOwnPropertyDescriptor(list[ITEMS](), key) : undefined,
    });
    return list;
  }
}

export class ArrayList extends Indexed {
  #items;

  /** @param {unknown} start its first elements, or a capacity */
  constructor(start = 0) {
    super();
    this.#items = typeof start === "number" ? [] : asItems(start);
  }

  [ITEMS]() {
    return this.#items;
  }

  /** @type {(index: unknown, spare?: number) => number} */
  #checked(index, spare = 0) {
    const [at, length] = [asInt(index), this.#items.length];
    if (at >= 0 && at < length + spare) return at;
    const detail = `Index ${at} out of bounds for length ${length}`;
    throw javaException("java.lang.IndexOutOfBoundsException", detail);
  }

  get length() {
    return this.#items.length;
  }

  /** @param {unknown} index */
  get(index) {
    return this.#items[this.#checked(index)];
  }

  /** @type {(index: unknown, value: unknown) => unknown} */
  set(index, value) {
    return this.#items.splice(this.#checked(index), 1, toJava(value))[0];
  }

  /** @param {unknown[]} values the element, or its index and then the element */
  add(...values) {
    if (values.length === 1) return this.#items.push(toJava(values[0])) > 0;
    this.#items.splice(this.#checked(values[0], 1), 0, toJava(values[1]));
  }

  /** @param {unknown} value an element, or as a script's number an index */
  remove(value) {
    if (typeof value === "number") return this.#items.splice(this.#checked(value), 1)[0];
    const at = this.indexOf(value);
    return at >= 0 && this.#items.splice(at, 1).length > 0;
  }

  clear() {
    this.#items = [];
  }

  /** @param {unknown} value */
  indexOf(value) {
    return this.#items.findIndex((item) => areEqual(value, item));
  }

  /** @param {unknown} value */
  lastIndexOf(value) {
    return this.#items.findLastIndex((item) => areEqual(value, item));
  }

  /** @param {any} [compare] */
  sort(compare) {
    this.#items = this.#items.toSorted((a, b) =>
      compare ? Math.trunc(compare(a, b)) : a.compareTo(b),
    );
  }

  /** @param {unknown} other */
  equals(other) {
    if (!(other instanceof ArrayList) || other.size() !== this.size()) return false;
    return this.#items.every((item, at) => areEqual(item, other.get(at)));
  }
}

defineClass("java.util.Collection", Collection);
defineClass("java.util.Iterator", JavaIterator);
defineClass("java.util.ArrayList", ArrayList);
defineClass("java.util.LinkedList", class extends ArrayList {});
defineInterface("java.util.List", (it) => it instanceof ArrayList);
