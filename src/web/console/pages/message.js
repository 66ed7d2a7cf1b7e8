// One message: its way from the source to each destination, and its content on request.

import { skipMessage } from "../actions/controls.js";
import { correctMessage } from "../actions/correct.js";
import { clearMessages, replayDelivery, replayMessage } from "../actions/replay.js";
import { get, may, post } from "../api.js";
import { sealedCard } from "../content/sealed.js";
import { messageContent } from "../content/message.js";
import { h } from "../dom.js";
import { to } from "../links.js";
import { channelNamed } from "../live.js";
import { attemptTable, deliveryState } from "../parts/attempts.js";
import { button, card, heading } from "../parts/frame.js";
import { snapshot } from "../parts/snapshot.js";
import { explained, identifier, state, time, toneOf } from "../parts/text.js";
import { troubleList, troubleOfLookups, troubleOfQueue } from "../parts/trouble.js";
import { label, size } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Delivery, ShownMessage } from "../api-types.js" */

/** @type {Partial<Record<string, string>>} */
const SKIPPED = {
  "no-output": "Its transform returned nothing.",
  "not-routed": "Every output names other destinations.",
  "not-granted": "Its grant does not list this event.",
  "left-out": "This corrected copy is only for other destinations.",
  moved: "An operator moved its delivery to another destination.",
  "parent-skipped": "A destination that it goes after was given nothing.",
};

/** @param {import("../router.js").Visit} visit */
export function messagePage({ names: [id], signal }) {
  const unfolded = new Set();
  const content = sealedCard({
    title: "Content",
    what: "the message as received, each output, the receivers' replies, and what its scripts were told",
    scope: "content:read",
    open: async () => messageContent(await post(`/messages/${id}/content`)),
  });
  content.hidden = true;

  /**
   * @param {ShownMessage} message
   * @returns {Child}
   */
  function draw(message) {
    content.hidden = false;
    const steps = [
      reception(message),
      transformation(message),
      revisionStep(message),
      message.deliveries.map((it) => deliveryStep(it, attemptTable(it, unfolded, view.redraw))),
      message.skipped.map(({ destination, reason }) =>
        step("idle", `Nothing for ${destination}`, h("small", {}, SKIPPED[reason] ?? label(reason))),
      ),
      correction(message),
      erasure(message),
    ];
    return [head(message), card("Timeline", view.refresher(), h("ol", { class: "timeline" }, steps))];
  }
  const view = snapshot({
    signal,
    fetch: () => get(`/messages/${id}`),
    draw,
    isUnderWay: (message) => ["received", "queued", "retrying"].includes(message.state),
  });
  return { title: `Message ${id}`, body: [view.element, content] };
}

/** @param {ShownMessage} message */
function head(message) {
  const { id, channel } = message;
  const isFinished = !["received", "queued", "retrying"].includes(message.state);
  const canBeCorrected = isFinished && !message.correctedBy && !message.contentDroppedAt;
  return heading({
    trail: [["Messages", to.messages()], [channel, to.messages({ channel })]],
    title: `Message ${id}`,
    beside: state(message.state),
    actions: [
      may("audit:read") && h("a", { href: to.audit({ message: id }) }, "Audit trail"),
      may("channels:write") && message.state === "received" && button("Skip…", () => skipMessage(message)),
      may("deliveries:write") && [
        message.state === "failed" && button("Clear…", () => clearMessages([message])),
        !message.correctedBy && button("Replay message…", () => replayMessage(message), { key: "r" }),
      ],
      may("messages:write") && canBeCorrected && button("Correct…", () => correctMessage(message)),
    ],
  });
}

/**
 * @param {string} tone
 * @param {Child} title
 * @param {Child} beside
 * @param {Child[]} body
 */
function step(tone, title, beside, ...body) {
  return h("li", { class: tone }, h("header", {}, h("h3", {}, title), beside), body);
}

