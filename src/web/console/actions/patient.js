// Erasing a patient, after a dry run, and saying what is beyond reach.

import { postAndWait } from "../api.js";
import { fill, h } from "../dom.js";
import { ask } from "../parts/dialog.js";
import { choice, valuesOf } from "../parts/form.js";
import { card } from "../parts/frame.js";
import { loading, notice, problem } from "../parts/states.js";
import { facts, identifier, sentence, time } from "../parts/text.js";
import { count } from "../words.js";

/** @import { Erasure, OutsideCopy } from "../api-types.js" */

/**
 * @param {Record<string, unknown>} query
 * @param {(erasure: Erasure) => void} onErased
 */
export function erasePatient(query, onErased) {
  const tally = h("div");
  let [total, latest] = [0, 0];
  const { form, confirm } = ask({
    title: "Erase this patient",
    text: "Their messages' content, outputs, replies, recorded answers and state are removed for good.",
    fields: [
      choice({ type: "checkbox", name: "undelivered", onchange: preview },
        "Also messages that have not been delivered", "They are never sent."),
      choice({ type: "checkbox", name: "related", onchange: preview },
        "Also what may be about somebody else"),
      tally,
    ],
    verb: "Erase",
    needsReason: true,
    isDestructive: true,
    act: async (reason) => onErased(await postAndWait("/patients/erase", { ...request(), total, reason })),
  });
  function request() {
    const { undelivered, related } = valuesOf(form);
    return { ...query, undelivered: Boolean(undelivered), related: Boolean(related) };
  }
  async function preview() {
    const own = ++latest;
    confirm.disabled = true;
    fill(tally, loading());
    const dryRun = postAndWait("/patients/erase", { ...request(), dryRun: true });
    /** @type {Erasure | undefined} */
    const plan = await dryRun.catch((error) => void (own === latest && fill(tally, problem(error))));
    if (!plan || own !== latest) return;
    total = plan.messages.length;
    fill(tally, h("p", {}, `Erases ${amount(plan)}.`), plan.obstacle && notice("warn", sentence(plan.obstacle)));
    confirm.disabled = Boolean(plan.obstacle);
  }
  preview();
}

/** @param {Erasure} erasure */
function amount({ messages, state }) {
  return `${count(messages.length, "message")} and ${count(state.length, "state entry", "state entries")}`;
}

/** @param {Erasure} erasure */
export function erased(erasure) {
  const { verified, erasurePending, left, backups, receivers, auditEntries, notes } = erasure;
  return [
    verified
      ? notice("good", `Erased ${amount(erasure)}. A check found nothing left of them.`)
      : notice("bad", sentence("The check found that some content is left; run `pathways doctor`.")),
    left.length > 0 && notice("warn", `Left, since they were replayed meanwhile: ${left.join(", ")}.`),
    erasurePending && notice("warn", "Another program is reading the database, so the old bytes go later."),
    card("Beyond reach", null,
      facts({
        "Backups that hold it": backups.length > 0 ? backups.map(copy) : "None that Pathways wrote",
        "Exports that may hold it": erasure.exports.length > 0 && erasure.exports.map(copy),
        "Receivers that were sent it": receivers.length > 0 && receivers.join(", "),
        "Audit entries whose reason has it": auditEntries.length > 0 && auditEntries.join(", "),
        "Elsewhere": notes.map((note) => h("div", {}, sentence(note))),
      })),
  ];
}

/** @param {OutsideCopy} copy */
function copy({ file, user, at }) {
  return h("div", {}, identifier(file), ` by ${user}, `, time(at));
}
