// The maps that outlive a message. The two global ones are state, and the configuration map is `vars`.

import { request } from "../../../prelude/context.js";
import { fromStored, toJava, toStored } from "../java/values.js";
import { unsupported } from "../unsupported.js";
import { call, errorOf, setting } from "./call.js";
import { entriesOf } from "./maps.js";

/**
 * `before` is the value's JSON when this call first had it. It shows a change that a script makes
 * inside a list or an object, which Mirth needs no `put` for.
 * @typedef {{ value: unknown, before: string | undefined }} Entry
 */

let isDeploying = false;

export class GlobalMap {
  #shared;
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Map<string, unknown>} What deploy scripts have put. It holds until something is stored. */
  #initial = new Map();

  /** @param {boolean} shared */
  constructor(shared) {
    this.#shared = shared;
  }

  /** @param {string} key */
  #entry(key) {
    let entry = this.#entries.get(key);
    if (!entry) {
      const stored = key ? request("get", { key, shared: this.#shared }) : undefined;
      const value = stored === undefined ? this.#initial.get(key) : fromStored(stored);
      entry = { value, before: jsonIfStorable(value) };
      this.#entries.set(key, entry);
    }
    return entry;
  }

  /** @param {unknown} key */
  get(key) {
    const name = String(key);
    return (isDeploying ? this.#initial.get(name) : undefined) ?? this.#entry(name).value ?? null;
  }

  /** @param {unknown} key */
  containsKey(key) {
    return this.get(key) !== null;
  }

  /**
   * @param {unknown} key
   * @param {unknown} value
   */
  put(key, value) {
    if (value === null) throw new TypeError("a global map cannot hold null");
    this.#set(String(key), toJava(value));
  }

  /** @param {unknown} map */
  putAll(map) {
    for (const [key, value] of entriesOf(map)) this.put(key, value);
  }

  /** @param {unknown} key */
  remove(key) {
    this.#set(String(key), undefined);
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  #set(key, value) {
    if (isDeploying) {
      this.#initial.set(key, value);
      this.#entries.delete(key);
    } else {
      this.#entries.set(key, { value, before: CHANGED });
    }
  }

  // Mirth keeps these apart from the other entries. Here no update is lost, even without a lock.

  /** @param {unknown} key */
  getSync(key) {
    return this.get(`sync/${key}`);
  }

  /** @param {unknown} key */
  containsKeySync(key) {
    return this.containsKey(`sync/${key}`);
  }

  /** @param {unknown} key */
  removeSync(key) {
    this.remove(`sync/${key}`);
  }

  /**
   * @param {unknown} key
   * @param {unknown} value
   */
  putSync(key, value) {
    this.put(`sync/${key}`, value);
  }

  lock() {}
  unlock() {}

  /**
   * Writes what has changed, and says whether anything had.
   * @param {GlobalMap} map
   */
  static store(map) {
    let hasWritten = false;
    for (const [key, entry] of map.#entries) {
      const json = jsonIfStorable(entry.value);
      if (json === entry.before) continue;
      entry.before = json;
      if (call.isRepeat) continue;
      const place = { key, shared: map.#shared };
      if (entry.value === undefined) request("delete", place);
      else request("set", { ...place, value: toStored(entry.value) });
      hasWritten = true;
    }
    return hasWritten;
  }
}

/** No JSON reads like this. */
const CHANGED = "";

/** @param {unknown} value */
function jsonIfStorable(value) {
  /** @type {string | undefined} */
  let json;
  // An earlier error must not be taken for this one, and forgotten with it.
  const earlier = errorOf(() => {});
  if (value !== undefined) errorOf(() => (json = JSON.stringify(toStored(value))));
  if (earlier) unsupported(earlier);
  return json;
}

export const globalMap = new GlobalMap(true);
export const globalChannelMap = new GlobalMap(false);

/** Says whether anything was written. */
export function storeGlobalMaps() {
  return [globalMap, globalChannelMap].map(GlobalMap.store).includes(true);
}

/**
 * Deploy scripts run before each message, so what they put need not be something that JSON can hold.
 * @param {() => void} runScripts
 */
export function deploy(runScripts) {
  isDeploying = true;
  runScripts();
  isDeploying = false;
}

export const configurationMap = {
  /** @param {unknown} key */
  get(key) {
    const [values, name] = [setting("configurationMap") ?? {}, String(key)];
    const value = Object.hasOwn(values, name) ? values[name] : null;
    // An environment variable that is not set gives "", so a value that is really empty is written [].
    return value === null || value === "" ? null : toJava(String(value));
  },

  /** @param {unknown} key */
  containsKey(key) {
    return this.get(key) !== null;
  },
};
