// Replaying one delivery, and replaying or clearing the messages that the operator has picked.

import { Problem, post } from "../api.js";
import { h } from "../dom.js";
import { to } from "../links.js";
import { channelNamed } from "../live.js";
import { ask } from "../parts/dialog.js";
import { choice, valuesOf } from "../parts/form.js";
import { notice } from "../parts/states.js";
import { identifier, sentence, state } from "../parts/text.js";
import { toast } from "../parts/toast.js";
import { count, label } from "../words.js";
import { follow } from "./operation.js";

/** @import { Delivery, Operation, ShownMessage, MessageResult } from "../api-types.js" */

/** @typedef {Pick<ShownMessage, "id" | "state" | "revision">} Shown */

const WORKED = ["replayed", "resent", "cleared"];
const MAX_REMARKS = 5;

/**
 * @param {Delivery} delivery
 * @param {(operation: Operation) => void} [started]
 */
export function replayDelivery(delivery, started) {
  const { id, destination, eventId, history } = delivery;
  const isWaiting = ["pending", "retrying"].includes(delivery.state);
  const hasIt = delivery.state === "delivered" ? "already has it" : "may already have it";
  ask({
    title: `Replay delivery ${id} to ${destination}`,
    text: [
      isWaiting ? "It is still in the queue, which is tried now." : "The stored output is sent again.",
      ` Only ${destination} gets it, with the same event ID: `,
      identifier(eventId),
    ],
    fields: history.some((attempt) => attempt.mayHaveActed) &&
      notice("warn", `The receiver ${hasIt}. Check that it skips a repeat.`),
    verb: "Replay",
    needsReason: true,
    async act(reason) {
      const operation = await post(`/deliveries/${id}/replay`, { reason, ifState: delivery.state });
      follow(`Replay to ${destination}`, operation);
      started?.(operation);
    },
  });
}

/** @param {ShownMessage} message */
export function replayMessage(message) {
  const { id, channel, deliveries } = message;
  const current = deliveries.filter((delivery) => !delivery.superseded);
  const failed = current.filter((delivery) => delivery.state === "failed");
  const names = channelNamed(channel)?.settings?.destinations.map(({ name }) => name) ?? [];
  const removed = failed.filter(({ destination }) => !names.includes(destination));
  const boxes = names.map((name) => {
    const isOwn = (/** @type {Delivery} */ delivery) => delivery.destination === name;
    const checked = current.length === 0 || failed.some(isOwn);
    const now = (failed.find(isOwn) ?? current.find(isOwn))?.state ?? "nothing sent";
    return choice({ type: "checkbox", name: "to", value: name, checked }, [name, state(now)]);
  });
  /** @param {unknown} name A destination without a delivery may be a removed one, renamed. */
  function mayHaveFailed(name) {
    const own = current.filter(({ destination }) => destination === name);
    return own.length > 0 ? own.some((it) => failed.includes(it)) : removed.length > 0;
  }
  ask({
    title: `Replay message ${id}`,
    text: "It joins the end of each queue that you choose.",
    fields: [
      removed.length > 0 && notice("warn",
        `It failed at ${removed[0].destination}, which is no longer in the channel's file. `,
        "If that was renamed, choose its new name."),
      message.state === "rejected" && notice("warn",
        "Its transform rejected it. Check that its sender has not sent it again since."),
      h("fieldset", {}, h("legend", {}, "To"), boxes),
      methodFields(),
      failed.length > 0 && onlyFailedField(true),
    ],
    verb: "Replay",
    needsReason: true,
    async act(reason, form) {
      const chosen = new FormData(form).getAll("to");
      if (chosen.length === 0) throw new Error("Choose at least one destination.");
      const spared = chosen.find((name) => !mayHaveFailed(name));
      if (spared && methodOf(form).onlyFailed) {
        throw new Error(`Nothing failed at ${spared}. Untick it, or "Only where it failed".`);
      }
      // They are always named, so that a destination that was added meanwhile gets nothing.
      const request = { ...asShown([message]), to: chosen, reason, ...methodOf(form) };
      report(await post("/messages/replay", request));
    },
  });
}

/** @param {Shown[]} messages */
export function replayMessages(messages) {
  ask({
    title: `Replay ${count(messages.length, "message")}`,
    text: "Each joins the end of its destinations' queues.",
    fields: [methodFields(), onlyFailedField(messages.some((it) => it.state === "failed"))],
    verb: "Replay",
    needsReason: true,
    act: async (reason, form) =>
      report(await post("/messages/replay", { ...asShown(messages), reason, ...methodOf(form) })),
  });
}

/** @param {Shown[]} messages */
export function clearMessages(messages) {
  const what = messages.length === 1 ? `message ${messages[0].id}` : count(messages.length, "message");
  ask({
    title: `Clear ${what}`,
    text: "Clearing marks a failure as dealt with. Nothing is sent, and retention may then remove it.",
    verb: "Clear",
    act: async (reason) => report(await post("/messages/clear", { ...asShown(messages), reason })),
  });
}

/**
 * Names messages so that the engine refuses any that has changed since the page showed it.
 * @param {Shown[]} messages
 */
function asShown(messages) {
  return {
    ids: messages.map(({ id }) => id),
    ifRevisions: Object.fromEntries(messages.map(({ id, revision }) => [id, revision])),
  };
}

export function methodFields() {
  const radio = { type: "radio", name: "method" };
  return h("fieldset", {},
    h("legend", {}, "How"),
    choice({ ...radio, value: "transform", checked: true }, "Transform again",
      "With today's transforms and the recorded answers. A changed output gets a new event ID."),
    choice({ ...radio, value: "fresh" }, "Transform with fresh answers",
      "Scripts ask look-ups, tables and state anew."),
    choice({ ...radio, value: "resend" }, "Resend the stored outputs",
      "The same bytes, with the same event IDs."),
  );
}

/** @param {boolean} checked */
export function onlyFailedField(checked) {
  return choice({ type: "checkbox", name: "onlyFailed", checked }, "Only where it failed",
    "A destination that already has a message does not get it again.");
}

/** @param {HTMLFormElement} form */
export function methodOf(form) {
  const { method, onlyFailed } = valuesOf(form);
  return { resend: method === "resend", fresh: method === "fresh", onlyFailed: onlyFailed === "on" };
}

/**
 * If the only message was refused, nothing has changed, and the dialog stays open to say why.
 * @param {{ results: MessageResult[] }} answer
 */
function report({ results }) {
  if (results.length === 1 && ["refused", "missing"].includes(results[0].outcome)) {
    throw new Problem(0, results[0].code ?? "refused", `Refused: ${results[0].reason}`);
  }
  const outcomes = [...Map.groupBy(results, (result) => result.outcome)];
  const summary = outcomes.map(([name, all]) => `${label(name)}: ${count(all.length, "message")}`);
  const remarks = results.flatMap(({ id, reason, rejected, notes = [] }) =>
    [reason ?? [], rejected ? "its transform rejected it" : [], notes].flat().map((text) =>
      h("p", {}, h("a", { href: to.message(id) }, `Message ${id}`), ": ", sentence(text)),
    ),
  );
  const hasWorked = results.every(({ outcome }) => WORKED.includes(outcome));
  const note = toast(
    state(hasWorked ? "succeeded" : "refused", summary.join(". ")),
    remarks.slice(0, MAX_REMARKS),
    remarks.length > MAX_REMARKS && h("p", {}, `And ${remarks.length - MAX_REMARKS} more.`),
  );
  if (remarks.length === 0) note.dismissAfter();
}
