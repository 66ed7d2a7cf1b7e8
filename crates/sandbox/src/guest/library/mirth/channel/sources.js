// Turns what Pathways received into the messages that Mirth's source would have made of it.

import { host } from "../../../prelude/host.js";
import { ArrayList, HashMap, asItems } from "../java/collections.js";
import { Integer } from "../java/numbers.js";
import { split } from "./batches.js";
import { asBase64 } from "./bytes.js";
import { call, context } from "./call.js";
import { rowAsXml } from "./database.js";
import { describeRequest, requestBody } from "./http.js";
import { entriesOf, restore } from "./maps.js";
import { RawMessage } from "./responses.js";
import { runScript } from "./scope.js";

/** @typedef {{ text: string, sourceMap: HashMap, destinations?: number[] }} Received */

/**
 * What Pathways gives a script has its line ends mended.
 * @returns {string}
 */
function receivedText() {
  return host("call.text");
}

/**
 * @param {any} input
 * @returns {Received[]}
 */
export function messagesIn(input) {
  const { source } = call.channel;
  if (context.meta.mirthExport)
    return [fromExport(receivedText(), JSON.parse(context.meta.mirthExport))];
  const routed = context.meta.mirthSource;
  if (routed) return split(fromChannel(receivedText(), JSON.parse(routed)));
  if (source.reader) return fromScript(runScript(source.reader, {})).flatMap(split);
  if (source.connector === "database") return split(unpack(rowAsXml(input)));
  let text = input instanceof Uint8Array ? asBase64(input) : receivedText();
  if (source.connector === "http") text = requestBody(text);
  return split({ text, sourceMap: sourceMap() });
}

/**
 * @param {string} text
 * @param {{ sourceMap: import("./maps.js").SavedMap, destinations?: number[] }} routed
 * @returns {Received}
 */
function fromChannel(text, { sourceMap: saved, destinations }) {
  const sourceMap = new HashMap();
  restore(saved, sourceMap);
  return { text: text.replace(/^\ufeff/, ""), sourceMap, destinations };
}

/**
 * A test's message, which Mirth's source has already made.
 * @param {string} text
 * @param {{ values?: object, headers?: [string, string][], parameters?: [string, string][] }} exported
 * @returns {Received}
 */
function fromExport(text, { values = {}, headers, parameters }) {
  const sourceMap = new HashMap();
  restore(Object.entries(values), sourceMap);
  if (headers) restore([["headers", headers, "headers"]], sourceMap);
  if (parameters) restore([["parameters", parameters, "parameters"]], sourceMap);
  return { text, sourceMap };
}

/**
 * Only a Java list holds several messages. A JavaScript array is one.
 * @param {any} result
 * @returns {Received[]}
 */
function fromScript(result) {
  if (result === null || result === undefined) return [];
  const items = result instanceof ArrayList ? asItems(result) : [result];
  return items.map(unpack).filter(({ text }) => text);
}

/**
 * @param {unknown} message Text, or a `RawMessage`.
 * @returns {Received}
 */
export function unpack(message) {
  const sourceMap = new HashMap();
  if (!(message instanceof RawMessage)) return { text: String(message), sourceMap };
  for (const [key, value] of entriesOf(message.getSourceMap())) sourceMap.put(key, value);
  const ids = message.getDestinationMetaDataIds();
  const destinations = ids ? asItems(ids).map(Number) : undefined;
  return { text: String(message.getRawData()), sourceMap, destinations };
}

function sourceMap() {
  const { connector, sourceMap: constants = {} } = call.channel.source;
  const { peer, fileName } = context.source;
  const map = new HashMap();
  for (const [key, value] of Object.entries(constants)) {
    map.put(key, typeof value === "number" ? new Integer(value) : value);
  }
  if (peer) {
    const colon = peer.lastIndexOf(":");
    map.put("remoteAddress", peer.slice(0, colon).replace(/[[\]]/g, ""));
    map.put("remotePort", new Integer(Number(peer.slice(colon + 1))));
  }
  if (fileName && connector === "file") map.put("originalFilename", fileName);
  if (connector === "http") describeRequest(map);
  return map;
}
