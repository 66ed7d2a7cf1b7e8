// Lists all that an imported script can use. The importer keeps a copy, and reports whatever is not in it.

import * as channelClasses from "./channel/classes.js";
import * as channel from "./channel/globals.js";
import { classes } from "./java/classes.js";
import * as java from "./java/globals.js";
import { MessageSerializer } from "./types/factory.js";
import * as xml from "./xml/globals.js";
import { OF_ANY, OF_ONE } from "./xml/methods.js";

/** @param {string} text */
const words = (text) => text.trim().split(/\s+/);

/** What a script's own scope may hold. */
const OF_SCOPES = words(`
  channelId channelMap channelName connector connectorMap connectorMessage destinationSet message msg reader response
  responseErrorMessage responseMap responseStatus responseStatusMessage sourceMap tmp
  ERROR FILTERED PENDING QUEUED RECEIVED SENT TRANSFORMED`);

/** The globals that Rhino shares with our interpreter. */
const OF_JAVASCRIPT = words(`
  Array ArrayBuffer Boolean DataView Error EvalError Float32Array Float64Array Function Infinity Int16Array Int32Array
  Int8Array JSON Map Math NaN Number Object RangeError ReferenceError Set String Symbol SyntaxError TypeError URIError
  Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakSet arguments decodeURI decodeURIComponent encodeURI
  encodeURIComponent escape eval globalThis isFinite isNaN parseFloat parseInt undefined unescape`);

/** These depend on a locale, or are the interpreter's own. */
const UNLIKE_RHINO = /^(constructor|localeCompare|captureStackTrace)$/;

/** Their members are judged in another way: as Java's names, by the importer, or as any object's. */
const OPEN = new Set([...Object.keys(channel), ...words("Date Packages com java javax org")]);

/**
 * The names of an object's members, with those that it inherits from anything but JavaScript's roots.
 * @param {any} object
 * @param {(member: PropertyDescriptor) => boolean} [isWanted]
 * @returns {string[]}
 */
function membersOf(object, isWanted = () => true) {
  const isRoot = [Object.prototype, Function.prototype].includes(object);
  if (isRoot || Object(object) !== object) return [];
  const members = Object.entries(Object.getOwnPropertyDescriptors(object));
  const own = members.filter(([, member]) => isWanted(member)).map(([name]) => name);
  const hidden =
    typeof object === "function" ? ["length", "name", "prototype", "arguments", "caller"] : [];
  return [
    ...own.filter((name) => !hidden.includes(name)),
    ...membersOf(Object.getPrototypeOf(object), isWanted),
  ];
}

/** @param {string[]} names */
function sorted(names) {
  return [...new Set(names)].sort();
}

/** @param {[string, string[] | null][]} entries */
function byName(entries) {
  const all = new Map(entries);
  return Object.fromEntries(sorted([...all.keys()]).map((name) => [name, all.get(name)]));
}

/** @param {Record<string, any>} library */
function methodsIn(library) {
  const builtIn = OF_JAVASCRIPT.map((name) => Reflect.get(globalThis, name)).filter(
    (it) => it !== globalThis,
  );
  const packages = words("Packages com java javax org");
  const own = Object.keys(library).flatMap((name) =>
    packages.includes(name) ? [] : [library[name]],
  );
  const owners = [
    ...builtIn,
    RegExp,
    ...own,
    ...classes.values(),
    ...Object.values(channelClasses),
    MessageSerializer,
  ];
  const roots = words(
    "apply bind call hasOwnProperty isPrototypeOf __defineGetter__ __defineSetter__",
  );
  const objects = owners.flatMap((owner) => [owner, owner?.prototype]);
  const names = objects.flatMap((object) =>
    membersOf(object, ({ value }) => typeof value === "function"),
  );
  const all = [...names, ...roots, ...Object.keys({ ...OF_ANY, ...OF_ONE }), "next"];
  return sorted(all.filter((name) => !UNLIKE_RHINO.test(name) && name !== "toSource"));
}

/** Each global and each Java class with its members, or with null if they are not listed; and all methods. */
export function inventory() {
  const library = { ...xml, ...java, ...channel };
  /** @type {[string, string[] | null][]} */
  const globals = Object.entries(library).map(([name, value]) => [
    name,
    OPEN.has(name) ? null : sorted(membersOf(value)),
  ]);
  const ofMirth = globals.filter(
    ([name]) => /^[A-Z][a-z]|^(ACK|UUID)G/.test(name) && !/^(Date|Namespace|Packages)$/.test(name),
  );
  /** @type {(prefix: string) => [string, string[] | null][]} */
  const inPackage = (prefix) =>
    ofMirth.map(([name, members]) => [`com.mirth.connect.${prefix}.${name}`, members]);
  /** @type {[string, string[] | null][]} */
  const ofJava = [...classes].map(([name, type]) => [name, sorted(membersOf(type))]);
  /** @type {[string, null][]} */
  const unlisted = [...OF_SCOPES, ...OF_JAVASCRIPT].map((name) => [name, null]);
  return {
    globals: byName([...unlisted, ["RegExp", []], ...globals]),
    classes: byName([...inPackage("userutil"), ...inPackage("server.userutil"), ...ofJava]),
    methods: methodsIn(library),
  };
}
