// Showing, setting and deleting one entry of state.

import { post } from "../api.js";
import { h } from "../dom.js";
import { live } from "../live.js";
import { ask, modal } from "../parts/dialog.js";
import { input, select, valuesOf } from "../parts/form.js";
import { problem } from "../parts/states.js";
import { identifier } from "../parts/text.js";
import { toast } from "../parts/toast.js";

/** @import { StateEntry } from "../api-types.js" */

/** No channel can have this name. */
const SHARED = "*";

/** The options of a field that says whose state is meant. */
export function owners() {
  return [[SHARED, "Shared state"], ...live.channels.map(({ name }) => [name, name])];
}

/** @param {string | null | undefined} chosen The value of such a field. */
export function whose(chosen) {
  return chosen === SHARED ? { shared: true } : { channel: chosen };
}

/** @param {StateEntry} entry */
function nameOf({ channel, key }) {
  return { ...whose(channel ?? SHARED), key };
}

/**
 * The list may be old, and leaves out large values, so the entry is fetched again.
 * @param {StateEntry} listed
 * @param {(entry: StateEntry) => unknown} use
 */
function withCurrent(listed, use) {
  post("/state/get", nameOf(listed)).then(use, (error) => toast(problem(error)));
}

/** @param {StateEntry} listed */
export function showEntry(listed) {
  withCurrent(listed, ({ key, json }) =>
    modal("Value",
      h("form", { method: "dialog" },
        h("h2", {}, key),
        h("p", {}, identifier(json ?? "")),
        h("footer", {}, h("button", {}, "Close")),
      ),
    ),
  );
}

export function addEntry() {
  ask({
    title: "Set an entry of state",
    text: "Scripts read the new value from the next message on.",
    fields: [
      select("Whose", "owner", owners()),
      input("Key", { name: "key", required: true }),
      valueFields("", "For ever"),
    ],
    verb: "Set",
    act(reason, form) {
      const { owner, key, json, keep } = valuesOf(form);
      return post("/state/set", { ...whose(owner), key, json, keep, reason });
    },
  });
}

/** @param {StateEntry} listed */
export function changeEntry(listed) {
  withCurrent(listed, (entry) =>
    ask({
      title: "Change an entry of state",
      text: ["Scripts read the new value of ", identifier(entry.key), " from the next message on."],
      fields: valueFields(entry.json ?? "", "As it is"),
      verb: "Set",
      act(reason, form) {
        const { json, keep } = valuesOf(form);
        return post("/state/set", { ...nameOf(entry), json, keep, reason });
      },
    }),
  );
}

/** @param {StateEntry} entry */
export function deleteEntry(entry) {
  ask({
    title: "Delete an entry of state",
    text: ["Scripts find nothing under ", identifier(entry.key), ", and a counter starts again at 1."],
    verb: "Delete",
    isDestructive: true,
    act: (reason) => post("/state/delete", { ...nameOf(entry), reason }),
  });
}

/**
 * @param {string} json
 * @param {string} unlessGiven
 */
function valueFields(json, unlessGiven) {
  return [
    input("Value, as JSON", { name: "json", value: json, required: true }),
    input("Keep for, such as 30d (optional)", { name: "keep", placeholder: unlessGiven }),
  ];
}
