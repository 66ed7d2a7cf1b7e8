// One box that leads anywhere: to a channel, a destination, a message, or a search by a value.

import { may } from "../api.js";
import { fill, h } from "../dom.js";
import { go, to } from "../links.js";
import { indexNames, live } from "../live.js";
import { ANY_TEXT, searchFor } from "../pages/messages.js";
import { modal } from "./dialog.js";

/** @typedef {{ kind: string, text: string, open: () => void }} Lead */

const MAX_PLACES = 8;

export function openFinder() {
  /** @type {Lead[]} */
  let leads = [];
  let chosen = 0;
  const list = h("ul", { id: "leads", role: "listbox", "aria-label": "Results" });
  const box = h("input", {
    role: "combobox",
    "aria-label": "Find",
    "aria-controls": "leads",
    "aria-expanded": "true",
    placeholder: "A value, a message or event ID, or a channel",
    autocomplete: "off",
    spellcheck: "false",
    oninput: find,
    onkeydown: onKey,
  });
  const dialog = modal("Find", box, list);
  dialog.className = "finder";
  find();

  function find() {
    leads = leadsFor(box.value.trim());
    choose(0);
  }
  /** @param {number} place */
  function choose(place) {
    chosen = (place + leads.length) % leads.length;
    fill(list, leads.map(option));
    box.setAttribute("aria-activedescendant", `lead-${chosen}`);
    list.children[chosen]?.scrollIntoView({ block: "nearest" });
  }
  /**
   * @param {Lead} lead
   * @param {number} place
   */
  function option(lead, place) {
    const selected = { id: `lead-${place}`, "aria-selected": String(place === chosen) };
    return h("li", { role: "option", onclick: () => follow(lead), ...selected },
      h("span", {}, lead.text),
      h("small", {}, lead.kind),
    );
  }
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key === "ArrowDown") choose(chosen + 1);
    else if (event.key === "ArrowUp") choose(chosen - 1);
    else if (event.key === "Enter" && leads[chosen]) follow(leads[chosen]);
    else return;
    event.preventDefault();
  }
  /** @param {Lead} lead */
  function follow(lead) {
    dialog.close();
    lead.open();
  }
}

/**
 * @param {string} text
 * @returns {Lead[]}
 */
function leadsFor(text) {
  const places = live.channels
    .flatMap(({ name, destinations }) => [
      link("Channel", name, to.channel(name)),
      ...destinations.map((it) =>
        link("Destination", `${name}/${it.name}`, to.destination(name, it.name)),
      ),
    ])
    .filter((place) => place.text.toLowerCase().includes(text.toLowerCase()))
    .slice(0, MAX_PLACES);
  if (!text) return places;

  // An event id begins with the id of its message.
  const ofEvent = /^evt_(\d+)_/.exec(text)?.[1];
  if (ofEvent) return [link("Event", `Message ${ofEvent}`, to.message(ofEvent))];
  const id = /^#?(\d{1,15})$/.exec(text)?.[1];
  const records = id && [
    link("By ID", `Message ${id}`, to.message(id)),
    link("By ID", `Delivery ${id}`, to.delivery(id)),
  ];
  if (records && text.startsWith("#")) return records;
  const searches = indexNames().map((name) => ({
    kind: "Search messages",
    text: `${name} = ${text}`,
    open: () => searchFor(name, text),
  }));
  const scan = { kind: "Search all text", text, open: () => searchFor(ANY_TEXT, text) };
  return [...places, ...searches, ...(records || []), ...(may("content:read") ? [scan] : [])];
}

/**
 * @param {string} kind
 * @param {string} text
 * @param {string} address
 */
function link(kind, text, address) {
  return { kind, text, open: () => go(address) };
}
