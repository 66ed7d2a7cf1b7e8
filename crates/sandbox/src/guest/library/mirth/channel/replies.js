// A receiver's reply comes after the channel's transform has ended. So the message is saved with the
// output, and a later call goes on from there with the reply.

import { HashMap } from "../java/collections.js";
import { Integer } from "../java/numbers.js";
import { call } from "./call.js";
import { MessageHeaders } from "./http.js";
import { entriesOf, restore, save } from "./maps.js";
import { Response, Status } from "./responses.js";
import { Stage } from "./stage.js";

/** @typedef {ReturnType<typeof saveStage>} SavedStage */

const MAPS = /** @type {const} */ (["sourceMap", "connectorMap", "channelMap", "responseMap"]);

/** @param {Stage} stage */
export function saveStage(stage) {
  const maps = MAPS.map((name) => save(entriesOf(stage[name])));
  return { id: stage.connector.id, raw: stage.raw, encoded: stage.encoded, maps };
}

/** @param {SavedStage} saved */
export function restoreStage({ id, raw, encoded, maps }) {
  const destination = call.channel.destinations.find((known) => known.id === id);
  if (!destination) throw new Error("the message waited for a destination that channel.js lacks");
  const stage = new Stage(destination, raw, new HashMap());
  stage.encoded = encoded;
  MAPS.forEach((name, at) => restore(maps[at], stage[name]));
  return { destination, stage };
}

/**
 * The response that Mirth's connector makes of a reply.
 * @param {import("./description.js").Destination} destination
 * @param {Stage} stage
 * @param {{ status?: number, code?: string, headers: Record<string, string>, body: unknown }} reply
 */
export function responseTo({ validatesReply }, stage, { status, code, headers, body }) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  if (status !== undefined) {
    stage.connectorMap.put("responseStatusCode", new Integer(status));
    stage.connectorMap.put("responseStatusLine", `HTTP/1.1 ${status} ${REASONS[status] ?? ""}`);
    stage.connectorMap.put("responseHeaders", new MessageHeaders(Object.entries(headers)));
  }
  const isRefused = (status ?? 0) >= 400 || (validatesReply && code !== "AA" && code !== "CA");
  if (isRefused) return new Response(Status.ERROR, text);
  return new Response(Status.SENT, text, status === undefined ? "Message successfully sent." : "");
}

/** @type {Record<number, string>} */
const REASONS = {
  200: "OK",
  201: "Created",
  202: "Accepted",
  204: "No Content",
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  409: "Conflict",
  500: "Internal Server Error",
  502: "Bad Gateway",
  503: "Service Unavailable",
};
