// The buttons that control a channel or a destination: those that its state and the role allow.

import { may, post } from "../api.js";
import { h } from "../dom.js";
import { announceChange, channelNamed } from "../live.js";
import { ask } from "../parts/dialog.js";
import { choice, valuesOf } from "../parts/form.js";
import { button } from "../parts/frame.js";
import { problem } from "../parts/states.js";
import { explained, state } from "../parts/text.js";
import { toast } from "../parts/toast.js";
import { waiting } from "../parts/trouble.js";
import { count, duration } from "../words.js";
import { replayFailed } from "./bulk.js";
import { moveBacklog, successorsOf } from "./move.js";
import { follow } from "./operation.js";

/** @import { Channel, Destination } from "../live.js" */

/** @param {Channel} channel */
export function channelButtons({ name, source, messages }) {
  const path = `/channels/${encodeURIComponent(name)}`;
  const control = (/** @type {Step} */ step) => stepButton(path, name, step);
  return [
    may("deliveries:write") && messages.failed !== undefined &&
      button("Replay failed…", () => replayFailed({ channel: name })),
    may("channels:write") && source === "paused" &&
      control({ verb: "Resume", key: "p", text: "The source takes messages again." }),
    may("channels:write") && ["up", "down"].includes(source) && control({
      verb: "Pause",
      key: "p",
      text: "The source stops, so senders must hold their messages. What is stored is still sent.",
    }),
  ];
}

/** @param {Destination} destination */
export function destinationButtons(destination) {
  const { channel, name, state: now, failed } = destination;
  const path = pathOf(destination);
  const control = (/** @type {Step} */ step) => stepButton(path, `${channel}/${name}`, step, now);
  const canSend = may("deliveries:write") && !["revoked", "removed"].includes(now);
  const backlog = count(waiting(destination), "queued delivery", "queued deliveries");
  return [
    canSend && button("Test delivery", () => test(destination), { key: "t" }),
    canSend && failed > 0 &&
      button("Replay failed…", () => replayFailed({ channel, destination: name })),
    canSend && channelNamed(channel)?.settings?.catalog &&
      button("Sync catalog…", () => sync(destination)),
    may("deliveries:write") && waiting(destination) + failed > 0 && successorsOf(destination).length > 0 &&
      button("Move backlog…", () => moveBacklog(destination, path)),
    may("channels:write") && [
      now === "active" && !!destination.batch?.gathered && sendBatchButton(destination),
      now === "active" &&
        control({ verb: "Pause", key: "p", text: "Nothing is sent, and deliveries keep queueing." }),
      ["paused", "held", "disabled"].includes(now) &&
        control({ verb: "Resume", key: "p", text: `Sending starts again, with ${backlog}.` }),
      now === "removed" && waiting(destination) > 0 &&
        control({ verb: "Skip", isDestructive: true, text: `This fails its ${backlog}.` }),
    ],
    may("grants:write") && [
      now === "revoked" && control({
        verb: "Approve",
        needsReason: true,
        text: `The revocation ends, and sending starts again with ${backlog}.`,
      }),
      !["revoked", "removed"].includes(now) && control({
        verb: "Revoke",
        isDestructive: true,
        text: "Every send, replay, test and event read stops, until an admin approves it again.",
      }),
    ],
  ];
}

/**
 * Resuming a destination that is active sends what it has gathered.
 * @param {Destination} destination
 */
function sendBatchButton(destination) {
  const { channel, name, batch } = destination;
  const gathered = count(batch?.gathered ?? 0, "gathered output");
  return button("Send batch now…", () => ask({
    title: `Send the batch of ${channel}/${name} now`,
    text: `This sends its ${gathered}. What comes later goes in the next batch.`,
    verb: "Send",
    act: (reason) => post(`${pathOf(destination)}/resume`, { reason, ifState: "active" }),
  }));
}

/**
 * The delivery is named, so that another one is never skipped because the queue has moved.
 * @param {import("../api-types.js").Delivery} delivery
 */
export function skipDelivery({ id, channel, destination }) {
  ask({
    title: `Skip delivery ${id}`,
    text: "It fails, and no longer holds up its queue. You can replay or clear it later.",
    verb: "Skip",
    isDestructive: true,
    act: (reason) => post(`${pathOf({ channel, name: destination })}/skip`, { delivery: id, reason }),
  });
}

/** @param {import("../api-types.js").ShownMessage} message */
export function skipMessage({ id, channel }) {
  ask({
    title: `Skip message ${id}`,
    text: "It fails, and no longer holds up its channel. You can replay or clear it later.",
    verb: "Skip",
    isDestructive: true,
    act: (reason) => post(`/channels/${encodeURIComponent(channel)}/skip`, { message: id, reason }),
  });
}

/** @param {{ channel: string, name: string }} destination */
export function pathOf({ channel, name }) {
  return `/destinations/${encodeURIComponent(channel)}/${encodeURIComponent(name)}`;
}

/**
 * A webhook is sent an event. Of any other receiver, a test tries only the way there.
 * @param {Destination} destination
 */
export function passedLabel({ settings }) {
  return settings?.type === "webhook" ? "Delivered" : "Reached";
}

/**
 * @typedef {object} Step
 * @property {string} verb Also the last part of its route.
 * @property {string} text
 * @property {string} [key]
 * @property {boolean} [needsReason]
 * @property {boolean} [isDestructive]
 */

/**
 * @param {string} path
 * @param {string} subject
 * @param {Step} step
 * @param {string} [ifState] The state that the page shows. In any other, the step is refused.
 */
function stepButton(path, subject, step, ifState) {
  const { verb, key } = step;
  const act = (/** @type {string} */ reason) =>
    post(`${path}/${verb.toLowerCase()}`, { reason, ifState });
  const kind = ["Resume", "Approve"].includes(verb) ? "primary" : undefined;
  return button(`${verb}…`, () => ask({ ...step, title: `${verb} ${subject}`, act }), { key, kind });
}

/** @param {Destination} destination */
async function test(destination) {
  const title = `Test delivery to ${destination.name}`;
  const note = toast(state("running", `${title}…`));
  try {
    const { ok, durationMs, error } = await post(`${pathOf(destination)}/test`);
    note.show(
      state(ok ? "succeeded" : "failed", `${title}: ${ok ? passedLabel(destination) : "Failed"}`),
      h("p", {}, error ? explained(error) : `It took ${duration(durationMs)}.`),
    );
    note.dismissAfter();
    announceChange();
  } catch (error) {
    note.show(problem(error));
  }
}

/** @param {Destination} destination */
function sync(destination) {
  const { channel, name } = destination;
  ask({
    title: `Sync the catalog to ${channel}/${name}`,
    text: "The latest message for each key goes through today's transform and grant, as a new event.",
    fields: choice({ type: "checkbox", name: "fresh" }, "With fresh answers",
      "Scripts ask look-ups, tables and state anew, in place of their recorded answers."),
    verb: "Sync",
    needsReason: true,
    async act(reason, form) {
      const fresh = valuesOf(form).fresh === "on";
      follow(`Sync to ${name}`, await post(`${pathOf(destination)}/sync`, { fresh, reason }));
    },
  });
}
