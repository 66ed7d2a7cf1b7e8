// A message as one connector has it, and the view of that which Mirth gives to scripts and templates.

import { addBeanProperties } from "../java/classes.js";
import { HashMap } from "../java/collections.js";
import { Integer } from "../java/numbers.js";
import { toJava } from "../java/values.js";
import { call, context } from "./call.js";
import { ChannelMap, ConnectorMap, ResponseMap } from "./maps.js";
import { Response, Status } from "./responses.js";
import { scope } from "./scope.js";

export class Stage {
  status = Status.RECEIVED;
  /** @type {string | null} */
  processedRaw = null;
  /** @type {() => string | null} */
  transformed = () => null;
  /** @type {string | null} */
  encoded = null;
  /** @type {Response | null} */
  response = null;
  /** @type {Error | undefined} */
  error;
  connectorMap = new ConnectorMap();
  responseMap = new ResponseMap();

  /**
   * @param {{ id: number, name: string }} connector
   * @param {string} raw
   * @param {HashMap} sourceMap
   */
  constructor(connector, raw, sourceMap) {
    this.connector = connector;
    this.raw = raw;
    this.sourceMap = sourceMap;
    this.channelMap = new ChannelMap(sourceMap);
  }

  /**
   * The message for a destination, which starts with copies of this one's maps. One without a script
   * cannot change the channel map, and is spared that copy.
   * @param {import("./description.js").Destination} destination
   * @param {string} raw
   */
  next(destination, raw) {
    const next = new Stage(destination, raw, this.sourceMap);
    const { scripts, writer, response } = destination;
    if (scripts || writer || response) next.channelMap.putAll(this.channelMap);
    else next.channelMap = this.channelMap;
    if (!this.responseMap.isEmpty()) next.responseMap.putAll(this.responseMap);
    return next;
  }

  /** The names that it adds to a script's scope. */
  variables() {
    const { sourceMap, connectorMap, channelMap, responseMap } = this;
    const own = { connectorMessage: new ConnectorMessage(this), connector: this.connector.name };
    return { sourceMap, connectorMap, channelMap, responseMap, ...own };
  }
}

/** A message that has been through its connectors. */
export class Processed {
  /** @type {Stage | undefined} */
  #merged;

  /** @param {Stage[]} stages The source's comes first. */
  constructor(stages) {
    this.stages = stages;
  }

  /** The source's text with the maps of all connectors, which few channels need. */
  get merged() {
    if (this.#merged) return this.#merged;
    const { connector, raw, processedRaw, sourceMap } = this.stages[0];
    const merged = Object.assign(new Stage(connector, raw, sourceMap), { processedRaw });
    for (const { channelMap, responseMap } of this.stages) {
      merged.channelMap.putAll(channelMap);
      merged.responseMap.putAll(responseMap);
    }
    return (this.#merged = merged);
  }
}

export class MessageContent {
  #text;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  getContent() {
    return toJava(this.#text);
  }
}

/** @param {string | null} text */
const contentOf = (text) => (text === null ? null : new MessageContent(text));

/** What is the same for a message and for each connector's part of it. */
class MessageFacts {
  getMessageId() {
    return Number(context.messageId);
  }

  getChannelId() {
    return toJava(call.channel.id);
  }

  getChannelName() {
    return toJava(call.channel.name);
  }

  getReceivedDate() {
    return Object.getPrototypeOf(scope).java.util.Calendar.getInstance();
  }

  getDestinationIdMap() {
    const ids = new HashMap();
    for (const { name, id } of call.channel.destinations) ids.put(name, new Integer(id));
    return ids;
  }
}

export class ConnectorMessage extends MessageFacts {
  #stage;

  /** @param {Stage} stage */
  constructor(stage) {
    super();
    this.#stage = stage;
  }

  getMetaDataId() {
    return this.#stage.connector.id;
  }

  getConnectorName() {
    return toJava(this.#stage.connector.name);
  }

  getStatus() {
    return this.#stage.status;
  }

  getRaw() {
    return contentOf(this.#stage.raw);
  }

  getRawData() {
    return toJava(this.#stage.raw);
  }

  getProcessedRaw() {
    return contentOf(this.#stage.processedRaw);
  }

  getProcessedRawData() {
    return toJava(this.#stage.processedRaw);
  }

  getTransformed() {
    return contentOf(this.#stage.transformed());
  }

  getTransformedData() {
    return toJava(this.#stage.transformed());
  }

  getEncoded() {
    return contentOf(this.#stage.encoded);
  }

  getEncodedData() {
    return toJava(this.#stage.encoded);
  }

  getResponseData() {
    return this.#stage.response;
  }

  getSourceMap() {
    return this.#stage.sourceMap;
  }

  getConnectorMap() {
    return this.#stage.connectorMap;
  }

  getChannelMap() {
    return this.#stage.channelMap;
  }

  getResponseMap() {
    return this.#stage.responseMap;
  }
}

/** Rhino lets a script find an Integer key with a number. */
class ById extends HashMap {
  /** @param {unknown} id */
  get(id) {
    return super.get(typeof id === "number" ? new Integer(id) : id);
  }
}

/** The `message` of a postprocessor. */
export class Message extends MessageFacts {
  #processed;

  /** @param {Processed} processed */
  constructor(processed) {
    super();
    this.#processed = processed;
  }

  getConnectorMessages() {
    const all = new ById();
    for (const stage of this.#processed.stages)
      all.put(new Integer(stage.connector.id), new ConnectorMessage(stage));
    return all;
  }

  /** @param {unknown} id */
  get(id) {
    const stage = this.#processed.stages.find(({ connector }) => connector.id === Number(id));
    return stage ? new ConnectorMessage(stage) : null;
  }

  getMergedConnectorMessage() {
    return new ConnectorMessage(this.#processed.merged);
  }
}

for (const type of [MessageContent, MessageFacts, ConnectorMessage, Message])
  addBeanProperties(type.prototype);
