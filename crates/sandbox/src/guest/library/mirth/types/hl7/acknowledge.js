// Mirth's acknowledgement of an HL7 v2 message.

import { unsupported } from "../../unsupported.js";
import { toJava } from "../../java/values.js";

const SECONDS = "yyyyMMddHHmmss";

/**
 * A field's components. Mirth fails on a field of nothing but separators.
 * @param {string | undefined} field
 * @param {string} separator
 */
function componentsOf(field = "", separator) {
  const components = field.split(separator);
  if (field && !components.some(Boolean))
    throw new Error("Mirth cannot acknowledge a message with this header");
  return components;
}

/**
 * From HL7 2.4 on, MSH-9 of an acknowledgement names the event.
 * @param {string} version
 */
function namesEvent(version) {
  const [major, minor] = version.replace(/\.+$/, "").split(".");
  const isNumber = (/** @type {string} */ text) => /^[+-]?\d+$/.test(text);
  if (minor === undefined) return false;
  return !isNumber(major) || (Number(major) === 2 && (!isNumber(minor) || Number(minor) > 3));
}

/**
 * @param {string} message
 * @param {string[]} texts the code, the text and the error
 * @param {string} time
 */
function acknowledge(message, [code, text, error], time) {
  if (message.length < 9) throw new Error("the message is too short to be acknowledged");
  const [field, component] = [message[3], message[4]];
  const given = message.slice(5, 8).split(field)[0];
  const characters = component + given + "~\\&".slice(given.length);
  const end = message.indexOf("\r");
  const fields = (end < 0 ? message : message.slice(0, end)).split(field);
  const first = (/** @type {number} */ number) => componentsOf(fields[number - 1], component)[0];

  const version = first(12) || "2.4";
  const event = fields[8]?.split(component)[1] ?? "";
  const type = namesEvent(version) ? ["ACK", event, "ACK"].join(component) : "ACK";
  const mode = fields[10]?.split(component)[1];
  const processing = (first(11) || "P") + (mode ? component + mode : "");
  const segments = [
    [
      "MSH",
      characters,
      first(5) || "MIRTH",
      first(6),
      first(3),
      first(4),
      time,
      "",
      type,
      time,
      processing,
      version,
    ],
    ["MSA", code, first(10) || "1", ...(text ? [text] : [])],
    ...(error ? [["ERR", error]] : []),
  ];
  return segments.map((segment) => `${segment.join(field)}\r`).join("");
}

/** @param {any[]} given the message, code and text; or the message, isXML, code, text, date format and error */
function generateAckResponse(...given) {
  const all = given.length === 3 ? [given[0], false, given[1], given[2], SECONDS, ""] : given;
  const [message, isXml, code, text, format, error] = all;
  if (isXml === true || String(isXml) === "XML")
    throw unsupported(new Error("Pathways cannot acknowledge HL7 in XML"));
  const time = String(Reflect.get(globalThis, "DateUtil").getCurrentDate(format));
  const texts = [
    String(code),
    ...[text, error].map((value) => (value === null ? "" : String(value))),
  ];
  return toJava(acknowledge(String(message), texts, time));
}

/** Older scripts make one with `new`. */
export class ACKGenerator {
  static generateAckResponse = generateAckResponse;

  /** @param {unknown[]} given */
  generateAckResponse(...given) {
    return generateAckResponse(...given);
  }
}
