// A delivery's state and its attempts, as the message's timeline and the delivery's page show them.

import { h } from "../dom.js";
import { to } from "../links.js";
import { clock, count, duration } from "../words.js";
import { numberColumn, table } from "./frame.js";
import { errorTitle, explained, identifier, sentence, state, time } from "./text.js";

/** @import { AttemptRecord, Delivery } from "../api-types.js" */

/** A receiver that was down for a week leaves thousands. The earlier ones are a click away. */
const LATEST = 8;
const SEE_REPLY = "the receiver's reply, which is with the message's content";

/** @param {Delivery} delivery */
export function isUnsent({ state: name }) {
  return ["blocked", "pending", "retrying"].includes(name);
}

/** @param {Delivery} delivery */
export function deliveryState({ state: name, superseded, possibleDuplicate }) {
  const replaced = "A replay has taken its place";
  const repeated = "Sent again after an attempt on which the receiver may have acted";
  return [
    state(name, undefined, superseded ? "idle" : undefined),
    superseded && h("span", { class: "tag", title: replaced }, "superseded"),
    possibleDuplicate && h("span", { class: "tag warn", title: repeated }, "possible duplicate"),
  ];
}

/** @param {Delivery} delivery */
export function lastResult({ history, lastError, state: name, after }) {
  const last = history.at(-1);
  if (name === "blocked" && !lastError) return `Waits for ${after.join(" and ")}`;
  if (lastError?.stage === "transform") return explained(lastError);
  if (lastError && name !== "delivered") return errorTitle(lastError);
  return last && resultOf(last);
}

/**
 * @param {Delivery} delivery
 * @param {Set<number>} unfolded The deliveries of which every attempt shows.
 * @param {() => void} redraw
 */
export function attemptTable(delivery, unfolded, redraw) {
  const { id, history, lastError, nextAttemptAt } = delivery;
  const shown = unfolded.has(id) ? history : history.slice(-LATEST);
  const hidden = history.length - shown.length;
  function unfold() {
    unfolded.add(id);
    redraw();
  }
  const earlier = hidden > 0 && h("tr", {}, h("td", { colspan: 5 },
    h("button", { class: "link", onclick: unfold }, `Show ${count(hidden, "earlier attempt")}`)));
  const columns = [numberColumn("Attempt"), "At", numberColumn("Took"), "Result", "What to check"];
  const endedOtherwise = delivery.state === "failed" && lastError?.code !== history.at(-1)?.result;
  return h("div", { class: "attempts" },
    history.length > 0 && table(columns, [earlier, shown.map(attemptRow)]),
    endedOtherwise && lastError && h("p", { class: "bad" }, explained(lastError)),
    delivery.state === "blocked" &&
      h("p", {}, `It is sent once ${delivery.after.join(" and ")} has taken the message.`),
    delivery.state === "blocked" && lastError && h("p", { class: "bad" }, explained(lastError)),
    delivery.batch && batchLine(delivery.batch),
    delivery.state === "pending" && !delivery.batch && h("p", {}, "It waits for its turn in the queue."),
    delivery.state === "dry-run" && h("p", {}, "It was recorded, and not sent."),
    delivery.state === "retrying" && nextAttemptAt &&
      h("p", {}, `The next attempt is due at ${clock(new Date(nextAttemptAt))}.`),
  );
}

/** @param {import("../api-types.js").BatchSummary} batch */
function batchLine({ id, state: name, outputs, file }) {
  const link = h("a", { href: to.messages({ inBatch: id }) }, `batch ${id}`);
  const verb = name === "sending" ? "It is on its way in " : "It went in ";
  return h("p", {}, verb, link, `, of ${count(outputs, "output")}`, file && [", as ", identifier(file)]);
}

/**
 * @param {AttemptRecord} attempt
 * @param {number} place
 * @param {AttemptRecord[]} all
 */
function attemptRow(attempt, place, all) {
  const { number, at, durationMs, result, mayHaveActed } = attempt;
  const isDelivered = result === "delivered";
  const isLast = place === all.length - 1;
  const hint = attempt.hint ?? (isLast && result === "rejected" && SEE_REPLY);
  const isRepeated = all[place + 1]?.hint === hint;
  return h("tr", { "data-key": number },
    h("td", { class: "number" }, number),
    h("td", {}, time(at)),
    h("td", { class: "number" }, duration(durationMs)),
    h("td", {},
      state(isDelivered ? "delivered" : "failed", resultOf(attempt)),
      mayHaveActed && !isDelivered && h("span", { class: "tag" }, "may have arrived"),
    ),
    h("td", { class: "prose" }, hint && !isRepeated && sentence(hint)),
  );
}

/** @param {AttemptRecord} attempt */
function resultOf({ result, reply }) {
  return errorTitle({ code: result, reply });
}
