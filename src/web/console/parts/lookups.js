// A channel's look-ups: whom each asks, whether messages wait for it, and a test of its connection.

import { may, post } from "../api.js";
import { h } from "../dom.js";
import { duration } from "../words.js";
import { button, card, table } from "./frame.js";
import { problem } from "./states.js";
import { sentence, state } from "./text.js";
import { toast } from "./toast.js";

/** @import { Channel } from "../live.js" */

const COLUMNS = ["Look-up", "State", "Type", "Address", "Cache", "Set in", ""];

/** @param {Channel} channel */
export function lookupsCard({ name: channel, lookups, settings }) {
  const rows = lookups.map(({ name, outage }) => {
    const own = settings?.lookups.find((it) => it.name === name);
    return h("tr", { "data-key": name },
      h("th", { scope: "row" }, name),
      h("td", {}, outage ? state("down") : state("idle", "Nothing waits")),
      h("td", {}, own?.type),
      h("td", { class: "rest" }, h("code", {}, own?.address)),
      h("td", { class: own?.cache ? "" : "none" }, own?.cache ?? "None"),
      h("td", {}, own?.shared ? "The project" : "This channel"),
      h("td", { class: "tools" },
        may("deliveries:write") && button(`Test ${name}`, () => test(channel, name), { kind: "small" })),
    );
  });
  return rows.length > 0 && card("Look-ups", null, table(COLUMNS, rows));
}

/**
 * @param {string} channel
 * @param {string} name
 */
async function test(channel, name) {
  const title = `Test of ${name}`;
  const note = toast(state("running", `${title}…`));
  try {
    const path = [channel, name].map(encodeURIComponent).join("/");
    /** @type {import("../api-types.js").LookupTest} */
    const { ok, durationMs, error } = await post(`/lookups/${path}/test`);
    note.show(
      state(ok ? "succeeded" : "failed", `${title}: ${ok ? "Reached" : "Failed"}`),
      h("p", {}, error ? sentence(error) : `It took ${duration(durationMs)}.`),
    );
    if (ok) note.dismissAfter();
  } catch (error) {
    note.show(problem(error));
  }
}
