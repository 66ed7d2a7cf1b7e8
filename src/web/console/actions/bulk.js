// Replaying, resubmitting or clearing every failed message in a scope.
// The operator confirms the number that was counted.

import { Problem, post } from "../api.js";
import { fill, h } from "../dom.js";
import { ask } from "../parts/dialog.js";
import { gapNotice } from "../parts/scan.js";
import { notice, problem } from "../parts/states.js";
import { clock, count, day } from "../words.js";
import { follow } from "./operation.js";
import { methodFields, methodOf, onlyFailedField } from "./replay.js";

/** @import { BulkReport } from "../api-types.js" */

/**
 * @typedef {{ channel?: string, destination?: string, since?: string, until?: string, status?: string,
 *   type?: string, revision?: string, inBatch?: number, contains?: string, where?: Record<string, string> }} Scope
 */

const MAX_REFUSALS = 5;

const RECOVERIES = {
  clear: { verb: "Clear", done: "cleared", effect: "is marked as dealt with. Nothing is sent." },
  resubmit: {
    verb: "Resubmit",
    done: "resubmitted",
    effect: "is queued again, unless a receiver may have acted on it.",
  },
};

/** @param {Scope} scope */
export function replayFailed(scope) {
  /** @type {{ total: number, countedAt: string, since?: string, until?: string } | undefined} */
  let counted;
  const tally = h("div");
  const { form, confirm } = ask({
    title: "Replay failed messages",
    text: [
      `Every failed message ${described(scope)}, oldest first.`,
      scope.destination && " No other destination gets them.",
    ],
    fields: [tally, methodFields(), !scope.destination && onlyFailedField(true)],
    verb: "Replay",
    needsReason: true,
    act: start,
  });
  const only = scope.destination && { to: [scope.destination], onlyFailed: true };
  const request = () => ({ ...scope, ...methodOf(form), ...only });

  async function recount() {
    confirm.disabled = true;
    fill(tally, notice("idle", "Counting…"));
    try {
      const { notSearched, ...answer } = await post("/replays/count", request());
      counted = answer;
      const total = counted?.total ?? 0;
      const messages = count(total, "failed message");
      fill(tally, notice(total > 0 ? "busy" : "idle", h("strong", {}, messages), " in this scope."),
        notSearched?.map(gapNotice));
      confirm.textContent = `Replay ${count(total, "message")}`;
      confirm.disabled = total === 0;
    } catch (error) {
      fill(tally, problem(error));
    }
  }

  /** @param {string} reason */
  async function start(reason) {
    try {
      follow("Bulk replay", await post("/replays", { ...request(), ...counted, reason }));
    } catch (error) {
      if (error instanceof Problem && error.code === "count_changed") await recount();
      throw error;
    }
  }

  recount();
}

/**
 * Shows a dry run, and then does it.
 * @param {keyof typeof RECOVERIES} name
 * @param {Scope} scope
 */
export async function recoverFailed(name, scope) {
  const { verb, done, effect } = RECOVERIES[name];
  /** @type {BulkReport | undefined} */
  let counted;
  const tally = h("div");
  const { confirm } = ask({
    title: `${verb} failed messages`,
    text: `Every failed message ${described(scope)} ${effect}`,
    fields: tally,
    verb,
    needsReason: true,
    async act(reason) {
      const confirmed = { total: counted?.total, countedAt: counted?.countedAt };
      follow(`Bulk ${name}`, await post(`/failures/${name}`, { ...scope, ...confirmed, reason }));
    },
  });
  confirm.disabled = true;
  fill(tally, notice("idle", "Counting…"));
  try {
    /** @type {BulkReport} */
    const report = await post(`/failures/${name}`, { ...scope, dryRun: true });
    counted = report;
    const expected = notice(report.done > 0 ? "busy" : "idle", outcome(report, `would be ${done}`));
    fill(tally, expected, report.notSearched?.map(gapNotice));
    confirm.textContent = `${verb} ${count(report.done, "message")}`;
    confirm.disabled = report.done === 0;
  } catch (error) {
    fill(tally, problem(error));
  }
}

/**
 * @param {BulkReport} report
 * @param {string} what
 */
function outcome({ done, total, refusals }, what) {
  return [
    h("strong", {}, `${done} of ${count(total, "failed message")} ${what}.`),
    refusals.slice(0, MAX_REFUSALS).map((refusal) => h("p", {}, refusal)),
  ];
}

/** @param {Scope} scope */
function described({ channel, destination, since, until, type, revision, inBatch, contains, where }) {
  const parts = [
    destination ? `for ${channel}/${destination}` : `of ${channel || "every channel"}`,
    since && `received since ${when(since)}`,
    until && `${since ? "and" : "received"} before ${when(until)}`,
    inBatch && `in batch ${inBatch}`,
    (type || revision || contains || where) && "that this search finds",
  ];
  return parts.filter(Boolean).join(" ");
}

/** @param {string} text A time, or an age such as `24h`. */
function when(text) {
  const at = new Date(text);
  return /^\d+[a-z]+$/.test(text) ? `${text} ago` : `${day(at)} ${clock(at)}`;
}
