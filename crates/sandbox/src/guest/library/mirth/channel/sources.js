// Turns what Pathways received into the messages that Mirth's source would have made of it.

import { ArrayList, HashMap, asItems } from "../java/collections.js";
import { Integer } from "../java/numbers.js";
import { toJava } from "../java/values.js";
import { asBase64 } from "./bytes.js";
import { call, context } from "./call.js";
import { rowAsXml } from "./database.js";
import { describeRequest, requestBody } from "./http.js";
import { entriesOf, restore } from "./maps.js";
import { RawMessage } from "./responses.js";
import { runScript } from "./scope.js";

/** @typedef {{ text: string, sourceMap: HashMap, destinations?: number[] }} Received */

/**
 * @param {any} input
 * @returns {Received[]}
 */
export function messagesIn(input) {
  const { source } = call.channel;
  if (context.meta.mirthExport) return [fromExport(String(input), JSON.parse(context.meta.mirthExport))];
  const routed = context.meta.mirthSource;
  if (routed) return split(fromChannel(String(input), JSON.parse(routed)));
  if (source.reader) return fromScript(runScript(source.reader, {})).flatMap(split);
  if (source.connector === "database") return split(unpack(rowAsXml(input)));
  let text = input instanceof Uint8Array ? asBase64(input) : String(input);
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

/**
 * @param {Received} whole
 * @returns {Received[]}
 */
function split(whole) {
  const { batch } = call.channel.source;
  if (!batch) return [whole];
  const texts = batch.script ? splitByScript(batch.script, whole) : splitHl7(whole.text);
  return texts.map((text, at) => {
    const sourceMap = new HashMap();
    sourceMap.putAll(whole.sourceMap);
    sourceMap.put("batchSequenceId", new Integer(at + 1));
    sourceMap.put("batchComplete", at === texts.length - 1);
    return { ...whole, text, sourceMap };
  });
}

/**
 * An empty line ends a message too.
 * @param {string} text
 */
function splitHl7(text) {
  const messages = [""];
  for (const written of text.split(/\r\n|\r|\n/)) {
    const line = written.replace(/^[\0- ]+|[\0- ]+$|[\v\x1c]/g, "");
    if (!line || line.startsWith("MSH")) messages.push("");
    if (line && !/^(FHS|BHS|BTS|FTS)/.test(line)) messages[messages.length - 1] += `${line}\r`;
  }
  return messages.filter(Boolean);
}

/**
 * The script is called until it returns nothing.
 * @param {import("./description.js").Script} script
 * @param {Received} whole
 */
function splitByScript(script, { text, sourceMap }) {
  const variables = { reader: new Reader(text), sourceMap };
  const texts = [];
  for (let next; (next = String(runScript(script, variables) ?? "")); ) texts.push(next);
  return texts;
}

/** The part of `java.io.BufferedReader` that batch scripts use. */
export class Reader {
  #line = /([^\r\n]*)(?:\r\n|\r|\n|$)/y;
  #at = 0;
  #mark = 0;
  #text;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  read() {
    return this.#at < this.#text.length ? this.#text.charCodeAt(this.#at++) : -1;
  }

  readLine() {
    if (this.#at >= this.#text.length) return null;
    this.#line.lastIndex = this.#at;
    const line = this.#line.exec(this.#text)?.[1];
    this.#at = this.#line.lastIndex;
    return toJava(line);
  }

  mark() {
    this.#mark = this.#at;
  }

  reset() {
    this.#at = this.#mark;
  }
}
