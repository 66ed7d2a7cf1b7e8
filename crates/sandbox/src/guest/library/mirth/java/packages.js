// `Packages`, `java` and the others: the tree of names in which a script finds a class.

import { unsupported } from "../unsupported.js";
import { classes } from "./classes.js";

const NAME = Symbol("name");

/** Their classes are globals as well. */
const MIRTH_PACKAGES = /^com\.mirth\.connect\.(?:server\.)?userutil\.(\w+)$/;

/** @param {string} name */
function missing(name) {
  return unsupported(new Error(`Pathways lacks Java's ${name}`));
}

/** @type {Map<string, unknown>} */
const found = new Map();

/**
 * As in Rhino, a class can be called without `new`.
 * @type {(name: string, type: any) => unknown}
 */
function asScriptsSeeIt(name, type) {
  return new Proxy(type, {
    get(target, key) {
      if (typeof key === "symbol" || key in target) return target[key];
      throw missing(`${name}.${key}`);
    },
    apply: (target, _, values) => new target(...values),
    construct: (target, values) => new target(...values),
  });
}

/**
 * Any name that is not a class is a package, which is of no use but to name what is in it.
 * @param {string} name
 */
function packageNamed(name) {
  const refuse = () => {
    throw missing(name);
  };
  return new Proxy(function () {}, {
    get(_, key) {
      if (typeof key === "string") return named(name ? `${name}.${key}` : key);
      return key === NAME ? name : refuse;
    },
    apply: refuse,
    construct: refuse,
  });
}

/**
 * @param {string} name
 * @returns {any}
 */
export function named(name) {
  if (!found.has(name)) {
    const ofMirth = Reflect.get(globalThis, MIRTH_PACKAGES.exec(name)?.[1] ?? "");
    const type = classes.get(name);
    found.set(name, ofMirth ?? (type ? asScriptsSeeIt(name, type) : packageNamed(name)));
  }
  return found.get(name);
}

/** @param {string} name of a class */
function makeGlobal(name) {
  const short = name.slice(name.lastIndexOf(".") + 1);
  if (!(short in globalThis)) Reflect.set(globalThis, short, named(name));
}

/** @param {any[]} packages */
export function importPackage(...packages) {
  const prefixes = packages.map((it) => `${it[NAME]}.`);
  for (const name of classes.keys()) {
    if (prefixes.includes(name.slice(0, name.lastIndexOf(".") + 1))) makeGlobal(name);
  }
}

/**
 * Mirth imports the whole package of each class.
 * @param {unknown[]} types
 */
export function importClass(...types) {
  for (const [name, type] of [...found]) {
    if (types.includes(type)) importPackage(named(name.slice(0, name.lastIndexOf("."))));
  }
}
