// One destination: its queue, its latest test, and its deliveries.

import { replayDelivery } from "../actions/replay.js";
import { destinationButtons, passedLabel, pathOf } from "../actions/controls.js";
import { get, may } from "../api.js";
import { h, update } from "../dom.js";
import { to } from "../links.js";
import { channelNamed, drawLive, live, onChange } from "../live.js";
import { deliveryState, isUnsent, lastResult } from "../parts/attempts.js";
import { queueState } from "../parts/flow.js";
import { button, card, heading, numberColumn, table } from "../parts/frame.js";
import { listing } from "../parts/listing.js";
import { empty, notice } from "../parts/states.js";
import { destinationSummary } from "../parts/summary.js";
import { errorTitle, facts, identifier, state, time } from "../parts/text.js";
import { troubleOfQueue } from "../parts/trouble.js";
import { label, number } from "../words.js";

/** @import { Destination } from "../live.js" */
/** @import { Delivery, RecordedTest } from "../api-types.js" */

const STATES = ["failed", "retrying", "blocked", "pending", "delivered", "dry-run", "cleared"];

/** @param {import("../router.js").Visit} visit */
export function destinationPage({ names: [channel, name], filters, signal }) {
  const top = h("div", { class: "stack" });
  /** @type {RecordedTest | null | undefined} */
  let test;
  function draw() {
    const destination = channelNamed(channel)?.destinations.find((it) => it.name === name);
    const head = heading({
      trail: [["Overview", to.overview()], [channel, to.channel(channel)]],
      title: name,
      beside: destination && queueState(destination),
      actions: destination && destinationButtons(destination),
    });
    const gone = live.overview && notice("idle", "The channel has no such destination today.");
    update(top, head, destination ? standing(destination, test) : gone);
  }
  async function fetchTest() {
    ({ test } = await get(`${pathOf({ channel, name })}/test`).catch(() => ({})));
    draw();
  }
  drawLive(signal, draw);
  onChange(signal, fetchTest);
  fetchTest();

  const tabs = ["", ...STATES].map((each) => {
    const href = to.destination(channel, name, { state: each });
    const isCurrent = each === (filters.state ?? "");
    return h("a", { href, "aria-current": isCurrent && "page" }, label(each || "all"));
  });
  const list = deliveryList({ channel, destination: name, state: filters.state }, signal);
  const nav = h("nav", { class: "tabs", "aria-label": "State" }, tabs);
  return { title: `${channel}/${name}`, body: [top, card("Deliveries", nav, list.element)] };
}

/**
 * @param {Destination} destination
 * @param {RecordedTest | null | undefined} test Undefined while it is not known.
 */
function standing(destination, test) {
  const { channel, name, settings, retrying } = destination;
  const head = retrying > 0 &&
    h("a", { href: to.destination(channel, name, { state: "retrying" }) }, "Show the delivery");
  return [
    troubleOfQueue(destination).map(({ tone, title, detail }) =>
      notice(tone, h("strong", {}, `${title}. `), detail && [detail, ". "], head),
    ),
    destination.blocked > 0 && blockedNotice(destination),
    destination.batch?.dueAt && batchNotice(destination.batch.gathered, destination.batch.dueAt),
    destinationSummary(destination),
    settings && h("section", { class: "card", "data-key": "settings" }, facts({
      Receiver: [settings.type, " ", h("code", {}, settings.address)],
      Transform: settings.transform && h("code", {}, settings.transform),
      "Goes after": settings.after.length > 0 && settings.after.join(", "),
      "Replies judged by": settings.onReply && h("code", {}, settings.onReply),
      "Granted events": settings.grant.events ? settings.grant.events.join(", ") || "None" : "All",
      Redacted: settings.grant.redact.join(", ") || "Nothing",
      "Latest test": test ? testResult(destination, test) : test === null && "None",
    })),
  ];
}

/**
 * @param {number} gathered
 * @param {string} dueAt
 */
function batchNotice(gathered, dueAt) {
  const isAhead = new Date(dueAt) > new Date();
  return notice("idle",
    gathered > 0 && [h("strong", {}, `${number(gathered)} gathered`), ". "],
    isAhead ? "The next batch is due at " : "A batch was due at ", time(dueAt), ".");
}

/** @param {Destination} destination */
function blockedNotice({ channel, name, blocked, waitsFor }) {
  const parents = waitsFor.map((parent, place) => [
    place > 0 && " and ",
    h("a", { href: to.destination(channel, parent) }, parent),
  ]);
  const list = h("a", { href: to.destination(channel, name, { state: "blocked" }) }, "Show them");
  return notice("busy", h("strong", {}, `${number(blocked)} blocked`), ", waiting for ", parents, ". ", list);
}

/**
 * @param {Destination} destination
 * @param {RecordedTest} test
 */
function testResult(destination, { ok, at, user, reply, error }) {
  const text = errorTitle({ code: ok ? passedLabel(destination) : (error ?? "failed"), reply });
  return [state(ok ? "delivered" : "failed", text), " ", h("small", {}, time(at), ` by ${user}`)];
}

/**
 * @param {Record<string, string>} filters
 * @param {AbortSignal} signal
 */
function deliveryList(filters, signal) {
  const columns = ["Delivery", "State", "Event ID", "Message", "Queued"];
  return listing({
    signal,
    async fetch(before) {
      const { deliveries, nextBefore } = await get("/deliveries", { ...filters, before });
      return { items: /** @type {Delivery[]} */ (deliveries), nextBefore };
    },
    draw: (deliveries) =>
      table([...columns, numberColumn("Attempts"), "Last result", ""], deliveries.map(row)),
    drawEmpty: () => empty(`There are no ${filters.state ?? "stored"} deliveries`),
    isUnderWay: isUnsent,
  });
}

/** @param {Delivery} delivery */
function row(delivery) {
  const { id, eventId, messageId, queuedAt, attempts, superseded } = delivery;
  const isUntried = ["blocked", "pending"].includes(delivery.state);
  const canReplay = may("deliveries:write") && !superseded && !isUntried;
  return h("tr", { "data-key": id, class: superseded && "past" },
    h("th", { scope: "row" }, h("a", { href: to.delivery(id), "data-row": true }, id)),
    h("td", {}, deliveryState(delivery)),
    h("td", {}, identifier(eventId)),
    h("td", {}, h("a", { href: to.message(messageId) }, messageId)),
    h("td", {}, time(queuedAt)),
    h("td", { class: "number" }, number(attempts)),
    h("td", { class: "rest", title: delivery.lastError?.hint }, lastResult(delivery)),
    h("td", { class: "tools" },
      canReplay && button("Replay…", () => replayDelivery(delivery), { key: "r", kind: "small" })),
  );
}
