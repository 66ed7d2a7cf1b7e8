// What was received and sent about one patient. The identifier is never in the page's address.

import { erasePatient, erased } from "../actions/patient.js";
import { may, postAndWait } from "../api.js";
import { fill, h } from "../dom.js";
import { to } from "../links.js";
import { choice, form, input, valuesOf } from "../parts/form.js";
import { button, card, heading, table } from "../parts/frame.js";
import { empty, loading, notice, problem } from "../parts/states.js";
import { sentence, state, time } from "../parts/text.js";
import { count, label } from "../words.js";

/** @import { PatientMessage, PatientReport, PatientState } from "../api-types.js" */

export function patientPage() {
  const title = "Patient";
  if (!may("content:read")) {
    return { title, body: empty("Your role cannot see who a message is about", "Operators and admins can.") };
  }
  const results = h("div", {},
    empty("Every stored message is read", "The audit log records that you looked."));
  let latest = 0;
  async function search() {
    const own = ++latest;
    const { value, authorities, exact } = valuesOf(bar);
    const names = authorities.split(",").map((name) => name.trim()).filter(Boolean);
    const query = { value, authorities: names, exact: Boolean(exact) };
    const erase = () => erasePatient(query, (erasure) => fill(results, erased(erasure)));
    fill(results, loading());
    const shown = await postAndWait("/patients/report", query).then((it) => report(it, erase), problem);
    if (own === latest) fill(results, shown);
  }
  const bar = form({ class: "filters", role: "search" }, search,
    input("Identifier", { name: "value", required: true, class: "wide", "aria-keyshortcuts": "f" }),
    input("Authorities (optional)", { name: "authorities" }),
    choice({ type: "checkbox", name: "exact" }, "Follow no merges"),
    h("button", { class: "primary" }, "Show report"),
  );
  return { title, body: [heading({ title }), h("section", { class: "card" }, bar), results] };
}

/**
 * @param {PatientReport} report
 * @param {() => void} erase
 */
function report({ messages, related, state: entries, authorities, linked, otherIdentifiers, notSearched }, erase) {
  const mayErase = may("patients:erase") && messages.length + related.length + entries.length > 0;
  return [
    authorities.length > 0 &&
      notice("warn", `It may be two patients'. Name an authority from: ${authorities.join(", ")}.`),
    notSearched.map(({ messages: amount, channel, reason }) =>
      notice("warn", sentence(`Not searched: ${count(amount, "message")} of ${channel}: ${reason}.`))),
    linked.length > 0 && h("p", {}, `Also searched for: ${linked.join(", ")}.`),
    otherIdentifiers.length > 0 &&
      h("p", {}, `Other identifiers, which were not searched for: ${otherIdentifiers.join(", ")}.`),
    card("Messages", mayErase && button("Erase this patient…", erase),
      messages.length > 0 ? messageTable(messages) : empty("No stored message is about this patient")),
    related.length > 0 && card("May be about somebody else", null, messageTable(related)),
    entries.length > 0 && card("State", null, table(["Whose", "Key", "Written", "About"], entries.map(stateRow))),
  ];
}

/** @param {PatientMessage[]} messages */
function messageTable(messages) {
  return table(["Message", "Received", "Channel", "Type", "Sent to", "Found by"], messages.map(messageRow));
}

/** @param {PatientMessage} message */
function messageRow({ id, channel, receivedAt, deliveries, otherPatients, ...message }) {
  const sent = deliveries.map((it) =>
    h("div", {}, `${it.destination} `, state(it.state), " ", it.deliveredAt && time(it.deliveredAt)));
  return h("tr", { "data-key": id },
    h("th", { scope: "row" }, h("a", { href: to.message(id), "data-row": true }, id)),
    h("td", {}, time(receivedAt)),
    h("td", {}, channel),
    h("td", {}, message.type),
    h("td", {}, sent.length > 0 ? sent : state(message.state)),
    h("td", { class: "rest" },
      message.identifier ?? label(message.match),
      otherPatients > 0 && h("span", { class: "tag" }, count(otherPatients, "other patient"))),
  );
}

/** @param {PatientState} entry */
function stateRow({ channel, key, writtenAt, isOwn }) {
  return h("tr", {},
    h("td", {}, channel ?? "Shared"),
    h("th", { scope: "row" }, key),
    h("td", {}, time(writtenAt)),
    h("td", {}, isOwn ? "This patient" : "Perhaps others too"),
  );
}
