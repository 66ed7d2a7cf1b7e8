// Follows an operation to its end, in a note that stays while the operator goes on.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { to } from "../links.js";
import { announceChange } from "../live.js";
import { button } from "../parts/frame.js";
import { notice, problem } from "../parts/states.js";
import { identifier, sentence, state } from "../parts/text.js";
import { toast } from "../parts/toast.js";
import { count, label, number } from "../words.js";

/** @import { AnyOperation } from "../api-types.js" */

const EVERY_MS = 600;
const MAX_FAILURES = 5;
const SUCCESS_SHOWN_MS = 30_000;

/**
 * @param {string} title
 * @param {AnyOperation} started
 */
export async function follow(title, started) {
  let operation = started;
  const notes = "notes" in started ? started.notes : undefined;
  const note = toast(describe(title, operation));
  while (operation.state === "running") {
    await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
    if (!note.isShown()) return;
    // The operation outlasts a restart of the engine, and the top of the page tells of that.
    const now = await get(`/operations/${started.operation}`).catch(() => operation);
    operation = { ...now, notes: now.notes ?? notes };
    note.show(describe(title, operation));
  }
  announceChange();
  if (operation.kind === "delivery-replay" && operation.state === "succeeded") {
    note.dismissAfter(SUCCESS_SHOWN_MS);
  }
}

/**
 * @param {string} title
 * @param {AnyOperation} operation
 */
function describe(title, operation) {
  const isStopped = operation.kind !== "delivery-replay" && operation.stopped;
  const name = isStopped && operation.state !== "running" ? "stopped" : operation.state;
  return [
    state(name, `${title}: ${label(name)}`),
    operation.kind === "delivery-replay" ? ofDelivery(operation) : ofRun(operation),
    "notes" in operation && operation.notes?.map((note) => h("p", {}, sentence(note))),
  ];
}

/** @param {import("../api-types.js").Operation} operation */
function ofDelivery({ state: name, deliveryId, eventId }) {
  const outcome = { running: "is on its way", succeeded: "was delivered", failed: "failed" }[name];
  const link = h("a", { href: to.delivery(deliveryId) }, `Delivery ${deliveryId}`);
  return h("p", {}, link, ` ${outcome}, with the same event ID: `, identifier(eventId));
}

/** @param {Exclude<AnyOperation, { kind: "delivery-replay" }>} run */
function ofRun(run) {
  const [queued, others] = countsOf(run);
  const rest = Object.entries(others).filter(([, amount]) => amount > 0);
  const done = rest.reduce((sum, [, amount]) => sum + amount, queued);
  const stop = () =>
    post(`/operations/${run.operation}/stop`).catch((error) => toast(problem(error)));
  return [
    h("p", {},
      `${number(queued)} of ${number(run.total)} ${run.kind === "bulk-clear" ? "cleared" : "queued"}`,
      rest.map(([what, amount]) => `, ${number(amount)} ${what}`),
    ),
    run.kind === "sync" && run.failures.slice(0, MAX_FAILURES).map(({ id, reason }) =>
      h("p", {}, h("a", { href: to.message(id) }, `Message ${id}`), ": ", sentence(reason))),
    run.kind === "move" && leftOutNotices(run.leftOut),
    "refusals" in run && run.refusals.slice(0, MAX_FAILURES).map((text) => h("p", {}, text)),
    run.error && h("p", { class: "bad" }, sentence(run.error)),
    run.state === "running" && h("div", { class: "actions" },
      h("progress", { max: run.total, value: done, "aria-label": "Progress" }),
      button("Stop", stop, { kind: "small" }),
    ),
  ];
}

/**
 * How many it has queued, and how many have ended in each other way.
 * @param {Exclude<AnyOperation, { kind: "delivery-replay" }>} run
 * @returns {[number, Record<string, number>]}
 */
function countsOf(run) {
  if (run.kind === "sync") return [run.synced, { failed: run.failed, skipped: run.skipped }];
  if (run.kind === "move") return [run.moved, { "already there": run.alreadyThere }];
  const { refused, skipped } = run;
  if ("done" in run) return [run.done, { refused, skipped }];
  return [run.replayed, { "failed again": run.failedAgain, refused, skipped }];
}

/** @param {import("../api-types.js").LeftOut[]} leftOut */
export function leftOutNotices(leftOut) {
  return leftOut.map(({ count: amount, reason, messages: [first] }) =>
    notice("warn",
      h("strong", {}, `${count(amount, "message")} left out. `),
      h("a", { href: to.message(first) }, `Message ${first}`), ": ", sentence(reason),
    ));
}
