// The maps that belong to one message, and how they are handed from one call to another.

import { ENTRIES, HashMap } from "../java/collections.js";
import { fromStored, toStored } from "../java/values.js";
import { call } from "./call.js";
import { MessageHeaders, MessageParameters } from "./http.js";
import { Response, Status } from "./responses.js";

/** It falls back on the source map, which took over some of its keys in Mirth 3.0. */
export class ChannelMap extends HashMap {
  #sourceMap;

  /** @param {HashMap} sourceMap */
  constructor(sourceMap) {
    super();
    this.#sourceMap = sourceMap;
  }

  /** @param {unknown} key */
  get(key) {
    return super.get(key) ?? (this.containsKey(key) ? null : this.#sourceMap.get(key));
  }
}

/** A destination's response is under `d` and its id, and is found by the destination's name too. */
export class ResponseMap extends HashMap {
  /** @param {unknown} key */
  get(key) {
    return super.get(key) ?? super.get(responseKey(key));
  }

  /** @param {unknown} key */
  containsKey(key) {
    return super.containsKey(key) || super.containsKey(responseKey(key));
  }
}

/** @param {unknown} key */
function responseKey(key) {
  const name = String(key);
  const named = call.channel.destinations.find((destination) => destination.name === name);
  return named ? `d${named.id}` : key;
}

/**
 * The first of the maps that has the very key. Only scripts find a response by its destination's name.
 * @template {{ containsKey(key: unknown): boolean }} Holder
 * @param {string} key
 * @param {Holder[]} maps
 */
export function holderOf(key, maps) {
  const { containsKey } = HashMap.prototype;
  return maps.find((map) =>
    map instanceof ResponseMap ? containsKey.call(map, key) : map.containsKey(key),
  );
}

/** It has the message's `mirth_source`, `mirth_type` and `mirth_version`, once one is asked for. */
export class ConnectorMap extends HashMap {
  /** @type {(() => Record<string, unknown>) | undefined} */
  #metadata;

  /** @param {() => Record<string, unknown>} metadata */
  expect(metadata) {
    this.#metadata = metadata;
  }

  /** @param {unknown} key */
  #prepare(key) {
    if (!this.#metadata || !String(key).startsWith("mirth_")) return;
    const metadata = this.#metadata();
    this.#metadata = undefined;
    for (const [name, value] of Object.entries(metadata)) {
      if (!super.containsKey(name)) this.put(name, value);
    }
  }

  /** @param {unknown} key */
  get(key) {
    this.#prepare(key);
    return super.get(key);
  }

  /** @param {unknown} key */
  containsKey(key) {
    this.#prepare(key);
    return super.containsKey(key);
  }
}

/**
 * The entries of a Java map or a plain object.
 * @param {any} map
 * @returns {[string, any][]}
 */
export function entriesOf(map) {
  if (!(map instanceof HashMap)) return Object.entries(map);
  return map[ENTRIES]().map((entry) => [String(entry.getKey()), entry.getValue()]);
}

/** @typedef {[key: string, value: any, kind?: "response" | "headers" | "parameters"][]} SavedMap */

/**
 * @param {[string, any][]} entries
 * @returns {SavedMap}
 */
export function save(entries) {
  return entries.map(([key, value]) => {
    if (value instanceof MessageHeaders) return [key, value.pairs(), "headers"];
    if (value instanceof MessageParameters) return [key, value.pairs(), "parameters"];
    if (!(value instanceof Response)) return [key, toStored(value)];
    const parts = [
      value.getStatus(),
      value.getMessage(),
      value.getStatusMessage(),
      value.getError(),
    ];
    return [key, parts.map(String), "response"];
  });
}

/** @type {Record<string, (saved: any) => unknown>} */
const RESTORERS = {
  response: ([status, ...texts]) => new Response(Status[status] ?? null, ...texts),
  headers: (pairs) => new MessageHeaders(pairs),
  parameters: (pairs) => new MessageParameters(pairs),
};

/**
 * @param {SavedMap} saved
 * @param {HashMap} map
 */
export function restore(saved, map) {
  for (const [key, value, kind] of saved)
    map.put(key, kind ? RESTORERS[kind](value) : fromStored(value));
}
