// Splits what a source has received into messages, by its data type's batch settings.

import { HashMap } from "../java/collections.js";
import { Integer } from "../java/numbers.js";
import { toJava } from "../java/values.js";
import { DELIMITED_DEFAULTS, recordsOf } from "../types/delimited.js";
import { unescaped } from "../types/text.js";
import { call } from "./call.js";
import { runScript } from "./scope.js";

/** @typedef {import("./sources.js").Received} Received */

/**
 * @param {Received} whole
 * @returns {Received[]}
 */
export function split(whole) {
  const { batch } = call.channel.source;
  if (!batch) return [whole];
  const texts = textsOf(batch, whole);
  return texts.map((text, at) => {
    const sourceMap = new HashMap();
    sourceMap.putAll(whole.sourceMap);
    sourceMap.put("batchSequenceId", new Integer(at + 1));
    sourceMap.put("batchComplete", at === texts.length - 1);
    return { ...whole, text, sourceMap };
  });
}

/**
 * @param {import("./description.js").Batch} batch
 * @param {Received} whole
 */
function textsOf(batch, whole) {
  if (batch.script) return splitByScript(batch.script, whole);
  return batch.split === "hl7" ? splitHl7(whole.text) : splitRecords(whole.text, batch);
}

/**
 * @param {string} whole
 * @param {import("./description.js").Batch} batch
 */
function splitRecords(whole, { skip = 0, delimiter, keepsDelimiter, groupBy }) {
  const settings = {
    ...DELIMITED_DEFAULTS.serialization,
    ...call.channel.source.inbound.serialization,
  };
  const reader = recordsOf(whole, settings);
  for (let count = 0; count < skip; count++) {
    reader.upTo(reader.next(reader.syntax.record));
    reader.take(reader.syntax.record);
  }
  const names = String(settings.columnNames).split(",");
  const named = settings.columnNames
    ? names.indexOf(groupBy ?? "")
    : Number(groupBy?.match(/\d+$/)) - 1;
  // Mirth takes the first column for one that it cannot find.
  const column = Math.max(named, 0) || 0;
  const [texts, end] = [/** @type {string[]} */ ([]), unescaped(delimiter ?? "")];
  let [start, continues, group] = [reader.at, false, ""];
  for (const values of reader.records()) {
    if (groupBy)
      [continues, group] = [texts.length > 0 && values[column] === group, values[column]];
    let text = reader.text.slice(start, reader.at);
    const isEnded = !end || reader.take(end);
    if (isEnded && keepsDelimiter) text += end;
    texts.push(continues ? texts.pop() + text : text);
    [start, continues] = [reader.at, !isEnded];
  }
  return texts;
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
  for (let next; (next = String(runScript(script, variables) ?? ""));) texts.push(next);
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
