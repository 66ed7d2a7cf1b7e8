// One channel: its traffic, its flow, its settings, and the way to its messages.

import { replayChanged } from "../actions/changed.js";
import { channelButtons } from "../actions/controls.js";
import { showProfile } from "../actions/profile.js";
import { may } from "../api.js";
import { h, update } from "../dom.js";
import { to } from "../links.js";
import { channelNamed, drawLive, live } from "../live.js";
import { flowTable } from "../parts/flow.js";
import { button, card, figure, heading } from "../parts/frame.js";
import { lookupsCard } from "../parts/lookups.js";
import { revisionsCard } from "../parts/revisions.js";
import { empty, loading } from "../parts/states.js";
import { channelSummary } from "../parts/summary.js";
import { facts, state } from "../parts/text.js";
import { label, number } from "../words.js";
import { MESSAGE_STATES } from "./messages.js";

/** @import { Channel } from "../live.js" */

/** @param {import("../router.js").Visit} visit */
export function channelPage({ names: [name], signal }) {
  const body = h("div", { class: "stack" });
  drawLive(signal, () => {
    const channel = channelNamed(name);
    update(body, channel ? sections(channel) : missing(name));
  });
  const revisions = revisionsCard(name, signal, (revision) => replayChanged({ channel: name, revision }));
  return { title: name, body: [body, revisions] };
}

/** @param {string} name */
function missing(name) {
  const stored = h("a", { href: to.messages({ channel: name }) }, "Look for its stored messages");
  return live.overview ? empty(`There is no channel “${name}”`, stored) : loading();
}

/** @param {Channel} channel */
function sections(channel) {
  const { name, source, settings, messages } = channel;
  const counts = MESSAGE_STATES.map((status) =>
    figure(label(status), number(messages[status] ?? 0), {
      href: to.messages({ channel: name, status }),
      tone: !messages[status] && "none",
    }),
  );
  return [
    heading({
      trail: [["Overview", to.overview()]],
      title: name,
      beside: state(source, `Source ${source}`),
      actions: channelButtons(channel),
    }),
    channelSummary([channel], name),
    card("Flow", null, flowTable([channel])),
    lookupsCard(channel),
    card("Stored messages", h("a", { href: to.messages({ channel: name }) }, "Search them"),
      h("div", { class: "figures counts" }, counts)),
    settings && card("Settings", h("small", {}, `channels/${name}.yaml`), facts({
      Format: settings.format,
      Source: [settings.source.type, " ", h("code", {}, settings.source.address)],
      Transform: settings.transform ? h("code", {}, settings.transform) : "None",
      "Searchable by": settings.index.join(", ") || "Nothing",
      ...(settings.format === "hl7v2" && {
        Validation: [settings.validate ? "On " : "Off ", may("content:read") &&
          button("Write a profile…", () => showProfile(name), { kind: "small" })],
      }),
      Catalog: settings.catalog ? "Kept" : "None",
    })),
  ];
}
