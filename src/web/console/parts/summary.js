// The figures and charts at the top of the overview, a channel and a destination.

import { h } from "../dom.js";
import { to } from "../links.js";
import { attempts, perMinute, received, total } from "../traffic.js";
import { age, count, number, rate } from "../words.js";
import { chart } from "./chart.js";
import { figure } from "./frame.js";
import { troubleOfQueue, waiting } from "./trouble.js";

/** @import { Channel, Destination } from "../live.js" */

/**
 * @param {Channel[]} channels
 * @param {string} [only] The channel's name, if the summary is of one.
 */
export function channelSummary(channels, only) {
  const destinations = channels.flatMap((channel) => channel.destinations);
  const traffic = received(channels);
  const failed = total(channels.map(({ messages }) => messages.failed ?? 0));
  return summary(
    [
      figure("Received", rate(perMinute(traffic)), { note: "per minute" }),
      queueFigures(destinations),
      failures(failed, "messages", to.messages({ channel: only, status: "failed" })),
    ],
    chart("Messages per minute", [{ name: "received", tone: "busy", values: traffic }]),
    attemptChart(destinations),
  );
}

/** @param {Destination} destination */
export function destinationSummary(destination) {
  const { channel, name, failed } = destination;
  const delivered = perMinute(attempts([destination], "delivered"));
  return summary(
    [
      figure("Delivered", rate(delivered), { note: "per minute" }),
      queueFigures([destination]),
      failures(failed, "deliveries", to.destination(channel, name, { state: "failed" })),
    ],
    attemptChart([destination]),
  );
}

/**
 * @param {import("../dom.js").Child} figures
 * @param {HTMLElement[]} charts
 */
function summary(figures, ...charts) {
  return h("section", { class: "card summary", "aria-label": "Summary", "data-key": "summary" },
    h("div", { class: "figures" }, figures),
    charts,
  );
}

/** @param {Destination[]} destinations */
function queueFigures(destinations) {
  const backlogs = destinations.filter((it) => waiting(it) > 0);
  const ageOf = (/** @type {Destination} */ it) => it.oldestPendingSeconds ?? 0;
  const oldest = backlogs.toSorted((one, other) => ageOf(other) - ageOf(one)).at(0);
  const isOfSeveral = destinations.length > 1;
  return [
    figure("Queued", number(total(backlogs.map(waiting))), {
      note: isOfSeveral && oldest ? `in ${count(backlogs.length, "queue")}` : "deliveries",
    }),
    figure("Oldest", oldest?.oldestPendingSeconds == null ? "–" : age(ageOf(oldest)), {
      note: isOfSeveral && oldest ? `${oldest.channel}/${oldest.name}` : "in the queue",
      tone: oldest && troubleOfQueue(oldest).length > 0 && "warn",
      href: isOfSeveral && oldest ? to.destination(oldest.channel, oldest.name) : undefined,
    }),
  ];
}

/**
 * @param {number} failed
 * @param {string} note
 * @param {string} href
 */
function failures(failed, note, href) {
  return figure("Failed", number(failed), { note, tone: failed > 0 && "bad", href });
}

/** @param {Destination[]} destinations */
function attemptChart(destinations) {
  return chart("Attempts per minute", [
    { name: "delivered", tone: "good", values: attempts(destinations, "delivered") },
    { name: "undelivered", tone: "bad", values: attempts(destinations, "undelivered") },
  ]);
}
