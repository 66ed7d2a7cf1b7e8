// A channel's revisions: when each ran, what changed in it, and the way to its messages.

import { get, may } from "../api.js";
import { h, update } from "../dom.js";
import { to } from "../links.js";
import { onChange } from "../live.js";
import { number } from "../words.js";
import { button, card, numberColumn, table } from "./frame.js";
import { problem } from "./states.js";
import { state, time } from "./text.js";

/** @import { ListedRevision } from "../api-types.js" */

const MAX_SHOWN = 20;

/**
 * Counting takes a moment in a large store, so it is not part of the live updates.
 * @param {string} channel
 * @param {AbortSignal} signal
 * @param {(revision: string) => void} replay
 */
export function revisionsCard(channel, signal, replay) {
  const element = h("div");
  async function load() {
    try {
      /** @type {{ revisions: ListedRevision[] }} */
      const { revisions } = await get(`/channels/${encodeURIComponent(channel)}/revisions`);
      const rows = revisions.slice(0, MAX_SHOWN).map((revision) => row(channel, revision, replay));
      const columns = ["Revision", "First run", "Changed", numberColumn("Messages"), ""];
      const more = revisions.length > MAX_SHOWN && h("small", {}, `The newest ${MAX_SHOWN}`);
      update(element, rows.length > 0 && card("Revisions", more, table(columns, rows)));
    } catch (error) {
      update(element, /** @type {{ status?: number }} */ (error).status !== 404 && problem(error));
    }
  }
  onChange(signal, load);
  load();
  return element;
}

/**
 * @param {string} channel
 * @param {ListedRevision} revision
 * @param {(revision: string) => void} replay
 */
function row(channel, { hash, current, firstRunAt, changed, messages }, replay) {
  const canReplay = may("deliveries:write") && messages > 0;
  return h("tr", { "data-key": hash },
    h("th", { scope: "row" }, h("code", {}, hash), " ", current && state("active", "Current")),
    h("td", {}, time(firstRunAt)),
    h("td", { class: "rest" }, changed.join(", ")),
    h("td", { class: "number" }, h("a", { href: to.messages({ channel, revision: hash }) }, number(messages))),
    h("td", { class: "tools" }, canReplay && button("Replay changed…", () => replay(hash), { kind: "small" })),
  );
}
