// Shows the page that the address names.

import { fill, h } from "./dom.js";
import { to } from "./links.js";
import { drawLive, live, troubledChannels } from "./live.js";
import { auditPage } from "./pages/audit.js";
import { channelPage } from "./pages/channel.js";
import { deliveryPage } from "./pages/delivery.js";
import { destinationPage } from "./pages/destination.js";
import { messagePage } from "./pages/message.js";
import { messagesPage } from "./pages/messages.js";
import { overviewPage } from "./pages/overview.js";
import { patientPage } from "./pages/patient.js";
import { statePage } from "./pages/state.js";
import { empty } from "./parts/states.js";

/**
 * @typedef {object} Visit
 * @property {string[]} names The variable parts of the address.
 * @property {Record<string, string>} filters
 * @property {AbortSignal} signal Fires when the operator leaves the page.
 */

/** @typedef {{ title: string, body: import("./dom.js").Child }} Page */

/** @type {[RegExp, (visit: Visit) => Page][]} */
const PAGES = [
  [/^\/?$/, overviewPage],
  [/^\/channels\/([^/]+)$/, channelPage],
  [/^\/channels\/([^/]+)\/([^/]+)$/, destinationPage],
  [/^\/messages$/, messagesPage],
  [/^\/messages\/(\d+)$/, messagePage],
  [/^\/deliveries\/(\d+)$/, deliveryPage],
  [/^\/patient$/, patientPage],
  [/^\/state$/, statePage],
  [/^\/audit$/, auditPage],
];

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 */
export function showPages(main, signal) {
  let visit = new AbortController();
  function show() {
    visit.abort();
    visit = new AbortController();
    const leaving = AbortSignal.any([signal, visit.signal]);
    const { title, body } = pageAt(location.hash.slice(1), leaving);
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    drawLive(leaving, () => (document.title = `${alarm()}${title} · Pathways`));
    fill(main, body);
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  addEventListener("hashchange", show, { signal });
  show();
}

/** For a tab that is in the background. */
function alarm() {
  if (live.error) return "(not live) ";
  return troubledChannels() > 0 ? `(${troubledChannels()}) ` : "";
}

/**
 * @param {string} address
 * @param {AbortSignal} signal
 * @returns {Page}
 */
function pageAt(address, signal) {
  const [path, query] = address.split("?");
  const filters = Object.fromEntries(new URLSearchParams(query));
  for (const [pattern, page] of PAGES) {
    const names = decoded(pattern.exec(path)?.slice(1));
    if (names) return page({ names, filters, signal });
  }
  const back = h("a", { href: to.overview() }, "Go to the overview");
  return { title: "Not found", body: empty("There is no such page", back) };
}

/** @param {string[] | undefined} names */
function decoded(names) {
  try {
    return names?.map(decodeURIComponent);
  } catch {
    return undefined;
  }
}
