// Searching for messages, and acting on those that are picked.

import { recoverFailed, replayFailed } from "../actions/bulk.js";
import { replayChanged } from "../actions/changed.js";
import { exportMessages } from "../actions/export.js";
import { clearMessages, replayMessages } from "../actions/replay.js";
import { may } from "../api.js";
import { h, update } from "../dom.js";
import { go, stayAt, to } from "../links.js";
import { indexNames, onChange } from "../live.js";
import { filterBar } from "../parts/filters.js";
import { input, select } from "../parts/form.js";
import { button, heading, numberColumn, table } from "../parts/frame.js";
import { listing } from "../parts/listing.js";
import { scanner } from "../parts/scan.js";
import { empty } from "../parts/states.js";
import { explained, state, time } from "../parts/text.js";
import { label, size } from "../words.js";

/** @import { MessageSummary } from "../api-types.js" */

export const MESSAGE_STATES = [
  "failed", "retrying", "queued", "received", "delivered", "filtered", "rejected", "dry-run", "cleared",
];

/** What to find by, besides the names of the index. No such name has a star. */
export const ANY_TEXT = "*text";
const ANY_PATH = "*path";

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

/**
 * The filters of an address as the API takes them. Nothing if their value has been forgotten.
 * @param {Record<string, string>} filters
 * @returns {import("../actions/bulk.js").Scope | undefined}
 */
function selectionOf({ channel, status, since, until, type, revision, inBatch: batch, search }) {
  const inBatch = batch ? Number(batch) : undefined;
  const selection = { channel, status, since, until, type, revision, inBatch };
  const term = searches.get(search);
  if (!term) return search ? undefined : selection;
  if (term.by === ANY_TEXT) return { ...selection, contains: term.value };
  if (term.by !== ANY_PATH) return { ...selection, where: { [term.by]: term.value } };
  // An XML path may have an equals sign of its own, within brackets.
  const [, path, value] = /^((?:\[[^\]]*\]|[^=[])*)=?(.*)$/s.exec(term.value) ?? [];
  return { ...selection, where: { [path]: value } };
}

/** @param {import("../router.js").Visit} visit */
export function messagesPage({ filters: first, signal }) {
  let filters = first;
  /** @type {MessageSummary[]} */
  let shown = [];
  const actions = h("div", { class: "actions" });
  const scan = scanner(signal);

  function drawActions() {
    const boxes = [...list.element.querySelectorAll("input")];
    const ids = boxes.filter((box) => box.checked).map((box) => box.value);
    const picked = shown.filter(({ id }) => ids.includes(String(id)));
    const selection = picked.length === 0 && may("content:read") && selectionOf(filters);
    update(actions, [
      selection && button("Export…", () => exportMessages(selection)),
      may("deliveries:write") && buttons(picked, filters),
    ]);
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
      const selection = selectionOf(filters);
      if (selection) return scan.fetchPage(selection, before);
      scan.reset();
      return { items: [], nextBefore: null };
    },
    draw(messages) {
      shown = messages;
      queueMicrotask(drawActions);
      return messageTable(messages, drawActions, pickAll);
    },
    drawEmpty: () => nothingFound(filters, scan.isPartial()),
    isUnderWay: (message) => ["received", "queued"].includes(message.state),
  });
  onChange(signal, () => pickAll(false));
  const bar = filterBar({ filters, fields: searchFields(filters), apply });
  const results = h("section", { class: "card" }, bar, list.element);
  return { title: "Messages", body: [heading({ title: "Messages", actions }), scan.element, results] };
}

/** @param {Record<string, string>} filters */
function searchFields({ search, status, type, revision, inBatch }) {
  const term = searches.get(search);
  const scans = [[ANY_TEXT, "Any text"], [ANY_PATH, "PATH=VALUE"]];
  const names = [...indexNames().map((name) => [name, name]), ...(may("content:read") ? scans : [])];
  const states = MESSAGE_STATES.map((name) => [name, label(name)]);
  return [
    names.length > 0 && [
      select("Find by", "by", names, term?.by),
      input("Value", { name: "value", value: term?.value, class: "wide", "aria-keyshortcuts": "f" }),
    ],
    input("Type", { name: "type", value: type, placeholder: "ADT^A08", size: 9 }),
    revision && input("Revision", { name: "revision", value: revision, size: 12 }),
    inBatch && input("Batch", { name: "inBatch", value: inBatch, type: "number", min: 1 }),
    select("State", "status", [["", "Any state"], ...states], status),
  ];
}

/**
 * @param {MessageSummary[]} picked
 * @param {Record<string, string>} filters
 */
function buttons(picked, filters) {
  if (picked.length === 0) {
    const selection = selectionOf(filters);
    if (selection?.status !== "failed") {
      const isNarrow = selection && (selection.channel || selection.revision);
      return isNarrow && button("Replay changed…", () => replayChanged(selection));
    }
    return [
      button("Clear all failed…", () => recoverFailed("clear", selection)),
      button("Resubmit the safe ones…", () => recoverFailed("resubmit", selection)),
      button("Replay all failed…", () => replayFailed(selection)),
    ];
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
  const showsControlIds = may("content:read");
  const rows = messages.map(({ id, channel, receivedAt, bytes, deliveries, ...message }) =>
    h("tr", { "data-key": id },
      h("td", { class: "pick" }, box({ value: id, "aria-label": `Select ${id}`, onclick: onPick })),
      h("th", { scope: "row" }, h("a", { href: to.message(id), "data-row": true }, id)),
      h("td", {}, time(receivedAt)),
      h("td", {}, h("a", { class: "plain", href: to.channel(channel) }, channel)),
      h("td", {}, message.type),
      showsControlIds && h("td", {}, message.controlId),
      h("td", {},
        state(message.state),
        message.duplicateOf !== null && h("span", { class: "tag" }, "duplicate")),
      h("td", { class: "rest" },
        Object.entries(deliveries).map(([name, amount]) => `${amount} ${name}`).join(", ") ||
          (message.error && explained(message.error))),
      h("td", { class: "number" }, size(bytes)),
    ),
  );
  const labels = showsControlIds ? ["Type", "Control ID"] : ["Type"];
  const columns = ["Message", "Received", "Channel", ...labels, "State", "Deliveries"];
  return table([all, ...columns, numberColumn("Size")], rows);
}

/**
 * @param {Record<string, string>} filters
 * @param {boolean} isPartial
 */
function nothingFound(filters, isPartial) {
  const term = searches.get(filters.search);
  if (term) {
    const subject = isPartial ? "No message that was searched" : "No message";
    if (term.by === ANY_TEXT) {
      return empty(`${subject} has this text`, "Messages are searched as they were received.");
    }
    const advice = "A search matches the whole value, with its case.";
    if (term.by === ANY_PATH) return empty(`${subject} has this value at this path`, advice);
    const retry = (/** @type {string} */ text, /** @type {string} */ name) =>
      [" ", button(text, () => searchFor(name, term.value), { kind: "small" })];
    const others = indexNames().filter((name) => name !== term.by);
    return empty(`${subject} has this ${term.by}`, advice,
      others.map((name) => retry(`Try as ${name}`, name)),
      may("content:read") && retry("Search all text", ANY_TEXT));
  }
  if (filters.search) {
    return empty("Type the value again", "It may name a patient, so the browser has not kept it.");
  }
  if (Object.values(filters).some(Boolean)) return empty("No message matches these filters");
  return empty("There are no messages yet", "They show here once a source has taken one.");
}
