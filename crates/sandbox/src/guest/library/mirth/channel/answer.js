// The answer that Mirth's source gives to its sender.

import { encode, fromBase64 } from "./bytes.js";
import { call, context } from "./call.js";
import { AwaitedResponse, Response, Status } from "./responses.js";
import { scope } from "./scope.js";
import { Message } from "./stage.js";
import { fill } from "./templates.js";

/** @typedef {import("./stage.js").Stage} Stage */
/** @typedef {import("./stage.js").Processed} Processed */

const ACKNOWLEDGEMENT = {
  segmentDelimiter: "\\r",
  successfulACKCode: "AA",
  successfulACKMessage: "",
  errorACKCode: "AE",
  errorACKMessage: "An Error Occurred Processing Message.",
  rejectedACKCode: "AR",
  rejectedACKMessage: "Message Rejected.",
  msh15ACKAccept: false,
  dateFormat: "yyyyMMddHHmmss.SSS",
};

/** @param {Processed} processed */
export function answer(processed) {
  const { answer: overHttp, charset } = call.channel.source;
  const response = chosenResponse(processed);
  const text = String(response?.getMessage() ?? "");
  const { body, format: own } = overHttp?.isBase64 ? fromBase64(text) : encode(text, charset);
  // Pathways mends a reply that it knows for HL7: its line ends, its character set and an empty MSA-2.
  const needsNoMending =
    own === "hl7v2" && body.length === text.length && /\rMSA\|\w*\|\w/.test(text);
  const format = needsNoMending || !text.includes("MSH") ? own : "binary";
  if (!overHttp) return void (text && context.respond(body, { format }));

  const { merged } = processed;
  const message = new Message(processed);
  const headers = Object.entries(overHttp.headers).map(([name, value]) => [
    name,
    fill(value, merged, message),
  ]);
  const chosen = fill(overHttp.status ?? "", merged, message);
  const usual = response?.getStatus() === Status.ERROR ? 500 : 200;
  const status = /^\d+$/.test(chosen) ? Number(chosen) : usual;
  context.respond(body, { format, status, headers: Object.fromEntries(headers.map(withCharset)) });
}

/** @param {string[]} header */
function withCharset([name, value]) {
  const { answer: overHttp, charset = "UTF-8" } = call.channel.source;
  const lacksIt = name === "Content-Type" && !overHttp?.isBase64 && !/charset=/i.test(value);
  return [name, lacksIt ? `${value}; charset=${charset}` : value];
}

/**
 * @param {Processed} processed
 * @returns {Response | null}
 */
function chosenResponse(processed) {
  const [source, ...destinations] = processed.stages;
  const { response: choice } = call.channel.source;
  switch (choice) {
    case undefined:
      return null;
    case "Auto-generate (Before processing)":
      return acknowledge(Status.RECEIVED, source);
    case "Auto-generate (After source transformer)":
      return acknowledge(source.status, source);
    case "Auto-generate (Destinations completed)":
      return acknowledge(
        overallStatus(destinations),
        call.channel.source.acknowledgement ? processed.merged : source,
      );
    default: {
      const value = processed.merged.responseMap.get(choice);
      // The engine answers instead, until the source's `respond` names that destination.
      if (value instanceof AwaitedResponse) return null;
      return value === null || value instanceof Response ? value : new Response(Status.SENT, value);
    }
  }
}

/** @param {Stage[]} destinations */
function overallStatus(destinations) {
  const byWeight = [Status.ERROR, Status.QUEUED, Status.SENT, Status.FILTERED];
  const found = byWeight.find((status) => destinations.some((stage) => stage.status === status));
  return found ?? (call.channel.destinations.length > 0 ? Status.ERROR : Status.SENT);
}

/**
 * Only HL7 has an automatic acknowledgement.
 * @param {import("./responses.js").Status} status
 * @param {Stage} stage
 */
function acknowledge(status, stage) {
  const { inbound, acknowledgement } = call.channel.source;
  if (inbound.type !== "HL7V2") return new Response(status, "");
  /** @type {Record<string, any>} */
  const settings = { ...ACKNOWLEDGEMENT, ...acknowledgement };
  const kind = { ERROR: "error", FILTERED: "rejected" }[String(status)] ?? "successful";
  const message = stage.raw.trim().replace(/\r\n|\n/g, "\r");
  if (settings.msh15ACKAccept && !isAskedFor(message, kind === "successful")) return null;

  const [code, text] = ["Code", "Message"].map((part) =>
    fill(settings[`${kind}ACK${part}`], stage),
  );
  const { ACKGenerator } = Object.getPrototypeOf(scope);
  const ack = ACKGenerator.generateAckResponse(
    message,
    message[0] === "<",
    code,
    text,
    settings.dateFormat,
    "",
  );
  const delimiter = settings.segmentDelimiter.replaceAll("\\r", "\r").replaceAll("\\n", "\n");
  return new Response(status, String(ack).replaceAll("\r", delimiter));
}

/**
 * @param {string} message
 * @param {boolean} isSuccess
 */
function isAskedFor(message, isSuccess) {
  const field = message.split("\r", 1)[0].split(message[3])[14] ?? "";
  const wish = field.split(message[4])[0].toUpperCase();
  return wish !== "NE" && wish !== (isSuccess ? "ER" : "SU");
}