/** @param {ShownMessage} message */
function reception({ channel, receivedAt, bytes, contentHash, duplicateOf, correctionOf, error }) {
  const refusal = error?.stage === "source" && error;
  return step(
    refusal ? "bad" : "good",
    [refusal ? "Refused by " : "Received by ", h("a", { href: to.channel(channel) }, channel)],
    [time(receivedAt), h("small", {}, size(bytes))],
    refusal && h("p", { class: "bad" }, explained(refusal)),
    duplicateOf && h("p", {}, "It has the same key as ", messageLink(duplicateOf), "."),
    correctionOf && h("p", {}, "It is a corrected copy of ", messageLink(correctionOf), "."),
    contentHash && h("p", {}, "SHA-256 ", identifier(contentHash)),
  );
}

/** @param {ShownMessage} message */
function revisionStep({ channel, configRevision, earlierConfigRevisions = [] }) {
  const link = (/** @type {string} */ revision) =>
    h("a", { href: to.messages({ channel, revision }) }, h("code", {}, revision));
  const earlier = earlierConfigRevisions.map((revision) => h("small", {}, "in part by ", link(revision)));
  return configRevision && step("idle", ["Processed by revision ", link(configRevision)], earlier);
}

/** @param {ShownMessage} message */
function transformation({ channel, state: name, error, skippedAsDuplicate }) {
  if (error && error.stage !== "source") {
    return step("bad", "The transform failed", null, h("p", { class: "bad" }, explained(error)));
  }
  if (name === "received") {
    const own = channelNamed(channel);
    return step("busy", "Waiting for its transform", null, own && troubleList(troubleOfLookups(own)));
  }
  if (name === "rejected") {
    return step("warn", "Rejected by its transform", h("small", {}, "The reason is in its content."));
  }
  if (skippedAsDuplicate) return step("idle", "Skipped as a duplicate", null);
  return name === "filtered" && step("idle", "Filtered", h("small", {}, "There was nothing to send."));
}

/**
 * @param {Delivery} delivery
 * @param {Child} attempts
 */
function deliveryStep(delivery, attempts) {
  const { id, channel, destination, superseded } = delivery;
  const queue = channelNamed(channel)?.destinations.find(({ name }) => name === destination);
  const isStopped = delivery.state === "retrying" && queue?.state !== "active";
  const isHeldUp = delivery.state === "pending" || isStopped;
  const kind = delivery.state === "failed" ? "primary" : "small";
  const replay = may("deliveries:write") && !superseded && delivery.state !== "blocked" &&
    button(`Replay to ${destination}…`, () => replayDelivery(delivery), { key: "r", kind });
  const element = step(
    superseded ? "idle past" : toneOf(delivery.state),
    ["To ", h("a", { href: to.destination(channel, destination), "data-row": true }, destination)],
    [deliveryState(delivery), h("div", { class: "actions" }, replay)],
    h("p", {},
      h("a", { href: to.delivery(id) }, `Delivery ${id}`),
      ", queued ", time(delivery.queuedAt), ", event ID ", identifier(delivery.eventId)),
    attempts,
    isHeldUp && queue && troubleList(troubleOfQueue(queue)),
  );
  element.dataset.key = String(id);
  return element;
}

/** @param {ShownMessage} message */
function correction({ correctedBy, state: name }) {
  const advice = name === "failed" && " Clear this one once that is delivered.";
  return correctedBy &&
    step("idle", "Corrected", null, h("p", {}, "In its place goes ", messageLink(correctedBy), ".", advice));
}

/** @param {number} id */
function messageLink(id) {
  return h("a", { href: to.message(id) }, `message ${id}`);
}

/** @param {ShownMessage} message */
function erasure({ contentDroppedAt, compacted }) {
  if (compacted) return step("idle", "Purged", h("small", {}, "Only this record is left."));
  return contentDroppedAt && step("idle", "Content dropped", time(contentDroppedAt));
}
