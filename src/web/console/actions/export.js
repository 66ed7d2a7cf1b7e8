// Downloading the messages of a search, after a look at what the download would hold.

import { postAndWait } from "../api.js";
import { fill, h } from "../dom.js";
import { ask } from "../parts/dialog.js";
import { choice, input, valuesOf } from "../parts/form.js";
import { loading, notice, problem } from "../parts/states.js";
import { count, size } from "../words.js";

/** @import { ExportReport } from "../api-types.js" */

/** @param {import("./bulk.js").Scope} selection */
export function exportMessages(selection) {
  const tally = h("div");
  let latest = 0;
  const { form, confirm } = ask({
    title: "Export messages",
    text: "Every message of this search, oldest first, as files in a tar archive. It is not encrypted.",
    fields: [
      choice({ type: "checkbox", name: "deidentify", checked: true, onchange: preview }, "De-identify",
        "Replaces identifiers, shifts dates, and leaves out all that is not known to be safe."),
      input("Keep these paths as they are (optional)", { name: "keep", placeholder: "MSH-4, OBX-3" }),
      tally,
    ],
    verb: "Download",
    act: async (reason) => save(await postAndWait("/messages/export", { ...request(), reason })),
  });
  function request() {
    const { deidentify, keep } = valuesOf(form);
    const paths = deidentify ? keep.split(/[\s,]+/).filter(Boolean) : [];
    return { ...selection, deidentify: Boolean(deidentify), keep: paths };
  }
  async function preview() {
    const own = ++latest;
    confirm.disabled = true;
    fill(tally, loading());
    const dryRun = postAndWait("/messages/export", { ...request(), keep: [], dryRun: true });
    const report = await dryRun.catch((error) => void (own === latest && fill(tally, problem(error))));
    if (!report || own !== latest) return;
    fill(tally, summary(report));
    confirm.disabled = report.exported === 0;
  }
  preview();
}

/** @param {ExportReport} report */
function summary({ exported, bytes, notExported, notSearched }) {
  /** @param {string} heading */
  const warning = (heading) => (/** @type {{ messages: number, channel: string, reason: string }} */ it) =>
    notice("warn", `${heading}: ${count(it.messages, "message")} of ${it.channel}: ${it.reason}.`);
  return [
    h("p", {}, h("strong", {}, count(exported, "message")), `, ${size(bytes)}.`),
    notExported.map(warning("Not exported")),
    notSearched.map(warning("Not searched")),
  ];
}

/** @param {Blob} archive */
function save(archive) {
  const href = URL.createObjectURL(archive);
  h("a", { href, download: "export.tar" }).click();
  URL.revokeObjectURL(href);
}
