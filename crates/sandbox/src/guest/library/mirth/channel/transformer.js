// Runs a filter and its transformer, or a response transformer.

import { dataType } from "../types/index.js";
import { errorOf } from "./call.js";
import { textOf } from "./description.js";
import { Response, Status, asStatus } from "./responses.js";
import { enter, scope } from "./scope.js";

/** @typedef {import("./description.js").Transformer} Transformer */
/** @typedef {import("./stage.js").Stage} Stage */

/**
 * Sets up the data types while the script is loaded, so that no message pays for it.
 * @param {Transformer[]} transformers
 */
export function prepareTypes(transformers) {
  // A type that the library lacks fails each message, and must not keep the project from loading.
  errorOf(() =>
    transformers.flatMap(({ inbound, outbound }) => [inbound, outbound]).forEach(dataType),
  );
}

/** @param {Transformer} transformer */
function isParsed({ scripts, template, parses, inbound, outbound }) {
  return Boolean(scripts || template || parses) || inbound.type !== outbound.type;
}

/**
 * Sets `msg` and `tmp` in a fresh scope.
 * @param {Transformer} transformer
 * @param {string} text
 * @param {Record<string, unknown>} variables
 */
function prepare({ scripts, template, inbound, outbound }, text, variables) {
  enter(scripts, variables);
  scope.msg = dataType(inbound).read(text);
  if (template) scope.tmp = dataType(outbound).readTemplate(textOf(template));
}

/**
 * Leaves the stage filtered, or transformed and with its encoded text.
 * @param {Transformer} transformer
 * @param {Stage} stage
 * @param {Record<string, unknown>} [variables]
 */
export function transform(transformer, stage, variables) {
  const { scripts, template } = transformer;
  const [inbound, outbound] = [dataType(transformer.inbound), dataType(transformer.outbound)];
  const text = stage.processedRaw ?? stage.raw;
  stage.connectorMap.expect(() => inbound.metadata(text));
  if (!isParsed(transformer)) {
    stage.encoded = inbound.passThrough(text, outbound);
    stage.status = Status.TRANSFORMED;
    return;
  }
  if (transformer.inbound.type !== "RAW")
    stage.transformed = () => inbound.transformed(inbound.read(text));
  prepare(transformer, text, { ...stage.variables(), ...variables });
  if (scripts?.filter && scripts.filter.call(undefined) != true) {
    stage.status = Status.FILTERED;
    return;
  }
  scripts?.transformer?.call(undefined);
  const result = template ? scope.tmp : scope.msg;
  stage.transformed = () => outbound.transformed(result);
  stage.encoded = outbound.write(result);
  stage.status = Status.TRANSFORMED;
}

/**
 * @param {Transformer | undefined} transformer
 * @param {Stage} stage
 * @param {Response} response
 * @returns {Response}
 */
export function transformResponse(transformer, stage, response) {
  if (!transformer) return response;
  const text = String(response.getMessage());
  const [inbound, outbound] = [dataType(transformer.inbound), dataType(transformer.outbound)];
  if (!isParsed(transformer) || (!text && transformer.inbound.type !== "RAW")) {
    if (text) response.setMessage(inbound.passThrough(text, outbound));
    return response;
  }
  prepare(transformer, text, {
    ...stage.variables(),
    ...Status,
    response,
    responseStatus: response.getStatus(),
    responseStatusMessage: String(response.getStatusMessage()),
    responseErrorMessage: String(response.getError()),
  });
  transformer.scripts?.transformer?.call(undefined);
  const message = outbound.write(transformer.template ? scope.tmp : scope.msg);
  const status = asStatus(scope.responseStatus) ?? Status.ERROR;
  return new Response(status, message, scope.responseStatusMessage, scope.responseErrorMessage);
}
