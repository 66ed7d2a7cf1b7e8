// `console`, whose lines are kept with the message. Past their limit they are not even formatted.

import { host } from "./host.js";
import { XmlElement } from "./xml.js";

/** @param {unknown} value */
function shown(value) {
  if (value instanceof Uint8Array) return `Uint8Array(${value.length})`;
  if (value instanceof XmlElement) return value.toString().trimEnd();
  if (value instanceof Map || value instanceof Set) value = [...value];
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  try {
    const own = "toJSON" in value && typeof value.toJSON === "function" ? value.toJSON() : value;
    return typeof own === "string" ? own.replace(/\r\n?/g, "\n").trimEnd() : JSON.stringify(own);
  } catch {
    return "(an object that JSON cannot hold)";
  }
}

/**
 * @param {string} level
 * @returns {(...values: unknown[]) => void}
 */
function logAt(level) {
  return (...values) => {
    if (host("console.hasRoom")) host("console.print", level, values.map(shown).join(" "));
  };
}

export const console = {
  log: logAt("info"),
  debug: logAt("debug"),
  info: logAt("info"),
  warn: logAt("warn"),
  error: logAt("error"),
};
