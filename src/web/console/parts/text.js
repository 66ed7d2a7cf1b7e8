// The small things that every page says in the same way: states, times, errors and facts.

import { h } from "../dom.js";
import { capitalized, clock, day, label } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @typedef {"good" | "busy" | "warn" | "bad" | "idle"} Tone */

/** @type {[Tone, string[]][]} */
const TONES = [
  ["good", ["ok", "up", "active", "gathering", "delivered", "succeeded", "connected"]],
  ["busy", ["received", "queued", "blocked", "pending", "running"]],
  ["warn", ["degraded", "retrying", "paused", "removed", "refused", "rejected", "stopped"]],
  ["bad", ["down", "failed", "held", "revoked"]],
];

/** @param {string} name */
export function toneOf(name) {
  return TONES.find(([, names]) => names.includes(name))?.[0] ?? "idle";
}

/**
 * A state as a mark and a word. Each tone has a shape of its own, for those who see no colours.
 * @param {string} name
 */
export function state(name, text = label(name), tone = toneOf(name)) {
  return h("span", { class: `state ${tone}` }, text);
}

/**
 * In the browser's zone; the exact time in UTC, as the logs have it, is the tooltip.
 * @param {string} at
 */
export function time(at) {
  const date = new Date(at);
  return h("time", { datetime: at, title: at }, h("span", {}, day(date)), " ", clock(date));
}

/**
 * One of the engine's sentences, in which `this` is code.
 * @param {string} text
 * @returns {Child}
 */
export function sentence(text) {
  const pieces = capitalized(text).split("`");
  return pieces.map((piece, place) => (place % 2 ? h("code", {}, piece) : piece));
}

/**
 * `Rejected 401`, or `TypeError at transforms/adt.ts:3:10`.
 * @param {{ code: string, name?: string | null, reply?: string | null, location?: string | null }} error
 */
export function errorTitle({ code, name, reply, location }) {
  return [name ?? label(code), reply, location && `at ${location}`].filter(Boolean).join(" ");
}

/**
 * @param {import("../api-types.js").ErrorSummary} error
 * @returns {Child}
 */
export function explained(error) {
  return [errorTitle(error), error.hint && [". ", sentence(error.hint)]];
}

/**
 * Named values. One that is null or false is left out.
 * @param {Record<string, Child>} values
 */
export function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== false);
  const rows = given.map(([name, value]) =>
    h("div", { "data-key": name }, h("dt", {}, name), h("dd", {}, value)),
  );
  return h("dl", { class: "facts" }, rows);
}

/**
 * An id or hash, of which one click selects all.
 * @param {string} text
 */
export function identifier(text) {
  return h("code", { class: "identifier" }, text);
}
