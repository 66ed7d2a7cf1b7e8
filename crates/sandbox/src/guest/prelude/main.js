// The prelude's entry: sets up the globals of pathways.d.ts, and runs the steps that the host asks for.

import { console } from "./console.js";
import { context, isRejection, reject, rejectWith, startCall } from "./context.js";
import { withAnySpelling } from "./csv.js";
import { TextDecoder, TextEncoder, base64, hashes } from "./encoding.js";
import { Hl7Message, messageWithHandle } from "./hl7.js";
import { compile, host, lastErrorFormat } from "./host.js";
import { decimal } from "./numbers.js";
import { emit, output } from "./outputs.js";
import { random, randomValues } from "./random.js";
import { Hl7Time } from "./time.js";
import { XmlElement } from "./xml.js";

const crypto = { ...hashes, ...randomValues };
Object.assign(globalThis, { Hl7Message, Hl7Time, TextDecoder, TextEncoder, XmlElement });
Object.assign(globalThis, { base64, console, crypto, decimal, output, reject });
Math.random = random;

/** @type {((input: unknown, context: unknown) => unknown) | undefined} */
let transform;

function finish() {
  host("call.finish");
}

async function evaluate() {
  const entry = "entry";
  transform = (await import(entry)).default;
  if (typeof transform !== "function") host("module.lacksDefault");
}

function input() {
  const value = host("call.input");
  switch (host("call.format")) {
    case "hl7v2":
      return messageWithHandle(value);
    case "xml":
      return XmlElement.fromShape(value);
    case "csv":
      return withAnySpelling(value);
    default:
      return value;
  }
}

/** @param {unknown} result */
function deliver(result) {
  if (!rejectWith(result)) emit(result);
  finish();
}

function run() {
  startCall();
  const result = transform?.(input(), context);
  if (result instanceof Promise) result.then(deliver).catch(fail);
  else deliver(result);
}

/** The steps of guest.rs, by number. */
const steps = [
  () => {
    compile(host("module.entry"));
    finish();
  },
  () => evaluate().then(finish, fail),
  () => (transform ? run() : evaluate().then(run).catch(fail)),
];

/** @param {number} number */
export function step(number) {
  steps[number]();
}

/**
 * Ends the call with what the script threw.
 * @param {any} thrown
 */
export function fail(thrown) {
  if (transform && isRejection(thrown)) return deliver(thrown);
  const format = lastErrorFormat();
  let parts = ["", "a value that cannot be shown", ""];
  try {
    if (thrown instanceof Error) parts = [thrown.name, thrown.message, thrown.stack ?? ""];
    else parts = ["", typeof thrown === "object" ? JSON.stringify(thrown) : thrown, ""];
    parts = parts.map((part) => String(part).toWellFormed());
  } finally {
    host("call.fail", ...parts, format);
  }
}
