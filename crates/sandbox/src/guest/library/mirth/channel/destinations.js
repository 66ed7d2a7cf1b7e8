// Makes the output of each kind of destination, and the response that later scripts see for it.

import { ArrayList, asItems } from "../java/collections.js";
import { Long } from "../java/numbers.js";
import { encode, fromBase64 } from "./bytes.js";
import { call, context, send } from "./call.js";
import { configurationMap, globalChannelMap, globalMap } from "./global-maps.js";
import { formOf } from "./http.js";
import { holderOf } from "./maps.js";
import { saveStage } from "./replies.js";
import { AwaitedResponse, Response, Status, asStatus } from "./responses.js";
import { sendToChannel } from "./routing.js";
import { runScript } from "./scope.js";
import { fill } from "./templates.js";

/** @typedef {import("./description.js").Destination} Destination */
/** @typedef {import("./stage.js").Stage} Stage */

/**
 * Gives the response, and a function that hands over the output. That is left out if the response
 * transformer fails the message.
 * @param {Destination} destination
 * @param {Stage} stage
 * @returns {{ response: Response, handOver: () => void }}
 */
export function write(destination, stage) {
  const { to, connector, writer, isAnswered } = destination;
  if (writer) {
    const { body, format } = encode(stage.encoded ?? "");
    const response = responseOf(runScript(writer, { ...stage.variables(), ...Status }));
    return { response, handOver: () => send(body, { to, format }) };
  }
  const response = isAnswered
    ? new AwaitedResponse()
    : new Response(Status.SENT, "", statusMessage(destination));
  if (connector === "channel") {
    const text = fill(destination.content ?? "", stage);
    const entries = passedOn(destination, stage);
    return { response, handOver: () => sendToChannel(to, { text, entries }) };
  }
  const meta = labels(destination, stage);
  const { body, format } = content(destination, stage);
  return { response, handOver: () => send(body, { to, format, meta }) };
}

/** @param {Destination} destination */
function statusMessage({ connector, channelId = "none" }) {
  if (connector === "file") return "File successfully written";
  if (connector === "database") return "Database write success";
  return `Message routed successfully to channel id: ${channelId}`;
}

/** @param {unknown} result What a JavaScript Writer returned. */
function responseOf(result) {
  if (result instanceof Response) return result;
  const status = asStatus(result);
  return new Response(
    status ?? Status.SENT,
    status ? "" : result,
    "JavaScript evaluation successful.",
  );
}

/**
 * @param {Destination} destination
 * @param {Stage} stage
 * @returns {{ body: unknown, format: Format }}
 */
function content({ connector, content = "", fields, charset, isBase64 }, stage) {
  /** @type {[string, string][] | undefined} */
  const filled = fields?.map(([name, value]) => [name, fill(value, stage)]);
  if (connector === "database") return { body: Object.fromEntries(filled ?? []), format: "json" };
  const text = filled ? formOf(filled, charset) : fill(content, stage);
  return isBase64 ? fromBase64(text) : encode(text, charset);
}

/**
 * @param {Destination} destination
 * @param {Stage} stage
 */
function labels(destination, stage) {
  /** @type {Record<string, string>} */
  const meta = {};
  for (const [name, template] of Object.entries(destination.labels ?? {})) {
    meta[name] = fill(template, stage);
    checkLabel(name, meta[name]);
  }
  if (destination.isAnswered && destination.response)
    meta.mirthStage = JSON.stringify(saveStage(stage));
  return meta;
}

const PLAIN_FILE_NAME = /^(?![.-])(?!.*\.\.)[\p{L}\p{N} _.,+=@^-]+$/u;

/**
 * Pathways keeps a value from changing the shape of a path or an address, where Mirth pastes it in.
 * @param {string} name
 * @param {string} value
 */
function checkLabel(name, value) {
  const limit = name === "fileName" ? 200 : 80;
  if (/^(fileName|folder)/.test(name) && !(PLAIN_FILE_NAME.test(value) && value.length <= limit)) {
    throw new Error("the name of a file or folder is empty, too long or has unsafe characters");
  }
  if (
    (name.startsWith("path") && /[/?#%]/.test(value)) ||
    (name.startsWith("url") && /[#&%+]/.test(value))
  ) {
    throw new Error("a value would change the path of the URL, or add a parameter");
  }
}

/**
 * The source map of the channel that a Channel Writer sends to.
 * @param {Destination} destination
 * @param {Stage} stage
 * @returns {[string, unknown][]}
 */
function passedOn({ mapVariables = [] }, { responseMap, connectorMap, channelMap, sourceMap }) {
  const maps = [
    responseMap,
    connectorMap,
    channelMap,
    sourceMap,
    globalChannelMap,
    globalMap,
    configurationMap,
  ];
  const messageId = new Long(Number(context.messageId));
  /** @type {[string, unknown][]} */
  const entries = [];
  for (const [key, own] of Object.entries({
    sourceChannelId: call.channel.id,
    sourceMessageId: messageId,
  })) {
    const earlier = sourceMap.get(key);
    entries.push([key, own]);
    if (earlier)
      entries.push([
        `${key}s`,
        new ArrayList([...asItems(sourceMap.get(`${key}s`) ?? [earlier]), own]),
      ]);
  }
  for (const key of mapVariables) {
    const value = holderOf(key, maps)?.get(key) ?? null;
    if (value !== null) entries.push([key, value]);
  }
  return entries;
}
