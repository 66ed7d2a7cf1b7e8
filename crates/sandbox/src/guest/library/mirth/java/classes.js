// What Java's objects have in common as Rhino shows them, and the list of the classes that we have.

import { unsupported } from "../unsupported.js";

/** The method that gives an object's Java `toString()`, as a plain string. */
export const TEXT = Symbol("text");

/** The property that holds the primitive by which `==` compares two Java objects. */
export const BY_VALUE = Symbol.for("java.primitive");

/** @type {Map<string, any>} */
export const classes = new Map();

/** @type {Map<unknown, string>} */
const names = new Map();

/**
 * Makes a class known by its Java name. Each `getName()` and `isName()` can be read as `name` too.
 * @param {string} name
 * @param {any} type a class, or an object of static members
 */
export function defineClass(name, type) {
  classes.set(name, type);
  names.set(type, name);
  if (type.prototype) addBeanProperties(type.prototype);
}

/** @param {any} prototype */
export function addBeanProperties(prototype) {
  for (const method of Object.getOwnPropertyNames(prototype)) {
    const [, initial, rest] = /^(?:get|is)([A-Z])(\w*)$/.exec(method) ?? [];
    const name = initial?.toLowerCase() + rest;
    if (!initial || name in prototype || prototype[method].length > 0) continue;
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        return this[method]();
      },
      set(value) {
        this[`set${initial}${rest}`](value);
      },
    });
  }
}

/**
 * Declares what scripts only name after `instanceof`.
 * @type {(name: string, isInstance: (value: any) => boolean) => void}
 */
export function defineInterface(name, isInstance) {
  classes.set(name, { [Symbol.hasInstance]: isInstance });
}

/**
 * Every string that a Java method returns is a Java object.
 * @param {string | null | undefined} text
 * @returns {any}
 */
export function javaString(text) {
  return text === null || text === undefined ? null : new (classes.get("java.lang.String"))(text);
}

export class JavaObject {
  /** @returns {string} */
  [TEXT]() {
    throw unsupported(new Error("this Java object cannot be written as text as it is in Mirth"));
  }

  /**
   * @param {string} _hint
   * @returns {string | number | boolean}
   */
  [Symbol.toPrimitive](_hint) {
    return this[TEXT]();
  }

  get [Symbol.toStringTag]() {
    return "JavaObject";
  }

  /** @returns {unknown} */
  toJSON() {
    return undefined;
  }

  /**
   * @param {any[]} _options
   * @returns {any}
   */
  toString(..._options) {
    return javaString(this[TEXT]());
  }

  /** @param {unknown} other */
  equals(other) {
    return this === other;
  }
}

/** @param {object} value */
export function classNameOf(value) {
  return names.get(value.constructor);
}

/**
 * The error that a script catches when a Java method throws.
 * @param {string} name such as `java.lang.NumberFormatException`
 * @param {string} [message]
 */
export function javaException(name, message) {
  const error = new Error(message === undefined ? name : `${name}: ${message}`);
  Object.defineProperty(error, "name", { value: "JavaException" });
  return Object.defineProperty(error, "javaException", {
    get: () => new (classes.get(name))(message),
  });
}

/** The error for arguments that fit no Java method of that name. */
export function noSuchMethod() {
  return unsupported(new TypeError("the Java method was given arguments that it does not take"));
}

/**
 * An argument for a Java `String`, which may not be null.
 * @param {unknown} value
 */
export function asText(value) {
  if (typeof value === "string") return value;
  if (value === null) throw javaException("java.lang.NullPointerException");
  return String(value);
}

/**
 * An argument for a Java `long`, or with `asInt` for an `int`.
 * @param {unknown} value
 */
export function asLong(value) {
  const number = Math.trunc(Number(value));
  if (value === null || !Number.isFinite(number)) throw new TypeError("a whole number is needed");
  return number + 0;
}

/** @param {unknown} value */
export function asInt(value) {
  const number = asLong(value);
  if (number !== (number | 0)) throw new TypeError("the number is too large for a Java int");
  return number;
}
