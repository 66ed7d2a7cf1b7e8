// Mirth's statuses and responses, and the message that a script hands to a channel.

import { JavaObject, TEXT, addBeanProperties } from "../java/classes.js";
import { HashMap } from "../java/collections.js";
import { toJava } from "../java/values.js";
import { unsupported } from "../unsupported.js";

export class StatusValue extends JavaObject {
  #name;

  /** @param {string} name */
  constructor(name) {
    super();
    this.#name = name;
  }

  name() {
    return toJava(this.#name);
  }

  [TEXT]() {
    return this.#name;
  }
}

const NAMES = ["RECEIVED", "FILTERED", "TRANSFORMED", "SENT", "QUEUED", "ERROR", "PENDING"];

/** @typedef {StatusValue} Status */
export const Status = Object.fromEntries(NAMES.map((name) => [name, new StatusValue(name)]));

/**
 * The status that a script means by a value, if any.
 * @param {unknown} value
 */
export function asStatus(value) {
  return value instanceof StatusValue ? value : undefined;
}

/** @param {unknown} value */
const orEmpty = (value) => (value === null || value === undefined ? "" : String(value));

export class Response extends JavaObject {
  /** @type {Status | null} */
  #status;
  #message;
  #statusMessage;
  #error;

  /** @param {any[]} given A message alone, or a status, a message, a status message and an error. */
  constructor(...given) {
    super();
    const [status, message, statusMessage, error] = given.length < 2 ? [null, ...given] : given;
    this.#status = status;
    this.#message = orEmpty(message);
    this.#statusMessage = orEmpty(statusMessage);
    this.#error = orEmpty(error);
  }

  getStatus() {
    return this.#status;
  }

  /** What a response transformer calls the status. */
  getNewMessageStatus() {
    return this.#status;
  }

  /** @param {Status} status */
  setStatus(status) {
    this.#status = status;
  }

  getMessage() {
    return toJava(this.#message);
  }

  /** @param {unknown} message */
  setMessage(message) {
    this.#message = orEmpty(message);
  }

  getStatusMessage() {
    return toJava(this.#statusMessage);
  }

  /** @param {unknown} text */
  setStatusMessage(text) {
    this.#statusMessage = orEmpty(text);
  }

  getError() {
    return toJava(this.#error);
  }

  /** @param {unknown} text */
  setError(text) {
    this.#error = orEmpty(text);
  }

  [TEXT]() {
    return this.#statusMessage ? `${this.#status}: ${this.#statusMessage}` : `${this.#status}`;
  }
}

/** Stands for the response to a message that has only been queued. */
export class AwaitedResponse extends Response {
  constructor() {
    super(Status.SENT, "");
  }

  /** @returns {never} */
  getMessage() {
    throw unsupported(
      new Error("the script reads a reply that has not come yet; see the report of the import"),
    );
  }
}

export const ResponseFactory = {
  getSentResponse: (/** @type {unknown} */ message) => new Response(Status.SENT, message),
  getErrorResponse: (/** @type {unknown} */ message) => new Response(Status.ERROR, message),
  getFilteredResponse: (/** @type {unknown} */ message) => new Response(Status.FILTERED, message),
  getQueuedResponse: (/** @type {unknown} */ message) => new Response(Status.QUEUED, message),
};

export class RawMessage {
  #text;
  #destinations;
  #sourceMap;

  /**
   * @param {unknown} text
   * @param {Iterable<unknown> | null} [destinations]
   * @param {any} [sourceMap]
   */
  constructor(text, destinations = null, sourceMap = null) {
    this.#text = String(text);
    this.#destinations = destinations;
    this.#sourceMap = sourceMap;
  }

  getRawData() {
    return toJava(this.#text);
  }

  getDestinationMetaDataIds() {
    return this.#destinations;
  }

  /** @param {Iterable<unknown> | null} destinations */
  setDestinationMetaDataIds(destinations) {
    this.#destinations = destinations;
  }

  getSourceMap() {
    return (this.#sourceMap ??= new HashMap());
  }

  /** @param {unknown} sourceMap */
  setSourceMap(sourceMap) {
    this.#sourceMap = sourceMap;
  }
}

for (const type of [Response, RawMessage]) addBeanProperties(type.prototype);
