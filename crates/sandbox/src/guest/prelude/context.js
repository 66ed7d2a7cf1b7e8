// A script's `context`, and `reject()`. Requests are checked in requests.rs.

import { withAnySpelling } from "./csv.js";
import { host } from "./host.js";
import { RESPONSE, handOver } from "./outputs.js";

/**
 * @param {string} kind
 * @param {object} fields
 */
export function request(kind, fields) {
  return host("request.json", JSON.stringify({ [kind]: fields }, refuseCollections));
}

/**
 * JSON would keep nothing of these.
 * @param {string} _
 * @param {unknown} value
 */
function refuseCollections(_, value) {
  if (!(value instanceof Map || value instanceof Set)) return value;
  throw new TypeError("JSON cannot hold a Map or a Set; use an object or an array");
}

function refuseAsValue() {
  throw new TypeError("the result of a look-up or of the state was used without await");
}

/** A promise's prototype, which has no property of the answer, such as `body`. */
const withoutAnswer = new Proxy(Object.create(Promise.prototype), {
  get: (target, key) => (typeof key === "symbol" || key in target ? target[key] : refuseAsValue()),
});

/** Without this, a forgotten `await` would send `{}`, `[object Promise]` or nothing to a receiver. */
const MUST_BE_AWAITED = Object.create(withoutAnswer, {
  toJSON: { value: refuseAsValue },
  toString: { value: refuseAsValue },
});

/**
 * Asks at once, and gives the answer or the error as a promise.
 * @param {() => any} ask
 * @returns {Promise<any>}
 */
function promised(ask) {
  return Object.setPrototypeOf(new Promise((resolve) => resolve(ask())), MUST_BE_AWAITED);
}

/** @type {Context["lookup"]} */
function lookup(name, values) {
  return promised(() => {
    const answer = request("lookup", { name, arguments: values });
    // The run then ends where the script can go no further, and is repeated with the answer.
    return answer === undefined ? new Promise(() => {}) : answer;
  });
}

/** @type {Context["table"]} */
function table(name) {
  if (typeof name !== "string") throw new TypeError("table() takes the name of a table");
  /** @param {unknown} key */
  const read = (key) => host("request.table", name, String(key ?? ""));
  return {
    get(key) {
      const row = read(key);
      return row && withAnySpelling(row);
    },
    has: (key) => read(key) !== undefined,
  };
}

/**
 * @param {boolean} shared
 * @returns {State}
 */
function state(shared) {
  /**
   * @param {string} kind
   * @param {unknown} key
   * @param {object} [more]
   */
  const ask = (kind, key, more) => {
    const isNumber = Number.isFinite(key) || typeof key === "bigint";
    return request(kind, { key: isNumber ? String(key) : key, shared, ...more });
  };
  return {
    get: (key) => promised(() => ask("get", key)),
    set: (key, value, options) =>
      promised(() => void ask("set", key, { value, keep: keepIn(options) })),
    delete: (key) => promised(() => void ask("delete", key)),
    increment: (key, options) => promised(() => ask("increment", key, { keep: keepIn(options) })),
  };
}

/** @param {StateOptions} [options] */
function keepIn(options = {}) {
  if (hasOnly(options, ["keep"])) return options.keep;
  throw new TypeError("the options of set() and increment() are { keep }");
}

/**
 * @param {unknown} options
 * @param {string[]} keys
 */
function hasOnly(options, keys) {
  if (typeof options !== "object" || options === null) return false;
  return Object.keys(options).every((key) => keys.includes(key));
}

/** @type {Context["respond"]} */
function respond(body, options = {}) {
  if (!hasOnly(options, ["status", "headers", "format"])) {
    throw new TypeError("the options of respond() are { status, headers, format }");
  }
  const given = Object.entries(options.headers ?? {});
  const present = given.filter(([, value]) => value !== undefined && value !== null);
  const headers = Object.fromEntries(present.map(([name, value]) => [name, String(value)]));
  const settled = { ...options, headers };
  handOver(RESPONSE, body ?? "", settled);
}

/** @type {Record<string, any> | undefined} */
let facts;

/** @param {string} key */
function fact(key) {
  return (facts ??= host("call.context"))[key];
}

/** Only a reply that is read is recorded. */
function replies() {
  const all = {};
  for (const name of fact("after") ?? []) {
    Object.defineProperty(all, name, { get: () => request("reply", { name }), enumerable: true });
  }
  return all;
}

// Most transforms never look at their context, so it is fetched when first read.
export const context = {};
for (const key of ["messageId", "channel", "destination", "receivedAt", "vars", "meta", "source"]) {
  Object.defineProperty(context, key, { get: () => fact(key), enumerable: true });
}
Object.defineProperties(context, {
  lookup: { value: lookup },
  table: { value: table },
  state: { value: state(false) },
  sharedState: { value: state(true) },
  respond: { value: respond },
  replies: { get: replies },
});

class Rejected {
  /** @param {object} fields */
  constructor(fields) {
    this.fields = fields;
  }
}

/** Whether `reject()` has been called at all, and whether for this message. */
let [isRejectUsed, wasRejectCalled] = [false, false];

export function startCall() {
  if (wasRejectCalled) wasRejectCalled = false;
}

/** @type {typeof globalThis.reject} */
export function reject(reason, options = {}) {
  if (typeof reason !== "string" || !hasOnly(options, ["code", "status"])) {
    throw new TypeError("reject() takes a reason as a string, and the options { code, status }");
  }
  isRejectUsed = wasRejectCalled = true;
  return /** @type {any} */ (new Rejected({ ...options, reason }));
}

/** @param {unknown} value */
export function isRejection(value) {
  return value instanceof Rejected;
}

/**
 * Rejects the message if the transform's result says so, and tells whether it did.
 * @param {unknown} result
 */
export function rejectWith(result) {
  if (!isRejectUsed) return false;
  const rejection = [result].flat().find(isRejection);
  if (rejection) request("reject", rejection.fields);
  // Otherwise a message that was meant to be refused would be acknowledged and sent.
  else if (wasRejectCalled) throw new TypeError("reject() was called, but not returned");
  return rejection !== undefined;
}
