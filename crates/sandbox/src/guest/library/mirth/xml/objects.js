// The XML objects that scripts hold: proxies over the values of values.js.
//
// `msg.name` is a list of children and `msg.name()` calls a method. As in Rhino, both read the
// list, and a list can be called: it then runs the method of its own name.

import { OF_ANY, OF_ONE, indexIn } from "./methods.js";
import { Selector, areKeysPlain } from "./names.js";
import { NONE, elementNames } from "./node.js";
import { List, Single } from "./values.js";

/** @import { Value } from "./values.js" */

const VALUE = Symbol("value");
const TO_PRIMITIVE = Symbol.toPrimitive;
const METHODS = new Map(Object.entries(OF_ANY));
for (const [name, method] of Object.entries(OF_ONE)) {
  METHODS.set(name, (value, ...given) => method(value.only ?? lacksMethod(), ...given));
}

/** `rhino.where`, which the rewrite cannot call as a function, since it follows its operand. */
export const WHERE = Symbol("where");

export const XML_PROTOTYPE = {};
export const LIST_PROTOTYPE = Object.create(XML_PROTOTYPE);
const SINGLE_TARGET = Object.create(XML_PROTOTYPE);
const LIST_TARGET = Object.setPrototypeOf(() => {}, LIST_PROTOTYPE);

/** @returns {never} */
function lacksMethod() {
  throw new TypeError("this XML has no such method; it may be a list of no nodes, or of several");
}

/**
 * @param {any} object
 * @returns {Value | undefined} what is behind it, if it is XML
 */
export function valueOf(object) {
  return object?.[VALUE];
}

/** @param {unknown} object */
export function unwrap(object) {
  return valueOf(object) ?? object;
}

/**
 * @param {unknown} value
 * @returns {any}
 */
export function wrap(value) {
  if (value instanceof List) return new Proxy(LIST_TARGET, new Traps(value));
  if (value instanceof Single) return (value.proxy ??= new Proxy(SINGLE_TARGET, new Traps(value)));
  return value;
}

/** @this {any} */
function toText() {
  return this[VALUE].toString();
}

/**
 * `JSON.stringify` passes a key. Rhino leaves a list out, and finds that a node contains itself.
 * @this {any}
 * @param {string} [key]
 */
function toJson(key) {
  if (key === undefined) return this[VALUE].toString();
  if (this[VALUE] instanceof Single) throw new TypeError("XML cannot be written as JSON");
  return undefined;
}

/**
 * @this {any}
 * @param {(item: unknown) => unknown} test
 */
function where(test) {
  /** @type {Value} */
  const value = this[VALUE];
  return wrap(new List(value.nodes.filter((node) => test(wrap(Single.of(node))))));
}

/** @param {string} key A proxy gets only the text of what stood in the brackets. */
function checkKey(key) {
  if (key === "undefined" || key === "null")
    throw new TypeError("the name of an XML node must be text");
}

/** @type {(value: Value, key: symbol) => unknown} */
function ofSymbol(value, key) {
  if (key === Symbol.toStringTag) return value instanceof List ? "XMLList" : "XML";
  return key === WHERE ? where : undefined;
}

/** @type {(value: Value, key: string) => unknown} */
function ofIndexOrSign(value, key) {
  const index = indexIn(key);
  if (index >= 0) return wrap(value.item(index));
  return /^-\d+$/.test(key) ? undefined : wrap(value.select(Selector.ofKey(key)));
}

/**
 * Most keys that start with a small letter are methods, which it would be slow to look for in the tree.
 * @type {(value: Value, key: string) => unknown}
 */
function ofWord(value, key) {
  if (elementNames.has(key) || key.includes(".") || key.includes(":") || key[0] === "{")
    return wrap(value.named(key));
  if (key === "toJSON") return toJson;
  checkKey(key);
  // A list can be called, so a promise would take this one for a method.
  if (key === "then") return undefined;
  return new Proxy(
    LIST_TARGET,
    new Traps(new List(NONE, value, areKeysPlain() ? key : Selector.ofKey(key))),
  );
}

/**
 * For `in` and `delete`, Rhino takes a QName as mere text.
 * @type {(value: Value, key: string) => import("./node.js").Node[]}
 */
function selected(value, key) {
  return key.includes("::") && !key.includes("{") ? NONE : value.select(Selector.ofKey(key)).nodes;
}

class Traps {
  /** @param {Value} value */
  constructor(value) {
    this.value = value;
  }

  /**
   * @param {object} _
   * @param {string | symbol} key
   */
  get(_, key) {
    const value = this.value;
    if (key === VALUE) return value;
    if (key === "toString" || key === TO_PRIMITIVE) return toText;
    if (typeof key !== "string") return ofSymbol(value, key);
    if (key >= "a") return ofWord(value, key);
    if (key < "A") return ofIndexOrSign(value, key);
    return new Proxy(LIST_TARGET, new Traps(value.named(key)));
  }

  /**
   * @param {object} _
   * @param {string} key
   * @param {unknown} given
   */
  set(_, key, given) {
    checkKey(key);
    const index = indexIn(key);
    if (index >= 0) this.value.putItem(index, unwrap(given));
    else this.value.put(Selector.ofKey(key), unwrap(given));
    return true;
  }

  /**
   * @param {object} _
   * @param {string | symbol} key
   */
  has(_, key) {
    if (typeof key !== "string") return false;
    const index = indexIn(key);
    return this.value.nodes.length > index && (index >= 0 || selected(this.value, key).length > 0);
  }

  /**
   * @param {object} _
   * @param {string} key
   */
  deleteProperty(_, key) {
    const index = indexIn(key);
    if (index >= 0) this.value.deleteItem(index);
    else for (const node of selected(this.value, key)) node.remove();
    return true;
  }

  ownKeys() {
    return Object.keys(this.value.nodes);
  }

  /**
   * @param {object} _
   * @param {string | symbol} key
   */
  getOwnPropertyDescriptor(_, key) {
    const index = typeof key === "string" ? indexIn(key) : -1;
    const value = index < 0 ? undefined : wrap(this.value.item(index));
    return value && { value, enumerable: true, configurable: true, writable: true };
  }

  /**
   * A node with simple content also has the methods of its text.
   * @param {object} _
   * @param {unknown} receiver
   * @param {unknown[]} given
   */
  apply(_, receiver, given) {
    const name = /** @type {List} */ (this.value).name ?? lacksMethod();
    const value = valueOf(receiver) ?? lacksMethod();
    const method = METHODS.get(name);
    if (method) {
      const result = given.length === 0 ? method(value) : method(value, ...given.map(unwrap));
      return result === value ? receiver : wrap(result);
    }
    const text = /** @type {any} */ (
      value.only?.hasSimpleContent() ? value.toString() : lacksMethod()
    );
    return typeof text[name] === "function" ? text[name](...given) : lacksMethod();
  }
}
