// Fills a connector's Velocity template from a message and its maps.

import { request } from "../../../prelude/context.js";
import { TEXT } from "../java/classes.js";
import { render } from "../velocity/index.js";
import { call } from "./call.js";
import { textOf } from "./description.js";
import { configurationMap, globalChannelMap, globalMap } from "./global-maps.js";
import { holderOf } from "./maps.js";
import { ConnectorMessage } from "./stage.js";

/** Velocity has these itself, so the state is not asked for them. */
const BUILT_IN = ["date", "DATE", "UUID", "SYSTIME", "XmlUtil", "JsonUtil", "maps", "HASH"];

const COUNT = { [TEXT]: () => String(request("increment", { key: "COUNT" })) };

/**
 * @param {import("./description.js").Text} template
 * @param {import("./stage.js").Stage} stage
 * @param {unknown} [message] What `${message}` is, if not the stage's.
 * @returns {string}
 */
export function fill(template, stage, message) {
  const text = textOf(template);
  if (!text.includes("$")) return text;
  const isPlain = text === "${message.encodedData}" && !inMaps("message", stage);
  if (isPlain && stage.encoded !== null) return stage.encoded;
  return render(text, (name, isReversed = false) => {
    if (isReversed) return inReverse(name, stage);
    return inMaps(name, stage)?.get(name) ?? outside(name, stage, message);
  });
}

/**
 * `$maps.get` searches from the other end.
 * @param {string} name
 * @param {import("./stage.js").Stage} stage
 */
function inReverse(name, { sourceMap, channelMap, connectorMap, responseMap }) {
  const maps = [
    configurationMap,
    globalMap,
    globalChannelMap,
    sourceMap,
    channelMap,
    connectorMap,
    responseMap,
  ];
  return holderOf(name, maps)?.get(name);
}

/**
 * @param {string} name
 * @param {import("./stage.js").Stage} stage
 */
function inMaps(name, { responseMap, connectorMap, channelMap, sourceMap }) {
  return holderOf(name, [responseMap, connectorMap, channelMap, sourceMap]);
}

/**
 * @param {string} name
 * @param {import("./stage.js").Stage} stage
 * @param {unknown} message
 */
function outside(name, stage, message) {
  if (name === "message") return message ?? new ConnectorMessage(stage);
  if (name === "channelId") return call.channel.id;
  if (name === "channelName") return call.channel.name;
  if (name === "originalFilename") return `${Date.now()}.dat`;
  if (name === "COUNT") return COUNT;
  if (BUILT_IN.includes(name) || inMaps(name, stage)) return undefined;
  return (
    globalChannelMap.get(name) ?? globalMap.get(name) ?? configurationMap.get(name) ?? undefined
  );
}
