// What scripts remember. It is fetched only on request, because each viewing is audited.

import { addEntry, changeEntry, deleteEntry, owners, showEntry, whose } from "../actions/state.js";
import { may, post } from "../api.js";
import { fill, h } from "../dom.js";
import { to } from "../links.js";
import { form, input, select, valuesOf } from "../parts/form.js";
import { button, heading, table } from "../parts/frame.js";
import { listing } from "../parts/listing.js";
import { empty } from "../parts/states.js";
import { identifier, time } from "../parts/text.js";
import { size } from "../words.js";

/** @import { StateEntry } from "../api-types.js" */

const COLUMNS = ["Whose", "Key", "Value", "Written", "Expires", "Message", ""];

/** @param {import("../router.js").Visit} visit */
export function statePage({ signal }) {
  const title = "State";
  if (!may("content:read")) {
    return { title, body: empty("Your role cannot see what scripts remember", "Operators and admins can.") };
  }
  const results = h("div", {},
    empty("Keys and values are content", "The audit log records that you looked."));
  let shown = new AbortController();
  function search() {
    shown.abort();
    shown = new AbortController();
    fill(results, entries(valuesOf(bar), AbortSignal.any([signal, shown.signal])));
  }
  const bar = form({ class: "filters", role: "search" }, search,
    select("Whose", "owner", [["", "All state"], ...owners()]),
    input("Keys that begin with", { name: "prefix", "aria-keyshortcuts": "f" }),
    h("button", { class: "primary" }, "Show state"),
  );
  const actions = may("state:write") && button("Set an entry…", addEntry);
  return { title, body: [heading({ title, actions }), h("section", { class: "card" }, bar, results)] };
}

/**
 * @param {Record<string, string>} filters
 * @param {AbortSignal} signal
 */
function entries({ owner, prefix }, signal) {
  const list = listing({
    signal,
    async fetch(before) {
      const page = await post("/state/search", { ...whose(owner), prefix, before });
      return { items: /** @type {StateEntry[]} */ (page.entries), nextBefore: page.nextBefore };
    },
    draw: (items) => table(COLUMNS, items.map(row)),
    drawEmpty: () => empty("No entry matches"),
  });
  return list.element;
}

/** @param {StateEntry} entry */
function row(entry) {
  const { id, channel, key, json, bytes, writtenAt, expiresAt, messageId } = entry;
  return h("tr", { "data-key": id },
    h("td", { tabindex: -1, "data-row": true },
      channel ? h("a", { class: "plain", href: to.channel(channel) }, channel) : "Shared"),
    h("th", { scope: "row" }, key),
    h("td", { class: "prose" },
      json ? identifier(json) : button(`Show ${size(bytes)}`, () => showEntry(entry), { kind: "small" })),
    h("td", {}, time(writtenAt)),
    h("td", {}, expiresAt ? time(expiresAt) : "Never"),
    h("td", {}, messageId ? h("a", { href: to.message(messageId) }, String(messageId)) : "None"),
    h("td", {}, may("state:write") && h("div", { class: "actions" },
      button("Change…", () => changeEntry(entry), { kind: "small" }),
      button("Delete…", () => deleteEntry(entry), { kind: "small" }))),
  );
}
