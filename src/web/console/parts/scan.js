// A search for messages that may take many requests, with its progress and what it left out.

import { post } from "../api.js";
import { h, update } from "../dom.js";
import { count, number } from "../words.js";
import { button } from "./frame.js";
import { notice } from "./states.js";
import { sentence } from "./text.js";

/** @import { MessagePage, MessageSummary, NotSearched } from "../api-types.js" */

const PAGE_SIZE = 50;

/** @param {AbortSignal} signal Fires when the operator leaves the page. */
export function scanner(signal) {
  const element = h("div", { class: "stack" });
  /** @type {NotSearched[]} */
  let gaps = [];
  let isStopped = false;
  let latest = 0;

  /**
   * The engine answers each request within a moment, so a page is asked for until it is full.
   * @param {Record<string, unknown>} selection
   * @param {number} [before]
   */
  async function fetchPage(selection, before) {
    const turn = ++latest;
    const isCurrent = () => turn === latest && !signal.aborted;
    const progress = { examined: 0, total: 0 };
    /** @type {MessageSummary[]} */
    const items = [];
    if (!before) gaps = [];
    isStopped = false;
    draw();
    for (;;) {
      const request = { ...selection, before, limit: PAGE_SIZE - items.length };
      /** @type {MessagePage} */
      const page = await post("/messages/search", request).catch((error) => {
        if (isCurrent()) draw();
        throw error;
      });
      items.push(...page.messages);
      const shown = { items, nextBefore: page.nextBefore ?? null };
      if (!isCurrent()) return shown;
      gaps = merged(gaps, page.notSearched ?? []);
      if (!page.unfinished || items.length === PAGE_SIZE) {
        isStopped = false;
        draw();
        return shown;
      }
      progress.total ||= page.unfinished.total;
      progress.examined += page.unfinished.examined;
      draw(isStopped ? stoppedNotice(progress) : progressNotice(progress, items.length));
      if (isStopped) return shown;
      before = page.nextBefore ?? undefined;
    }
  }

  /** @param {import("../dom.js").Child} [status] */
  function draw(status) {
    update(element, status, gaps.map(gapNotice));
  }

  /**
   * @param {{ examined: number, total: number }} progress
   * @param {number} found
   */
  function progressNotice(progress, found) {
    return notice("busy",
      h("div", { class: "actions" },
        `Searched ${searched(progress)}, and found ${number(found)}.`,
        h("progress", { max: progress.total, value: progress.examined, "aria-label": "Progress" }),
        button("Stop", () => (isStopped = true), { kind: "small" }),
      ),
    );
  }

  return {
    element,
    fetchPage,
    /** Ends any search, and forgets what it left out. */
    reset() {
      latest++;
      update(element);
    },
    /** Whether some of the selected messages have not been searched. */
    isPartial: () => isStopped || gaps.length > 0,
  };
}

/** @param {{ examined: number, total: number }} progress */
function searched({ examined, total }) {
  return `${number(examined)} of at most ${count(total, "message")}`;
}

/** @param {{ examined: number, total: number }} progress */
function stoppedNotice(progress) {
  const what = h("strong", {}, `Stopped after ${searched(progress)}. `);
  return notice("warn", what, "“Show older” goes on from there.");
}

/** @param {NotSearched} gap */
export function gapNotice({ channel, messages, upTo, reason }) {
  const what = `Not searched: ${count(messages, "message")} of ${channel}, up to ID ${upTo}. `;
  return notice("warn", h("strong", {}, what), sentence(reason), ".");
}

/**
 * Each answer tells of the messages that it went through, so their numbers add up.
 * @param {NotSearched[]} newer
 * @param {NotSearched[]} older
 */
function merged(newer, older) {
  const all = newer.map((gap) => ({ ...gap }));
  for (const gap of older) {
    const same = all.find((it) => it.channel === gap.channel && it.reason === gap.reason);
    if (same) same.messages += gap.messages;
    else all.push(gap);
  }
  return all;
}
