// What is wrong with a channel or a destination, in words, and which trouble comes first.

import { h } from "../dom.js";
import { to } from "../links.js";
import { total } from "../traffic.js";
import { age, count } from "../words.js";
import { explained, sentence, time } from "./text.js";

/** @import { Child } from "../dom.js" */
/** @import { Channel, Destination } from "../live.js" */
/** @typedef {{ tone: "warn" | "bad", title: string, detail?: Child, href?: string }} Trouble */

/** A queue that has been retrying for longer is stuck, and no longer just slow. */
const STUCK_SECONDS = 60;

/** @type {Partial<Record<string, string>>} */
const REMEDIES = {
  paused: "It sends nothing until it is resumed",
  held: "Mend the receiver or skip the first delivery, then resume it",
  disabled: "The receiver asked for no more. It sends nothing until it is resumed",
  revoked: "It sends nothing until an admin approves it",
  removed: "Put it back in the channel's file, or skip its backlog",
};

/** @param {Destination} destination */
export function waiting({ blocked, pending, retrying }) {
  return blocked + pending + retrying;
}

/**
 * @param {Destination} destination
 * @returns {Trouble[]}
 */
export function troubleOfQueue(destination) {
  const { channel, name, state, retrying, lastError, oldestPendingSeconds } = destination;
  if (state === "active" && retrying === 0) return [];
  const seconds = oldestPendingSeconds ?? 0;
  const isStuck = seconds >= STUCK_SECONDS;
  const why = lastError && explained(lastError);
  const href = to.destination(channel, name);
  if (state === "active") {
    const title = isStuck ? `${name} has been stuck for ${age(seconds)}` : `${name} is retrying`;
    return [{ tone: isStuck ? "bad" : "warn", title, detail: why, href }];
  }
  const detail = [why && [why, ". "], REMEDIES[state]];
  return [{ tone: state === "paused" ? "warn" : "bad", title: `${name} is ${state}`, detail, href }];
}

/**
 * @param {Channel} channel
 * @returns {Trouble[]}
 */
export function troubleOfLookups({ name: channel, lookups }) {
  return lookups.flatMap(({ outage }) => {
    if (!outage) return [];
    const where = outage.node && ` on node ${outage.node}`;
    const detail = [
      sentence(outage.cause),
      ". Since ", time(outage.since), where, ". They go on in order once it answers",
    ];
    return [{ tone: "bad", title: "Messages wait for a look-up", detail, href: to.channel(channel) }];
  });
}

/**
 * @param {Channel} channel
 * @returns {Trouble[]}
 */
export function troubleOf(channel) {
  const { name, source, sourceError, configError, messages, lastFailure, destinations } = channel;
  const detail = sourceError && sentence(sourceError);
  /** @type {(Trouble | false)[]} */
  const all = [
    source === "down" && { tone: "bad", title: "The source is down", detail },
    source !== "down" && !!detail && { tone: "warn", title: "The source has a problem", detail },
    source === "paused" && {
      tone: "warn",
      title: "The source is paused",
      detail: "It takes no messages until it is resumed",
    },
    ["disabled", "removed"].includes(source) && channel.status !== "ok" && {
      tone: "warn",
      title: `The channel is ${source}`,
      detail: "Some of its messages are not finished",
    },
    configError !== null && {
      tone: "bad",
      title: "Its files cannot be loaded",
      detail: h("samp", {}, configError),
    },
    ...troubleOfLookups(channel),
    ...destinations.flatMap(troubleOfQueue),
    messages.failed !== undefined && {
      tone: "bad",
      title: `${count(messages.failed, "message")} failed`,
      detail: [lastFailure && [newest(lastFailure), ". "], "To be replayed or cleared"],
      href: to.messages({ channel: name, status: "failed" }),
    },
  ];
  return all.filter((trouble) => trouble !== false);
}

/** @param {import("../api-types.js").LastFailure} failure */
function newest({ messageId, destination, error }) {
  const where = destination ? ` to ${destination}` : "";
  return [`The newest is message ${messageId}${where}: `, explained(error)];
}

/**
 * Sources that are down, then look-ups, then the queues that have waited longest, then failures, then by name.
 * @param {Channel} one
 * @param {Channel} other
 */
export function worstFirst(one, other) {
  const [ours, theirs] = [one, other].map(urgency);
  const difference = ours.map((value, place) => theirs[place] - value).find((it) => it !== 0);
  return difference ?? one.name.localeCompare(other.name, "en", { numeric: true });
}

/** @param {Channel} channel */
function urgency({ status, source, destinations, lookups, messages }) {
  const stopped = destinations.filter((it) => it.retrying > 0 || it.state !== "active");
  const unintended = stopped.filter(({ state }) => state !== "paused");
  return [
    Number(status === "down"),
    Number(lookups.some(({ outage }) => outage)),
    Math.max(-1, ...unintended.map((it) => it.oldestPendingSeconds ?? 0)),
    messages.failed ?? 0,
    total(stopped.map(waiting)),
    Number(source === "up"),
  ];
}

/** @param {Trouble[]} troubles */
export function troubleList(troubles) {
  const lines = troubles.map(({ tone, title, detail, href }) =>
    h("li", {},
      h(href ? "a" : "span", { class: `state ${tone}`, href }, title),
      h("span", {}, detail),
    ),
  );
  return lines.length > 0 && h("ul", { class: "troubles" }, lines);
}
