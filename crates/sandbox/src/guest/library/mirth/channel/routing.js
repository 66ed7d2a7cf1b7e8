// What scripts use to choose where a message goes: `destinationSet`, and `router` to other channels.

import { Collection, asItems } from "../java/collections.js";
import { JavaNumber } from "../java/numbers.js";
import { unsupported } from "../unsupported.js";
import { encodeForChannel } from "./bytes.js";
import { call, context, send } from "./call.js";
import { entriesOf, save } from "./maps.js";
import { AwaitedResponse } from "./responses.js";
import { unpack } from "./sources.js";

export class DestinationSet {
  #ids;

  /** @param {Set<number>} ids The destinations that the message will go to. */
  constructor(ids) {
    this.#ids = ids;
  }

  /** @param {unknown} which An id, a name, or a list of those. */
  remove(which) {
    const ids = idsOf(which) ?? [];
    return this.#removeIf((id) => ids.includes(id));
  }

  /** @param {unknown} which */
  removeAllExcept(which) {
    const ids = idsOf(which);
    return ids ? this.#removeIf((id) => !ids.includes(id)) : false;
  }

  removeAll() {
    return this.#removeIf(() => true);
  }

  /** @param {(id: number) => boolean} isRemoved */
  #removeIf(isRemoved) {
    const removed = [...this.#ids].filter(isRemoved);
    for (const id of removed) this.#ids.delete(id);
    return removed.length > 0;
  }
}

/**
 * One unknown name gives nothing, and so removes nothing. In a list it is passed over.
 * @param {any} which
 */
function idsOf(which) {
  const isList = Array.isArray(which) || which instanceof Collection;
  const ids = (isList ? asItems(which) : [which]).flatMap((one) => idOf(one) ?? []);
  return isList || ids.length > 0 ? ids : undefined;
}

/** @param {any} one */
function idOf(one) {
  const isNumber = typeof one === "number" || one instanceof Number || one instanceof JavaNumber;
  if (isNumber) return Math.trunc(Number(one));
  return call.channel.destinations.find(({ name }) => name === String(one))?.id;
}

/**
 * Sends a message to another channel, together with its source map.
 * @param {string} to
 * @param {{ text: string, entries: [string, unknown][], destinations?: number[] }} message
 */
export function sendToChannel(to, { text, entries, destinations }) {
  const { body, format } = encodeForChannel(text);
  const mirthSource = JSON.stringify({ sourceMap: save(entries), destinations });
  send(body, { to, format, meta: { mirthSource } });
}

/**
 * @param {unknown} channel Its name or id in Mirth.
 * @param {unknown} message
 */
function route(channel, message) {
  const { routes = {} } = call.channel;
  if (!Object.hasOwn(routes, String(channel))) {
    throw unsupported(
      new Error("router was given a channel that is not among the `routes` in channel.js"),
    );
  }
  if (context.destination && !call.isRepeat) {
    throw unsupported(new Error("router cannot be used once a destination has replied"));
  }
  const { to, isAnswered } = routes[String(channel)];
  const { text, sourceMap, destinations } = unpack(message);
  sendToChannel(to, { text, entries: entriesOf(sourceMap), destinations });
  return isAnswered ? new AwaitedResponse() : null;
}

export const router = { routeMessage: route, routeMessageByChannelId: route };
