// Mirth runs each script in a scope of its own, behind which stand the names that all scripts share.
// Here the global object is that scope, and the shared names are its prototype.

import { rhino } from "../rhino/syntax.js";
import { resetXml } from "../types/index.js";
import { call } from "./call.js";

export const scope = /** @type {Record<string, any>} */ (globalThis);

/** @param {Record<string, unknown>} names */
export function shareWithEveryScope(names) {
  for (const name of Object.keys(names)) delete scope[name];
  Object.setPrototypeOf(scope, Object.assign(Object.create(Object.getPrototypeOf(scope)), names));
}

/** Pathways' own names go too, since a script may well ask whether it has an `output` yet. */
export function clearScope() {
  for (const name of Object.keys(scope)) delete scope[name];
}

/**
 * Starts a fresh scope for a script.
 * @param {import("./description.js").Script | undefined} script
 * @param {Record<string, unknown>} variables
 */
export function enter(script, variables) {
  clearScope();
  resetXml();
  scope.channelId = call.channel.id;
  scope.channelName = call.channel.name;
  Object.assign(scope, variables);
  script?.codeTemplates?.forEach(declare);
}

/**
 * A code template that does more than declare functions runs anew in each scope.
 * @param {Record<string, any>} template
 */
function declare(template) {
  const { default: run, withoutDefaultNamespace = [], ...functions } = template;
  Object.assign(scope, functions);
  Object.defineProperties(scope, Object.getOwnPropertyDescriptors(run?.() ?? {}));
  for (const name of withoutDefaultNamespace)
    scope[name] = rhino.withoutDefaultNamespace(scope[name]);
}

/**
 * Runs a script that is one function, and gives its result.
 * @param {import("./description.js").Script} script
 * @param {Record<string, unknown>} variables
 * @returns {any}
 */
export function runScript(script, variables) {
  enter(script, variables);
  return script.run?.call(undefined);
}
