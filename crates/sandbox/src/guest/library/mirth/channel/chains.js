// Takes a message through its destinations. Those of one chain run in order, and hand on their maps.

import { throwIfUnsupported } from "../unsupported.js";
import { call, context, errorOf, fail, send } from "./call.js";
import { write } from "./destinations.js";
import { storeGlobalMaps } from "./global-maps.js";
import { responseTo, restoreStage, saveStage } from "./replies.js";
import { Response, Status } from "./responses.js";
import { transform, transformResponse } from "./transformer.js";

/** @typedef {import("./description.js").Destination} Destination */
/** @typedef {import("./stage.js").Stage} Stage */

/**
 * @param {Stage} source
 * @param {Set<number>} chosen What is left of `destinationSet`.
 * @returns {Stage[]}
 */
export function runDestinations(source, chosen) {
  /** @type {Destination[][]} */
  const chains = [];
  for (const destination of call.channel.destinations) {
    if (destination.startsChain || chains.length === 0) chains.push([]);
    if (chosen.has(destination.id)) chains[chains.length - 1].push(destination);
  }
  return chains.flatMap((chain) => runChain(chain, source));
}

/**
 * @param {Destination[]} chain
 * @param {Stage} source
 */
function runChain(chain, source) {
  const stages = [];
  let stage = source;
  for (const [at, destination] of chain.entries()) {
    stage = stage.next(destination, source.encoded ?? "");
    stages.push(stage);
    if (!runDestination(destination, stage)) break;
    const waiting = chain.slice(at + 1);
    if (destination.isAwaited && waiting.length > 0) {
      const rest = waiting.map(({ id }) => id);
      send(
        { mirthStage: saveStage(withoutResponse(stage)), rest },
        { to: waiting.map(({ to }) => to) },
      );
      break;
    }
  }
  return stages;
}

/** @param {Stage} stage */
function withoutResponse(stage) {
  stage.responseMap.remove(`d${stage.connector.id}`);
  return stage;
}

/**
 * Says whether the chain goes on, which only an error in the filter or transformer prevents.
 * @param {Destination} destination
 * @param {Stage} stage
 */
function runDestination(destination, stage) {
  let error = errorOf(() => transform(destination, stage));
  if (error) {
    fail(error, destination.to);
    settle(
      stage,
      new Response(Status.ERROR, "", "Error converting message or evaluating filter/transformer"),
    );
    return false;
  }
  if (stage.status === Status.FILTERED) {
    settle(stage, new Response(Status.FILTERED, "", "Message has been filtered"));
    return true;
  }
  stage.status = Status.QUEUED;
  error = errorOf(() => settle(stage, deliver(destination, stage)));
  if (error) {
    fail(error, destination.to);
    settle(stage, new Response(Status.ERROR, ""));
  }
  return true;
}

/**
 * @param {Destination} destination
 * @param {Stage} stage
 */
function deliver(destination, stage) {
  let { response, handOver } = write(destination, stage);
  throwIfUnsupported();
  // What leaves the engine has left by the time that Mirth looks at the response.
  if (!destination.writer) handOver();
  if (!destination.isAnswered) response = transformResponse(destination.response, stage, response);
  if (response.getStatus() !== Status.SENT) {
    fail(new Error("a script gave the destination a status other than SENT"), destination.to);
    response.setStatus(Status.ERROR);
  } else if (destination.writer) {
    handOver();
  }
  if (!destination.isQueued) return response;
  return new Response(Status.QUEUED, "", "Message queued successfully");
}

/**
 * @param {Stage} stage
 * @param {Response} response
 */
function settle(stage, response) {
  stage.response = response;
  stage.status = response.getStatus() ?? Status.ERROR;
  stage.responseMap.put(`d${stage.connector.id}`, response);
}

/**
 * @param {Destination} destination
 * @param {Stage} stage
 * @param {any} reply
 */
function takeReply(destination, stage, reply) {
  const response = (stage.response = responseTo(destination, stage, reply));
  settle(stage, transformResponse(destination.response, stage, response));
  return response.getStatus();
}

/**
 * The transform of a destination that waited for replies. The destinations between the first of
 * those and this one run again without effect, since they may have changed the maps.
 * @param {{ mirthStage: import("./replies.js").SavedStage, rest: number[] }} saved
 */
export function resumeChain({ mirthStage, rest }) {
  let { destination, stage } = restoreStage(mirthStage);
  call.isRepeat = true;
  for (const next of call.channel.destinations.filter(({ id }) => rest.includes(id))) {
    if (destination.isAwaited) takeReply(destination, stage, context.replies[destination.to]);
    storeGlobalMaps();
    call.isRepeat = next.to !== context.destination;
    [destination, stage] = [next, stage.next(next, stage.raw)];
    if (!runDestination(destination, stage) || !call.isRepeat) return;
  }
}

/**
 * A destination's `onReply`. It overrules the usual outcome if the response transformer changes the status.
 * @param {unknown} reply
 */
export function judgeReply(reply) {
  const { destination, stage } = restoreStage(JSON.parse(context.meta.mirthStage));
  if (takeReply(destination, stage, reply) === stage.status) return undefined;
  const outcome = { SENT: "delivered", QUEUED: "retry" }[String(stage.status)] ?? "failed";
  return { outcome, reason: String(stage.response?.getError()) || undefined };
}
