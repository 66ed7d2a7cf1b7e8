// What stands around every page: the bar at the top, and the warning when nothing is live.

import { may } from "./api.js";
import { fill, h, update } from "./dom.js";
import { showKeys } from "./keys.js";
import { to } from "./links.js";
import { drawLive, live, troubledChannels } from "./live.js";
import { openFinder } from "./parts/finder.js";
import { icon, iconButton } from "./parts/icons.js";
import { loading } from "./parts/states.js";
import { switchTheme } from "./theme.js";
import { clock } from "./words.js";

/** @import { Caller } from "./api-types.js" */

/**
 * Fills the document, and returns the place for the pages.
 * @param {Caller} caller
 * @param {() => Promise<void>} signOut
 * @param {AbortSignal} signal
 */
export function shell(caller, signOut, signal) {
  const main = h("main", { tabindex: -1 }, loading());
  const nav = h("nav", { "aria-label": "Pages" });
  const environment = h("span", { class: "environment", title: "Environment" });
  const pulse = h("span", { class: "pulse" });
  const stale = h("div", { class: "stale", role: "alert" });
  function draw() {
    update(environment, live.overview?.status.environment);
    update(nav, tabs());
    update(pulse, pulseText());
    update(stale, staleText());
  }
  addEventListener("hashchange", draw, { signal });
  drawLive(signal, draw);

  fill(document.body,
    h("button", { class: "skip", onclick: () => main.focus() }, "Skip to the page"),
    h("header", { class: "bar" },
      h("a", { class: "brand", href: to.overview() },
        h("img", { src: "console/icon.svg", alt: "" }), "Pathways"),
      environment,
      nav,
      h("button", { class: "find", onclick: openFinder },
        icon("search"), h("span", {}, "Find a patient, message or channel"), h("kbd", {}, "/")),
      pulse,
      iconButton("keyboard", "Keyboard shortcuts", showKeys),
      iconButton("theme", "Switch between light and dark", switchTheme),
      h("span", { class: "caller" }, caller.user, h("small", {}, caller.role)),
      h("button", { class: "quiet", onclick: signOut }, "Sign out"),
    ),
    stale,
    main,
    h("div", { id: "toasts", "aria-live": "polite" }),
  );
  return main;
}

function tabs() {
  const section = /^#\/(\w*)/.exec(location.hash)?.[1] ?? "";
  const troubled = troubledChannels();
  /**
   * @param {string} href
   * @param {string[]} sections
   * @param {import("./dom.js").Child[]} text
   */
  const tab = (href, sections, ...text) =>
    h("a", { href, "aria-current": sections.includes(section) && "page" }, text);
  return [
    tab(to.overview(), ["", "channels", "deliveries"], "Overview",
      troubled > 0 && h("span", { class: "tally", title: "Channels in trouble" }, troubled)),
    tab(to.messages(), ["messages"], "Messages"),
    may("content:read") && tab(to.patient(), ["patient"], "Patient"),
    may("content:read") && tab(to.state(), ["state"], "State"),
    may("audit:read") && tab(to.audit(), ["audit"], "Audit log"),
  ];
}

function pulseText() {
  const { overview, error } = live;
  if (error) return h("span", { class: "state bad" }, "Not live");
  const title = `Pathways ${overview?.version} on ${overview?.node}`;
  return overview && h("span", { class: "state good", title }, "Live");
}

function staleText() {
  const { overview, error } = live;
  const asOf = overview ? ` What you see is from ${clock(new Date(overview.at))}.` : "";
  return error && `${error.message}${asOf} The console keeps trying.`;
}
