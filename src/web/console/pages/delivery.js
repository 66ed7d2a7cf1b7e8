// One delivery: its ids, every attempt, and its event as the grant allows today.

import { replayDelivery } from "../actions/replay.js";
import { skipDelivery } from "../actions/controls.js";
import { get, may } from "../api.js";
import { loadStandards } from "../content/hl7-standard.js";
import { sealedCard } from "../content/sealed.js";
import { contentView } from "../content/views.js";
import { h } from "../dom.js";
import { go, to } from "../links.js";
import { attemptTable, deliveryState, isUnsent, lastResult } from "../parts/attempts.js";
import { button, card, heading } from "../parts/frame.js";
import { snapshot } from "../parts/snapshot.js";
import { notice } from "../parts/states.js";
import { facts, identifier, time } from "../parts/text.js";
import { number, size } from "../words.js";

/** @import { Delivery } from "../api-types.js" */

/** @param {import("../router.js").Visit} visit */
export function deliveryPage({ names: [id], signal }) {
  const unfolded = new Set();
  let eventId = "";
  const event = sealedCard({
    title: "Event",
    what: "the event as the destination's grant allows it today",
    scope: "events:read",
    async open() {
      const { content, encoding } = await get(`/events/${encodeURIComponent(eventId)}`);
      await loadStandards([content]);
      return contentView({ title: "As granted today", text: content, encoding });
    },
  });
  event.hidden = true;

  /**
   * @param {Delivery} delivery
   * @returns {import("../dom.js").Child}
   */
  function draw(delivery) {
    eventId = delivery.eventId;
    event.hidden = false;
    const attempts = attemptTable(delivery, unfolded, view.redraw);
    return [summary(delivery), card("Attempts", view.refresher(), attempts)];
  }
  const view = snapshot({
    signal,
    fetch: () => get(`/deliveries/${id}`),
    draw,
    isUnderWay: isUnsent,
  });
  return { title: `Delivery ${id}`, body: [view.element, event] };
}

/** @param {Delivery} delivery */
function summary(delivery) {
  const { id, channel, destination, messageId, superseded } = delivery;
  const message = h("a", { href: to.message(messageId) }, messageId);
  const timeline = h("a", { href: to.message(messageId) }, "The message's timeline");
  const replay = () => replayDelivery(delivery, ({ deliveryId }) => go(to.delivery(deliveryId)));
  return [
    heading({
      trail: [
        ["Overview", to.overview()],
        [channel, to.channel(channel)],
        [destination, to.destination(channel, destination)],
      ],
      title: `Delivery ${id}`,
      beside: deliveryState(delivery),
      actions: [
        may("channels:write") && isUnsent(delivery) &&
          button("Skip…", () => skipDelivery(delivery)),
        may("deliveries:write") && !superseded && delivery.state !== "blocked" &&
          button("Replay…", replay, { key: "r", kind: "primary" }),
      ],
    }),
    superseded && notice("idle", "A replay has taken its place. ", timeline, " has both."),
    h("section", { class: "card", "data-key": "facts" }, facts({
      "Event ID": identifier(delivery.eventId),
      Message: message,
      "Goes after": delivery.after.length > 0 && delivery.after.join(", "),
      Queued: time(delivery.queuedAt),
      Delivered: delivery.deliveredAt && time(delivery.deliveredAt),
      Size: size(delivery.bytes),
      Attempts: number(delivery.attempts),
      "Last result": lastResult(delivery),
    })),
  ];
}
