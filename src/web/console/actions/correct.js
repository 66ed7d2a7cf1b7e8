// Correcting a message: editing its text, reviewing what changes, and sending the copy.

import { post } from "../api.js";
import { value } from "../content/value.js";
import { fill, h } from "../dom.js";
import { to } from "../links.js";
import { ask, modal } from "../parts/dialog.js";
import { form } from "../parts/form.js";
import { table } from "../parts/frame.js";
import { loading, notice, problem } from "../parts/states.js";
import { sentence } from "../parts/text.js";
import { onlyFailedField } from "./replay.js";

/** @import { CorrectionReport, ShownMessage } from "../api-types.js" */

/** @param {ShownMessage} message */
export async function correctMessage({ id }) {
  const title = `Correct message ${id}`;
  const dialog = modal(title, loading());
  dialog.classList.add("wide");
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  try {
    fill(dialog, editor(title, await post(`/messages/${id}/content`), cancel, () => dialog.close()));
    dialog.querySelector("textarea")?.focus();
  } catch (error) {
    fill(dialog, form({}, () => {}, h("h2", {}, title), problem(error), h("footer", {}, cancel)));
  }
}

/**
 * @param {string} title
 * @param {ShownMessage} message With its content.
 * @param {HTMLElement} cancel
 * @param {() => void} close
 */
function editor(title, { id, revision, deliveries, content }, cancel, close) {
  if (content?.received == null || content.receivedEncoding !== "text") {
    throw new Error(`This message is not text. Correct it with \`pathways messages edit ${id} --file FILE\`.`);
  }
  const text = h("textarea", { rows: 14, wrap: "off", spellcheck: "false", autocomplete: "off" });
  text.value = content.received;
  const states = deliveries.filter((it) => !it.superseded).map((it) => it.state);
  const hasPartlyFailed = states.includes("failed") && states.some((it) => it !== "failed");
  const refusal = h("div");
  async function preview() {
    const onlyFailed = new FormData(body).has("onlyFailed");
    const request = { content: text.value, ifRevision: revision, onlyFailed };
    fill(refusal);
    try {
      review(await post(`/messages/${id}/edit`, { ...request, dryRun: true }), request, close);
    } catch (error) {
      fill(refusal, problem(error));
    }
  }
  const body = form({}, preview,
    h("h2", {}, title),
    h("p", {}, "The original stays as it is. Your copy becomes a new message."),
    h("label", { class: "field" }, h("span", {}, "Message"), text),
    hasPartlyFailed && onlyFailedField(true),
    refusal,
    h("footer", {}, cancel, h("button", { class: "primary" }, "Review the changes")),
  );
  return body;
}

/**
 * Lies over the editor, so that cancelling it loses no edit.
 * @param {CorrectionReport} report
 * @param {Record<string, unknown>} request
 * @param {() => void} closeEditor
 */
function review({ correctionOf: id, changes, destinations, notes }, request, closeEditor) {
  const rows = changes.map(({ path, before, after }) =>
    h("tr", {}, [path, before, after].map((text) => h("td", {}, value(text)))),
  );
  ask({
    title: `Send the correction of message ${id}`,
    text: `It goes through the channel's transforms, for ${destinations.join(", ")}.`,
    fields: [table(["Field", "Was", "Becomes"], rows), notes.map((it) => notice("warn", sentence(it)))],
    verb: "Send",
    needsReason: true,
    async act(reason) {
      const copy = await post(`/messages/${id}/edit`, { ...request, reason });
      closeEditor();
      location.hash = to.message(copy.id);
    },
  });
}
