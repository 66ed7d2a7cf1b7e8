// Channels as a table of source → transform → destinations, each with its queue and its trouble.

import { h } from "../dom.js";
import { to } from "../links.js";
import { perMinute, received } from "../traffic.js";
import { age, number, rate, shortNumber } from "../words.js";
import { sparkline } from "./chart.js";
import { numberColumn } from "./frame.js";
import { state } from "./text.js";
import { troubleList, troubleOf, waiting } from "./trouble.js";

/** @import { Channel, Destination } from "../live.js" */

const COLUMNS = 10;

/** @param {Channel[]} channels */
export function flowTable(channels) {
  const head = h("tr", {},
    h("th", { class: "channel" }, "Channel"),
    h("th", { class: "source" }, "Source"),
    h("th", { class: "transform" }, "Transform"),
    h("th", { class: "destination" }, "Destinations"),
    h("th", { class: "condition" }, "State"),
    ["Queued", "Oldest", "Failed"].map(numberColumn),
    h("th", { class: "spark" }, "Received, last hour"),
    numberColumn("Per min"),
  );
  return h("div", { class: "scroll" },
    h("table", { class: "flow" }, h("thead", {}, head), channels.map(channelRows)),
  );
}

/** @param {Channel} channel */
function channelRows(channel) {
  const { name, settings, destinations } = channel;
  const [first, ...others] = destinations;
  const rowspan = others.length + 1;
  const traffic = received([channel]);
  const troubles = troubleList(troubleOf(channel));
  const untransformed = channel.messages.received ?? 0;
  return h("tbody", { "data-key": name },
    h("tr", {},
      h("th", { rowspan, scope: "rowgroup", title: name },
        h("a", { href: to.channel(name), "data-row": true }, name)),
      h("td", { rowspan }, sourceNode(channel)),
      h("td", { rowspan, class: "step" },
        node(settings?.transform?.split("/").at(-1) ?? (settings ? "as received" : "unknown"),
          untransformed > 1 && `${shortNumber(untransformed)} waiting`,
          { class: settings?.transform ? "node" : "node plain", title: settings?.transform })),
      first ? queueCells(first, "step") : h("td", { colspan: 5 }),
      h("td", { rowspan, class: "spark" }, sparkline(traffic)),
      amount(perMinute(traffic), rate, "", rowspan),
    ),
    others.map((it) => h("tr", { "data-key": it.name }, queueCells(it, "step branch"))),
    troubles && h("tr", { class: "trouble", "data-key": "/" },
      h("td", { colspan: COLUMNS }, troubles)),
  );
}

/** @param {Channel} channel */
function sourceNode({ source, settings }) {
  /** @type {Partial<Record<typeof source, string>>} */
  const tones = { down: "bad", paused: "warn", up: "" };
  const tone = tones[source] ?? "plain";
  const address = settings?.source.address;
  const note = source === "up" ? address : source;
  return node(settings?.source.type ?? "", note, { class: `node ${tone}`, title: address });
}

/**
 * @param {Destination} destination
 * @param {string} kind
 */
function queueCells(destination, kind) {
  const { channel, name, settings, failed, oldestPendingSeconds: oldest = null } = destination;
  const condition = conditionOf(destination);
  const tone = ["active", "gathering", "dry-run"].includes(condition) ? "" : "warn";
  const href = to.destination(channel, name);
  const failures = to.destination(channel, name, { state: "failed" });
  return [
    h("td", { class: kind },
      node(name, settings?.type, { class: "node", href, title: settings?.address })),
    h("td", {}, queueState(destination)),
    amount(waiting(destination), shortNumber, tone),
    h("td", { class: `number ${oldest === null ? "none" : tone}` },
      oldest === null ? "–" : age(oldest)),
    amount(failed, (value) => h("a", { href: failures }, number(value)), "bad"),
  ];
}

/** @param {Destination} destination */
export function queueState(destination) {
  const condition = conditionOf(destination);
  return state(condition, undefined, condition === "disabled" ? "bad" : undefined);
}

/** @param {Destination} destination */
function conditionOf({ state, retrying, settings, batch }) {
  if (state !== "active") return state;
  if (retrying > 0) return "retrying";
  if (batch?.gathered) return "gathering";
  return settings?.dryRun ? "dry-run" : state;
}

/**
 * @param {string} name
 * @param {import("../dom.js").Child} note
 * @param {import("../dom.js").Attributes} attributes
 */
function node(name, note, attributes) {
  const tag = attributes.href ? "a" : "span";
  return h("div", {}, h(tag, attributes, name && h("b", {}, name), note && h("small", {}, note)));
}

/**
 * @param {number} value
 * @param {(value: number) => import("../dom.js").Child} written
 * @param {string} tone
 * @param {number} [rowspan]
 */
function amount(value, written, tone, rowspan) {
  if (value === 0) return h("td", { class: "number none", rowspan }, "–");
  return h("td", { class: `number ${tone}`, rowspan }, written(value));
}
