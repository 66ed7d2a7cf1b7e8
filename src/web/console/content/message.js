// A message's content: what was received, each output beside it with the receiver's reply, and the
// record of its scripts.

import { h } from "../dom.js";
import { empty, notice } from "../parts/states.js";
import { facts } from "../parts/text.js";
import { label } from "../words.js";
import { loadStandards } from "./hl7-standard.js";
import { recordView } from "./record.js";
import { raw, value } from "./value.js";
import { comparedView, contentView, switcher } from "./views.js";

/** @import { Child } from "../dom.js" */
/** @import { MessageContent, ShownMessage, OutputContent } from "../api-types.js" */
/** @import { Text } from "./views.js" */

/**
 * Opens on the output that is in trouble, if there is one.
 * @param {ShownMessage} message
 * @returns {Promise<Child>}
 */
export async function messageContent({ content, deliveries }) {
  if (!content) return empty("The content is no longer stored", "The timeline says when it went.");
  const { received = null, receivedEncoding: encoding, outputs, record = null } = content;
  await loadStandards([received, ...outputs.map((output) => output.body)]);
  const input = received === null ? null : { title: "Received", text: received, encoding };
  /** @type {[string, () => Child][]} */
  const views = outputs.map((output) => {
    const { destination, deliveryId } = output;
    const isOneOfSeveral = outputs.some((it) => it !== output && it.destination === destination);
    const name = `To ${destination}${isOneOfSeveral ? ` (${deliveryId})` : ""}`;
    return [name, () => outputView(output, input)];
  });
  if (record?.length !== 0) views.push(["Record", () => recordView(record)]);
  const troubled = deliveries.filter(({ state }) => ["failed", "retrying"].includes(state));
  const first = outputs.findIndex((output) => troubled.some(({ id }) => id === output.deliveryId));
  return switcher("sheets", [["Received", () => inputView(content, input)], ...views], first + 1);
}

/**
 * @param {MessageContent} content
 * @param {Text | null} input
 */
function inputView({ error, source }, input) {
  return [
    error && quoted("Error", error),
    labels(source, (name) => label(name.replaceAll(/[A-Z]/g, (it) => ` ${it.toLowerCase()}`))),
    input ? contentView(input) : notice("bad", "What was received is damaged, and cannot be read."),
  ];
}

/**
 * @param {OutputContent} output
 * @param {Text | null} input
 */
function outputView(output, input) {
  const { destination, body = null, bodyEncoding: encoding, meta, reply, replyStatus, error } = output;
  const headers = Object.entries(output.replyHeaders).map(([name, each]) => `${name}: ${each}`);
  const text = body !== null && { title: `To ${destination}, before redaction`, text: body, encoding };
  return [
    error && quoted("Error", error),
    reply && quoted("The receiver's latest reply", reply),
    replyStatus != null && quoted("The reply's status and headers", [replyStatus, ...headers].join("\n")),
    labels(meta, (name) => `meta.${name}`),
    text && (input ? comparedView(input, text) : contentView(text)),
    !text && empty("There is no output", "Its transform has failed or has yet to run, or what is stored is damaged."),
  ];
}

/**
 * @param {string} title
 * @param {string} text
 */
function quoted(title, text) {
  return h("div", { class: "quoted" }, h("h3", {}, title), raw(text));
}

/**
 * @param {Record<string, unknown>} values
 * @param {(name: string) => string} named
 */
function labels(values, named) {
  const entries = Object.entries(values).map(([name, each]) => [
    named(name),
    value(typeof each === "string" ? each : JSON.stringify(each)),
  ]);
  return entries.length > 0 && facts(Object.fromEntries(entries));
}
