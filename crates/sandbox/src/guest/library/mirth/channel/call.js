// What belongs to one call of the transform: its channel, its settings and its outputs.

import { context as anyContext, request } from "../../../prelude/context.js";
import { output } from "../../../prelude/outputs.js";
import { throwIfUnsupported } from "../unsupported.js";

export const context = /** @type {Context} */ (anyContext);

export const call = {
  channel: /** @type {import("./description.js").Channel} */ ({}),
  /** @type {unknown[]} */
  outputs: [],
  /** Whether scripts run only to rebuild the maps, having had their effects in another call. */
  isRepeat: false,
};

/**
 * One of the values under `vars.mirth`.
 * @param {string} name
 * @returns {any}
 */
export function setting(name) {
  return /** @type {any} */ (context.vars).mirth?.[name];
}

/**
 * @param {any} body
 * @param {OutputOptions} options
 */
export function send(body, options) {
  if (!call.isRepeat) call.outputs.push(output(body, options));
}

/**
 * Gives the error with which some work ends. What the library could not do counts as one, even if a
 * script has caught it.
 * @param {() => void} work
 * @returns {Error | undefined}
 */
export function errorOf(work) {
  try {
    try {
      work();
    } finally {
      throwIfUnsupported();
    }
  } catch (thrown) {
    return thrown instanceof Error ? thrown : new Error(String(thrown));
  }
}

/**
 * Fails the deliveries to these destinations, and no others.
 * @param {Error} error
 * @param {string | string[]} to
 */
export function fail(error, to) {
  send(error, { to });
}

/** Once a look-up waits, this run counts for nothing, and must ask no more even if the script goes on. */
let isWaiting = false;

/**
 * `context.lookup` without `await`. The engine runs the script again once it has the answer.
 * @param {string} name
 * @param {Record<string, unknown>} [values]
 * @returns {any}
 */
export function lookUp(name, values) {
  const answer = isWaiting ? undefined : request("lookup", { name, arguments: values });
  isWaiting = answer === undefined;
  if (isWaiting) throw new Error("the script runs again once its look-up has been answered");
  return answer;
}
