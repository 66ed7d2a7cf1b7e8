// Moving a destination's backlog to another destination, after a dry run of that.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { channelNamed } from "../live.js";
import { ask } from "../parts/dialog.js";
import { choice, select, valuesOf } from "../parts/form.js";
import { notice, problem } from "../parts/states.js";
import { sentence } from "../parts/text.js";
import { count, number } from "../words.js";
import { follow, leftOutNotices } from "./operation.js";

/** @import { Destination } from "../live.js" */
/** @import { MoveReport } from "../api-types.js" */

const EVERY_MS = 300;

/** @param {Destination} destination */
export function successorsOf({ channel, name }) {
  const all = channelNamed(channel)?.settings?.destinations ?? [];
  return all.map((other) => other.name).filter((other) => other !== name);
}

/**
 * @param {Destination} destination
 * @param {string} path Its route.
 */
export function moveBacklog(destination, path) {
  const found = h("div", { class: "stack" });
  const choices = h("div", { class: "stack", onchange: preview },
    select("To", "to", successorsOf(destination).map((name) => [name, name])),
    destination.failed > 0 && choice({ type: "checkbox", name: "withFailed" }, "With its failed deliveries"),
  );
  const { form, confirm } = ask({
    title: `Move the backlog of ${destination.channel}/${destination.name}`,
    text: "It goes in order, through the new destination's transform and grant. Both are paused meanwhile.",
    fields: [choices, found],
    verb: "Move",
    needsReason: true,
    act: async (reason) => follow("Move", await post(`${path}/move`, { ...request(), reason })),
  });
  const request = () => ({ to: valuesOf(form).to, withFailed: valuesOf(form).withFailed === "on" });
  let latest = 0;

  async function preview() {
    const own = ++latest;
    const isWanted = () => own === latest && form.isConnected;
    confirm.disabled = true;
    fill(found, notice("idle", "Counting…"));
    try {
      const report = await dryRun(await post(`${path}/move`, { ...request(), dryRun: true }), isWanted);
      if (!isWanted()) return;
      fill(found, described(report));
      confirm.disabled = false;
    } catch (error) {
      if (isWanted()) fill(found, problem(error));
    }
  }

  preview();
}

/**
 * Follows a dry run to its end, or stops it once nobody waits for it.
 * @param {MoveReport & { operation: string, state: string, error?: string | null }} run
 * @param {() => boolean} isWanted
 * @returns {Promise<MoveReport>}
 */
async function dryRun(run, isWanted) {
  const path = `/operations/${run.operation}`;
  while (run.state === "running") {
    if (!isWanted()) return post(`${path}/stop`);
    await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
    run = await get(path);
  }
  if (run.error) throw new Error(run.error);
  return run;
}

/** @param {MoveReport} report */
function described({ to, moved, alreadyThere, leftOut, notes }) {
  return [
    notice("busy", h("strong", {}, count(moved, "delivery", "deliveries")), ` would move to ${to}.`,
      alreadyThere > 0 && ` It was already given ${number(alreadyThere)} more, which are only taken out.`),
    leftOutNotices(leftOut),
    notes.map((note) => notice("warn", sentence(note))),
  ];
}
