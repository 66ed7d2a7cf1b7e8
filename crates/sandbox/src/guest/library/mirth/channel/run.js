// Runs one call in Mirth's order: deploy scripts, source, preprocessors, the source's filter and
// transformer, destinations, postprocessors, and the answer to the sender.

import { console } from "../../../prelude/console.js";
import { throwIfUnsupported } from "../unsupported.js";
import { answer } from "./answer.js";
import { call, context, errorOf, fail } from "./call.js";
import { judgeReply, resumeChain, runDestinations } from "./chains.js";
import { deploy, storeGlobalMaps } from "./global-maps.js";
import { Response, Status } from "./responses.js";
import { DestinationSet } from "./routing.js";
import { runScript } from "./scope.js";
import { messagesIn } from "./sources.js";
import { Message, Processed, Stage } from "./stage.js";
import { transform } from "./transformer.js";

const SOURCE = { id: 0, name: "Source" };

/** @param {any} input */
export function runCall(input) {
  deploy(() => call.channel.deploy?.forEach((script) => runScript(script, {})));
  if (!context.destination) return runChannel(input);
  const verdict = input.mirthStage ? resumeChain(input) : judgeReply(input);
  throwIfUnsupported();
  storeGlobalMaps();
  return verdict ?? call.outputs;
}

/** @param {unknown} input */
function runChannel(input) {
  const { source, destinations } = call.channel;
  const received = messagesIn(input);
  throwIfUnsupported();
  const all = received.map(runMessage);
  const isAnswered = Boolean(source.response || source.answer) && !context.meta.mirthSource;
  if (isAnswered && all.length > 0) answer(all[all.length - 1]);
  throwIfUnsupported();
  const hasEffects = storeGlobalMaps() || isAnswered || call.outputs.length > 0;

  for (const error of all.flatMap(({ stages }) => stages[0].error ?? [])) {
    // A transform that throws has no effects, whereas Mirth keeps those up to the error.
    if (!hasEffects || destinations.length === 0) throw error;
    fail(
      error,
      Array.from(destinations, ({ to }) => to),
    );
  }
  return call.outputs;
}

/**
 * @param {import("./sources.js").Received} received
 * @returns {Processed}
 */
function runMessage({ text, sourceMap, destinations }) {
  const source = new Stage(SOURCE, text, sourceMap);
  const chosen = new Set(destinations ?? call.channel.destinations.map(({ id }) => id));
  source.error = errorOf(() => {
    const variables = { destinationSet: new DestinationSet(chosen) };
    preprocess(source, variables);
    transform(call.channel.source, source, variables);
  });
  if (source.error) source.status = Status.ERROR;
  const stages = [
    source,
    ...(source.status === Status.TRANSFORMED ? runDestinations(source, chosen) : []),
  ];
  const processed = new Processed(stages);
  if (call.channel.postprocessors) postprocess(call.channel.postprocessors, processed);
  throwIfUnsupported();
  return processed;
}

/**
 * @param {Stage} source
 * @param {Record<string, unknown>} variables
 */
function preprocess(source, variables) {
  for (const script of call.channel.preprocessors ?? []) {
    const message = source.processedRaw ?? source.raw;
    const result = runScript(script, { ...source.variables(), ...variables, message });
    if (result !== null) source.processedRaw = String(result);
  }
}

/**
 * An error here changes nothing for the message, as in Mirth.
 * @param {import("./description.js").Script[]} scripts
 * @param {Processed} processed
 */
function postprocess(scripts, processed) {
  const { sourceMap, channelMap, responseMap } = processed.merged;
  /** @type {Response | null} */
  let response = null;
  try {
    for (const script of scripts) {
      const message = new Message(processed);
      /** @type {unknown} */
      const result =
        runScript(script, { ...Status, sourceMap, channelMap, responseMap, message, response }) ??
        null;
      if (result !== null)
        response = result instanceof Response ? result : new Response(Status.SENT, result);
    }
  } catch (error) {
    return console.error("the postprocessor failed:", error);
  }
  if (response) responseMap.put("Postprocessor", response);
}
