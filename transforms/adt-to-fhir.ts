// An ADT message to a FHIR R4 transaction: its patient and visit, and all that belongs to them.
// `pathways try adt-to-fhir FILE` shows the bundle, and which fields went into it.

import { toFhir } from "pathways:fhir";

export default function (message: Hl7Message, { vars }: Context) {
  // Results, orders, appointments and documents can be converted too.
  if (message.get("MSH-9.1") !== "ADT") return null;

  return toFhir(message, {
    timeZone: vars.timeZone,
    systemBase: vars.systemBase,
    systems: vars.systems,
    // A field that a message leaves empty keeps the value that it had in the last 30 days.
    remember: "30d",
    mappings: {
      "PID-19": null, // The server gets no social security number from this field.
    },
  });
}
