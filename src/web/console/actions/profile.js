// A profile for `validate`, made from a channel's stored messages.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { modal } from "../parts/dialog.js";
import { form } from "../parts/form.js";
import { loading, problem } from "../parts/states.js";

/** @param {string} channel */
export async function showProfile(channel) {
  const [title, body] = [`Profile of ${channel}`, h("div", {}, loading())];
  const dialog = modal(title, form({}, () => dialog.close(),
    h("h2", {}, title),
    h("p", {}, "What its newest messages hold. Save it in the project, and name that file in the channel's validate."),
    body,
    h("footer", {}, h("button", {}, "Close")),
  ));
  dialog.classList.add("wide");
  try {
    const { profile } = await post(`/channels/${encodeURIComponent(channel)}/profile`);
    fill(body, h("textarea", { rows: 20, wrap: "off", readonly: true, "aria-label": "Profile" }, profile));
  } catch (error) {
    fill(body, problem(error));
  }
}
