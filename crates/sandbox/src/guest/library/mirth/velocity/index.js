// Fills a Velocity template as Mirth does.

import { JavaArray } from "../java/arrays.js";
import { TEXT } from "../java/classes.js";
import { ArrayList, Collection, HashMap, asItems } from "../java/collections.js";
import { Double, JavaBoolean, JavaNumber } from "../java/numbers.js";
import { JavaString } from "../java/string.js";
import { areEqual, javaText, toJava } from "../java/values.js";
import { unsupported } from "../unsupported.js";
import { call, isScriptData, ofScriptData, property, tools, wholeNumber } from "./members.js";
import { parse } from "./parse.js";
import { BUILT_IN } from "./tools.js";

/** @typedef {import("./parse.js").Node} Node */

/** @type {Record<string, string>} */
const SYMBOLS = { or: "||", and: "&&", eq: "==", ne: "!=", lt: "<", le: "<=", gt: ">", ge: ">=" };

/** @type {Record<string, (a: number, b: number) => number | boolean>} */
const ON_NUMBERS = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
};

function refusal() {
  return unsupported(new Error("the template computes with a value that is not supported there"));
}

/** @param {any} value */
function isTrue(value) {
  if (value === null) return false;
  if (value instanceof JavaBoolean) return value.booleanValue();
  if (value instanceof JavaNumber) return value.doubleValue() !== 0;
  if ([JavaString, Collection, HashMap].some((it) => value instanceof it)) return !value.isEmpty();
  if (isScriptData(value) || value instanceof JavaArray) return Object.keys(value).length > 0;
  if (TEXT in value) return true;
  throw refusal();
}

/** @type {(a: any, b: any) => boolean} */
function areSame(a, b) {
  if (a === null || b === null) return a === b;
  const isNumber = (/** @type {unknown} */ it) => it instanceof JavaNumber;
  if (isNumber(a) && isNumber(b)) return a.doubleValue() === b.doubleValue();
  const [number, other] = isNumber(a) ? [a, b] : [b, a];
  const isNumeral =
    other instanceof JavaString && /^[+-]?(?:\d+\.?\d*|\.\d+)$/.test(javaText(other));
  if (isNumber(number) && isNumeral) return number.doubleValue() === Number(javaText(other));
  return a.constructor === b.constructor ? areEqual(a, b) : javaText(a) === javaText(b);
}

/** @type {(operator: string, a: any, b: any) => unknown} */
function computed(operator, a, b) {
  if (operator === "==" || operator === "!=") return areSame(a, b) === (operator === "==");
  if (a === null || b === null) throw refusal();
  if (operator === "+" && [a, b].some((it) => it instanceof JavaString))
    return javaText(a) + javaText(b);
  if (![a, b].every((it) => it instanceof JavaNumber)) throw refusal();
  const result = ON_NUMBERS[operator](a.doubleValue(), b.doubleValue());
  const isWhole = typeof result === "number" && ![a, b].some((it) => it instanceof Double);
  return isWhole ? wholeNumber(result) : result;
}

/** @param {any} value */
function itemsOf(value) {
  if (value === null) return [];
  if (value instanceof HashMap) return asItems(value.values());
  if (value instanceof Collection || value instanceof JavaArray) return asItems(value);
  if (isScriptData(value)) return Object.values(value).map(ofScriptData);
  throw refusal();
}

/** @type {(index: number, size: number) => object} */
function loopTool(index, size) {
  const loop = {
    getIndex: () => index,
    getCount: () => index + 1,
    getHasNext: () => index + 1 < size,
    hasNext: () => index + 1 < size,
    isFirst: () => index === 0,
    isLast: () => index + 1 === size,
  };
  tools.add(loop);
  return loop;
}

class Rendering {
  #find;
  /** @type {Map<string, unknown>} */
  #variables = new Map();

  /** @param {(name: string, isReversed?: boolean) => unknown} find */
  constructor(find) {
    this.#find = find;
  }

  /** @param {Node[]} nodes */
  text(nodes) {
    let text = "";
    for (const node of nodes) text += this.#written(node);
    return text;
  }

  /**
   * @param {Node} node
   * @returns {string}
   */
  #written(node) {
    switch (node.kind) {
      case "text":
        return node.value;
      case "reference":
        return this.#writtenReference(node);
      case "if":
        return this.text(isTrue(this.#value(node.condition)) ? node.nodes : node.otherwise);
      case "foreach":
        return this.#loop(node);
      default:
        this.#variables.set(node.name, this.#value(node.value));
        return "";
    }
  }

  /**
   * A name without a value stays as it is. Each pair of backslashes before one that has a value is
   * a single one, and an odd one keeps the name.
   * @param {Node} node
   */
  #writtenReference(node) {
    const value = this.#reference(node);
    const half = "\\".repeat(node.slashes >> 1);
    if (node.slashes % 2) return half + (value === null ? "\\" : "") + node.source;
    if (value === null) return half + half + (node.isQuiet ? "" : node.source);
    return half + javaText(value instanceof JavaArray ? new ArrayList(value) : value);
  }

  /** @param {Node} node */
  #loop({ name, items, nodes }) {
    const all = itemsOf(this.#value(items));
    const [outerItem, outerLoop] = [this.#variable(name), this.#variable("foreach")];
    const texts = all.map((item, index) => {
      this.#variables.set(name, item).set("foreach", loopTool(index, all.length));
      return this.text(nodes);
    });
    this.#variables.set(name, outerItem).set("foreach", outerLoop);
    return texts.join("");
  }

  /** @param {string} name */
  #variable(name) {
    if (!this.#variables.has(name)) {
      const builtIn = () => (Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name](this.#find) : null);
      this.#variables.set(name, toJava(this.#find(name) ?? builtIn() ?? null));
    }
    return this.#variables.get(name);
  }

  /** @param {Node} node */
  #reference({ name, steps, otherwise }) {
    let value = this.#variable(name);
    for (const step of steps) {
      if (value === null) break;
      const values = step.values?.map((/** @type {Node} */ it) => this.#value(it));
      value = values ? call(value, step.name, values) : property(value, step.name);
    }
    return otherwise && !isTrue(value) ? this.#value(otherwise) : value;
  }

  /**
   * @param {Node} node
   * @returns {any}
   */
  #value(node) {
    switch (node.kind) {
      case "reference":
        return this.#reference(node);
      case "quoted":
        return toJava(this.text(node.nodes));
      case "list":
        return new ArrayList(node.values.map((/** @type {Node} */ it) => this.#value(it)));
      case "not":
        return toJava(!isTrue(this.#value(node.value)));
      case "operation":
        return toJava(this.#operation(SYMBOLS[node.operator] ?? node.operator, node));
      default:
        return typeof node.value === "number" ? wholeNumber(node.value) : toJava(node.value);
    }
  }

  /** @type {(operator: string, node: Node) => unknown} */
  #operation(operator, { left, right }) {
    if (operator === "||") return isTrue(this.#value(left)) || isTrue(this.#value(right));
    if (operator === "&&") return isTrue(this.#value(left)) && isTrue(this.#value(right));
    return computed(operator, this.#value(left), this.#value(right));
  }
}

/**
 * As in Mirth, the template itself is the result if it has no `$`, or if a method in it throws.
 * @param {string} template
 * @param {(name: string, isReversed?: boolean) => unknown} find gives a name's value, or nothing
 */
export function render(template, find) {
  if (!template.includes("$")) return template;
  try {
    return new Rendering(find).text(parse(template));
  } catch (error) {
    if (error instanceof Error && error.name === "JavaException") return template;
    throw error;
  }
}
