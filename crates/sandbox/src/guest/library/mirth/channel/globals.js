// The names that every one of Mirth's scripts has, as far as they concern the channel.

import { console } from "../../../prelude/console.js";
import { javaText, toJava } from "../java/values.js";
import { context, lookUp, setting } from "./call.js";
import { scope } from "./scope.js";

export { DatabaseConnectionFactory } from "./database.js";
export { configurationMap, globalChannelMap, globalMap } from "./global-maps.js";
export { RawMessage, Response, ResponseFactory, Status } from "./responses.js";
export { router } from "./routing.js";

/** @param {string} name A map's name in the scope. */
function shortcut(name) {
  return (/** @type {unknown[]} */ ...given) =>
    given.length === 1 ? scope[name].get(given[0]) : scope[name].put(given[0], given[1]);
}

export const $co = shortcut("connectorMap");
export const $c = shortcut("channelMap");
export const $s = shortcut("sourceMap");
export const $r = shortcut("responseMap");
export const $gc = shortcut("globalChannelMap");
export const $g = shortcut("globalMap");
export const $cfg = shortcut("configurationMap");

const MAPS = [
  "responseMap",
  "connectorMap",
  "channelMap",
  "sourceMap",
  "globalChannelMap",
  "globalMap",
  "configurationMap",
];

/** @param {unknown} key */
export function $(key) {
  for (const name of MAPS) {
    if (scope[name]?.containsKey?.(key)) return scope[name].get(key);
  }
  return "";
}

/** @param {(text: string) => void} log */
const logWith = (log) => (/** @type {unknown} */ value) => log(String(javaText(toJava(value))));

export const logger = {
  trace: logWith(console.debug),
  debug: logWith(console.debug),
  info: logWith(console.info),
  warn: logWith(console.warn),
  error: logWith(console.error),
  fatal: logWith(console.error),
  isDebugEnabled: () => false,
  isInfoEnabled: () => true,
};

/** Pathways has alerts of its own, so this only logs. */
export const alerts = { sendAlert: logger.error };

/**
 * A password that the import took out of a script.
 * @param {string} name
 * @returns {string}
 */
export function secret(name) {
  const value = setting("secrets")?.[name];
  if (value === undefined)
    throw new Error("the script asks for a secret that is not in `vars.mirth.secrets`");
  return String(value);
}

const { Hl7Message, Hl7Time, base64, crypto } = scope;

/** For those who mend a script by hand. */
export const pathways = { lookup: lookUp, context, Hl7Message, Hl7Time, base64, crypto };
