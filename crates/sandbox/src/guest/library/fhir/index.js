// `pathways:fhir`: turns an HL7 v2 message into a FHIR R4 transaction.
//
// The mappings follow HL7's v2-to-FHIR implementation guide; see tables/README.md. `segments/` has
// a table of rules for each segment, `types/` converts the data types, and `tables/` the codes.

import { Conversion } from "./conversion.js";
import { typeOf } from "./messages.js";
import { Options } from "./options.js";
import { logReport, reportOf } from "./report.js";
import { mapSegments } from "./segments/index.js";
import { Encoding } from "./v2/encoding.js";
import { segmentsOf } from "./v2/segment.js";

export { types } from "./types/index.js";

/** @type {typeof import("pathways:fhir").toFhir} */
export function toFhir(message, given = {}) {
  if (!(message instanceof Hl7Message)) {
    throw new TypeError("toFhir takes an Hl7Message, so the channel's format must be hl7v2");
  }
  const options = new Options(given);
  const { segments, unnamed } = segmentsOf(message, new Encoding(message));
  const conversion = new Conversion(segments, typeOf(segments), options);
  if (unnamed > 0) {
    conversion.notes.push(`lines without a segment's name went nowhere: ${unnamed}`);
  }

  /** @type {any} */
  const bundle = conversion.open({ resourceType: "Bundle", type: "transaction" });
  mapSegments(conversion);
  const entries = conversion.transaction.finish(conversion.notes);
  bundle.entry = entries.length > 0 ? entries : undefined;

  if (options.log) logReport(segments, conversion);
  /** @type {import("pathways:fhir").FhirReport | undefined} */
  let report;
  // It is not enumerable, so it is no part of the JSON.
  return Object.defineProperty(bundle, "report", {
    get: () => (report ??= reportOf(segments, conversion)),
  });
}
