// The address of each page. None ever holds a value from a message: browsers keep their history.

import { query } from "./api.js";

/** @typedef {Record<string, unknown>} Filters */

export const to = {
  overview: () => "#/",
  /** @param {string} name */
  channel: (name) => `#/channels/${encodeURIComponent(name)}`,
  /**
   * @param {string} channel
   * @param {string} name
   * @param {Filters} [filters]
   */
  destination: (channel, name, filters = {}) =>
    `${to.channel(channel)}/${encodeURIComponent(name)}${query(filters)}`,
  /** @param {Filters} [filters] */
  messages: (filters = {}) => `#/messages${query(filters)}`,
  /** @param {number | string} id */
  message: (id) => `#/messages/${id}`,
  /** @param {number | string} id */
  delivery: (id) => `#/deliveries/${id}`,
  patient: () => "#/patient",
  state: () => "#/state",
  /** @param {Filters} [filters] */
  audit: (filters = {}) => `#/audit${query(filters)}`,
};

/** @param {string} address */
export function go(address) {
  location.hash = address;
}

/**
 * Notes in the address what the page already shows.
 * @param {string} address
 */
export function stayAt(address) {
  history.replaceState(null, "", address);
}
