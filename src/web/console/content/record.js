// A message's record: what its scripts asked, were told, wrote, answered and logged, run by run.

import { h } from "../dom.js";
import { notice } from "../parts/states.js";
import { state, time } from "../parts/text.js";
import { capitalized, count } from "../words.js";
import { value } from "./value.js";

/** @import { Child } from "../dom.js" */
/** @import { ShownCall, ShownEntry, ShownRun } from "../api-types.js" */

/** A script that reads a table in a loop can leave many thousands. */
const ENTRIES_AT_ONCE = 200;

/** @type {Partial<Record<string, string>>} */
const TONES = { "log warn": "warn", "log error": "bad" };

/**
 * @param {ShownRun[] | null} runs
 * @returns {Child}
 */
export function recordView(runs) {
  if (runs === null) return notice("bad", "The record is damaged, and cannot be read.");
  return runs.map(({ at, title, calls }) =>
    h("section", { class: "record" },
      h("header", {}, h("h3", {}, capitalized(title)), time(at)),
      calls.length > 0 && h("table", { class: "fields" },
        h("thead", {}, h("tr", {},
          h("th", { class: "step" }, "Step"),
          h("th", { class: "question" }, "Question"),
          h("th", {}, "Answer or value"),
        )),
        calls.map(callRows),
      ),
    ),
  );
}

/** @param {ShownCall} call */
function callRows({ script, failed, entries }) {
  const failure = failed && state("failed", "Failed, so it sent and wrote nothing");
  return h("tbody", {},
    h("tr", { class: "segment" }, h("th", { colspan: 3 }, script, failure)),
    someRows(entries),
  );
}

/**
 * @param {ShownEntry[]} entries
 * @returns {HTMLElement[]}
 */
function someRows(entries) {
  const rows = entries.slice(0, ENTRIES_AT_ONCE).map(entryRow);
  const rest = entries.slice(ENTRIES_AT_ONCE);
  if (rest.length === 0) return rows;
  const onclick = () => more.replaceWith(...someRows(rest));
  const text = `Show more of the other ${count(rest.length, "step")}`;
  /** @type {HTMLElement} */
  const more = h("tr", {}, h("th", { colspan: 3 }, h("button", { class: "link", onclick }, text)));
  return [...rows, more];
}

/** @param {ShownEntry} entry */
function entryRow({ kind, title, question, value: text, note, headers = {} }) {
  const lines = Object.entries(headers).map(([name, each]) => `${name}: ${each}\n`);
  const whole = (lines.join("") + (text ?? "")).replaceAll(/\r\n?/g, "\n").trimEnd();
  const tone = kind === "rejection" ? "warn" : TONES[title];
  return h("tr", {},
    h("th", { scope: "row" }, tone ? h("span", { class: `state ${tone}` }, title) : title),
    h("td", {}, question && value(question)),
    h("td", {}, whole && value(whole), note && h("small", {}, note)),
  );
}
