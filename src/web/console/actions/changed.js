// Replaying only what today's scripts and tables make differently, after showing what that is.

import { Problem, may, post } from "../api.js";
import { fill, h } from "../dom.js";
import { to } from "../links.js";
import { ask } from "../parts/dialog.js";
import { button, numberColumn, table } from "../parts/frame.js";
import { gapNotice } from "../parts/scan.js";
import { notice, problem } from "../parts/states.js";
import { sentence } from "../parts/text.js";
import { count, label, number } from "../words.js";
import { follow, leftOutNotices } from "./operation.js";

/** @import { Change, ChangedPreview, OutOfOrder } from "../api-types.js" */

const MAX_WARNINGS = 10;

/** @param {import("./bulk.js").Scope} selection */
export function replayChanged(selection) {
  let total = 0;
  const found = h("div", { class: "stack" });
  const { form, confirm } = ask({
    title: "Replay what has changed",
    text: "Each message goes through today's scripts and tables. Only the outputs that differ are sent, oldest first.",
    fields: found,
    verb: "Replay",
    needsReason: true,
    act: start,
  });
  form.closest("dialog")?.classList.add("wide");

  /** @param {boolean} content */
  async function compare(content) {
    confirm.disabled = true;
    fill(found, notice("idle", "Comparing…"));
    try {
      /** @type {ChangedPreview} */
      const preview = await post("/replays/changed/count", { ...selection, content });
      const canShow = !content && preview.different > 0 && may("content:read");
      fill(found, described(preview), canShow &&
        h("div", { class: "actions" }, button("Show values", () => compare(true), { kind: "small" })));
      total = preview.total;
      confirm.textContent = `Replay ${count(total, "message")}`;
      confirm.disabled = total === 0;
    } catch (error) {
      fill(found, problem(error));
    }
  }

  /** @param {string} reason */
  async function start(reason) {
    try {
      follow("Replay of changes", await post("/replays/changed", { ...selection, total, reason }));
    } catch (error) {
      if (error instanceof Problem && error.code === "count_changed") await compare(false);
      throw error;
    }
  }

  compare(false);
}

/** @param {ChangedPreview} preview */
function described({ compared, different, destinations, outOfOrder, warnings, leftOut, notSearched, notes }) {
  const rows = destinations.flatMap(({ destination, changes }) =>
    changes.map((change) => changeRow(destination, change)));
  const verdict = `${number(different)} of ${count(compared, "message")}`;
  return [
    notice(different > 0 ? "busy" : "idle", h("strong", {}, verdict), " would come out differently."),
    rows.length > 0 && table(["Destination", "Change", numberColumn("Messages"), "Examples"], rows),
    outOfOrder > 0 && notice("warn",
      h("strong", {}, count(outOfOrder, "output")),
      " would arrive after a later message for the same patient.",
      warnings.slice(0, MAX_WARNINGS).map(warningLine),
    ),
    leftOutNotices(leftOut),
    notSearched.map(gapNotice),
    notes.map((note) => notice("warn", sentence(note))),
  ];
}

/**
 * @param {string | null | undefined} destination
 * @param {Change} change
 */
function changeRow(destination, { kind, path, error, count: messages, examples }) {
  const shown = examples.map(({ messageId, before, after }) => h("div", {},
    messageLink(messageId),
    before !== undefined && [" ", h("del", {}, before)],
    after !== undefined && [" ", h("ins", {}, after)],
  ));
  return h("tr", {},
    h("th", { scope: "row" }, destination ?? "All"),
    h("td", { title: error }, path ? h("code", {}, path) : label(kind)),
    h("td", { class: "number" }, number(messages)),
    h("td", { class: "rest" }, shown),
  );
}

/** @param {OutOfOrder} warning */
function warningLine({ messageId, destination, laterMessageId, delivered }) {
  const standing = delivered ? "has already gone out" : "is ahead in the queue";
  return [h("br"), "Message ", messageLink(messageId), ` to ${destination}: `, messageLink(laterMessageId), ` ${standing}.`];
}

/** @param {number} id */
function messageLink(id) {
  return h("a", { href: to.message(id), target: "_blank" }, id);
}
