// Searching for messages, and acting on those that are picked.

import { replayFailed } from "../actions/bulk.js";
import { clearMessages, replayMessages } from "../actions/replay.js";
import { may, post } from "../api.js";
import { h, update } from "../dom.js";
import { go, stayAt, to } from "../links.js";
import { indexNames, onChange } from "../live.js";
import { filterBar } from "../parts/filters.js";
import { input, select } from "../parts/form.js";
import { button, heading, numberColumn, table } from "../parts/frame.js";
import { listing } from "../parts/listing.js";
import { empty, notice } from "../parts/states.js";
import { explained, sentence, state, time } from "../parts/text.js";
import { count, label, size } from "../words.js";

/** @import { MessageSummary } from "../api-types.js" */

export const MESSAGE_STATES = [
  "failed", "retrying", "queued", "received", "delivered", "filtered", "rejected", "dry-run", "cleared",
];

/**
 * The values searched for. They may name a patient, so an address holds only a random key to one.
 * @type {Map<string, { by: string, value: string }>}
 */
const searches = new Map();

export function forgetSearches() {
  searches.clear();
}

/**
 * @param {string} by
 * @param {string} value
 */
export function searchFor(by, value) {
  go(to.messages({ search: remember(by, value) }));
}

/**
 * @param {string} by
 * @param {string} value
 */
function remember(by, value) {
  const key = Math.random().toString(36).slice(2, 10);
  searches.set(key, { by, value });
  return key;
}

/** @param {import("../router.js").Visit} visit */
export function messagesPage({ filters: first, signal }) {
  let filters = first;
  /** @type {MessageSummary[]} */
  let shown = [];
  const actions = h("div", { class: "actions" });
  const gaps = h("div", { class: "stack" });

  function drawActions() {
    const boxes = [...list.element.querySelectorAll("input")];
    const ids = boxes.filter((box) => box.checked).map((box) => box.value);
    const picked = shown.filter(({ id }) => ids.includes(String(id)));
    update(actions, may("deliveries:write") && buttons(picked, filters));
  }
  /** @param {boolean} checked */
  function pickAll(checked) {
    for (const box of list.element.querySelectorAll("input")) box.checked = checked;
    drawActions();
  }
  /** @param {Record<string, string>} values */
  function apply({ by, value, ...others }) {
    filters = { ...others, search: value && remember(by, value) };
    stayAt(to.messages(filters));
    pickAll(false);
    list.load();
  }

  const list = listing({
    signal,
    async fetch(before) {
      const asked = filters;
      const { channel, status, since, until, search } = asked;
      const term = searches.get(search);
      if (!before) update(gaps);
      if (search && !term) return { items: [], nextBefore: null };
      const where = term && { [term.by]: term.value };
      const page = await post("/messages/search", { channel, status, since, until, where, before });
      if (!before && asked === filters) update(gaps, page.notSearched?.map(gapNotice));
      return { items: /** @type {MessageSummary[]} */ (page.messages), nextBefore: page.nextBefore };
    },
    draw(messages) {
      shown = messages;
      queueMicrotask(drawActions);
      return messageTable(messages, drawActions, pickAll);
    },
    drawEmpty: () => nothingFound(filters, gaps.hasChildNodes()),
    isUnderWay: (message) => ["received", "queued"].includes(message.state),
  });
  onChange(signal, () => pickAll(false));
  const bar = filterBar({ filters, fields: searchFields(filters), apply });
  const results = h("section", { class: "card" }, bar, list.element);
  return { title: "Messages", body: [heading({ title: "Messages", actions }), gaps, results] };
}

/** @param {Record<string, string>} filters */
function searchFields({ search, status }) {
  const term = searches.get(search);
  const names = indexNames().map((name) => [name, name]);
  const states = MESSAGE_STATES.map((name) => [name, label(name)]);
  const value = { name: "value", value: term?.value, placeholder: "The whole value" };
  return [
    names.length > 0 && [
      select("Find by", "by", names, term?.by),
      input("Value", { ...value, class: "wide", "aria-keyshortcuts": "f" }),
    ],
    select("State", "status", [["", "Any state"], ...states], status),
  ];
}

/**
 * @param {MessageSummary[]} picked
 * @param {Record<string, string>} filters
 */
function buttons(picked, { channel, status, since, until, search }) {
  if (picked.length === 0) {
    // A bulk replay cannot be narrowed to a value, so it is not offered beside a search for one.
    return status === "failed" && !search &&
      button("Replay all failed…", () => replayFailed({ channel, since, until }));
  }
  const failed = picked.filter((message) => message.state === "failed");
  const replay = () => replayMessages(picked.toReversed());
  return [
    failed.length > 0 && button(`Clear ${failed.length}…`, () => clearMessages(failed)),
    button(`Replay ${picked.length}…`, replay, { key: "r", kind: "primary" }),
  ];
}

/**
 * @param {MessageSummary[]} messages
 * @param {() => void} onPick
 * @param {(checked: boolean) => void} pickAll
 */
function messageTable(messages, onPick, pickAll) {
  /** @param {import("../dom.js").Attributes} attributes */
  const box = (attributes) =>
    may("deliveries:write") && h("input", { type: "checkbox", ...attributes });
  const onclick = (/** @type {{ target: HTMLInputElement }} */ it) => pickAll(it.target.checked);
  const all = h("th", { class: "pick" }, box({ "aria-label": "Select all", onclick }));
  const rows = messages.map(({ id, channel, receivedAt, bytes, deliveries, ...message }) =>
    h("tr", { "data-key": id },
      h("td", { class: "pick" }, box({ value: id, "aria-label": `Select ${id}`, onclick: onPick })),
      h("th", { scope: "row" }, h("a", { href: to.message(id), "data-row": true }, id)),
      h("td", {}, time(receivedAt)),
      h("td", {}, h("a", { class: "plain", href: to.channel(channel) }, channel)),
      h("td", {},
        state(message.state),
        message.duplicateOf !== null && h("span", { class: "tag" }, "duplicate")),
      h("td", { class: "rest" },
        Object.entries(deliveries).map(([name, amount]) => `${amount} ${name}`).join(", ") ||
          (message.error && explained(message.error))),
      h("td", { class: "number" }, size(bytes)),
    ),
  );
  const columns = ["Message", "Received", "Channel", "State", "Deliveries"];
  return table([all, ...columns, numberColumn("Size")], rows);
}

/** @param {import("../api-types.js").NotSearched} gap */
function gapNotice({ channel, messages, upTo, reason }) {
  const what = `Not searched: ${count(messages, "message")} of ${channel}, up to ID ${upTo}. `;
  return notice("warn", h("strong", {}, what), sentence(reason), ".");
}

/**
 * @param {Record<string, string>} filters
 * @param {boolean} isPartial
 */
function nothingFound(filters, isPartial) {
  const term = searches.get(filters.search);
  if (term) {
    const others = indexNames().filter((name) => name !== term.by);
    const retry = (/** @type {string} */ name) =>
      [" ", button(`Try as ${name}`, () => searchFor(name, term.value), { kind: "small" })];
    const advice = "A search matches the whole value, with its case.";
    const subject = isPartial ? "No message that was searched" : "No message";
    return empty(`${subject} has this ${term.by}`, advice, others.map(retry));
  }
  if (filters.search) {
    return empty("Type the value again", "It may name a patient, so the browser has not kept it.");
  }
  if (Object.values(filters).some(Boolean)) return empty("No message matches these filters");
  return empty("There are no messages yet", "They show here once a source has taken one.");
}
