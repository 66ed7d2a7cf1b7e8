// What an imported channel says of itself in its `channel.js`.

/**
 * What a script's file exports: a filter and a transformer, or else the one function `run`.
 * @typedef {object} Script
 * @property {() => unknown} [run]
 * @property {() => unknown} [filter]
 * @property {() => unknown} [transformer]
 * @property {Record<string, any>[]} [codeTemplates]
 */

/**
 * Text, or a function that gives it if it holds a secret.
 * @typedef {string | (() => string)} Text
 */

/** @typedef {import("../types/index.js").Description} DataType */

/**
 * How one text becomes another.
 * @typedef {object} Transformer
 * @property {DataType} inbound The data type and its settings.
 * @property {DataType} outbound
 * @property {boolean} [parses] Whether Mirth parsed the text even without a script or a template.
 * @property {Text} [template] What `tmp` starts as.
 * @property {Script} [scripts]
 */

/**
 * How one text is split into messages. Records are one message each, unless a delimiter or a column groups them.
 * @typedef {object} Batch
 * @property {"hl7" | "script" | "records"} split
 * @property {Script} [script]
 * @property {number} [skip] How many records are a header.
 * @property {string} [delimiter]
 * @property {boolean} [keepsDelimiter]
 * @property {string} [groupBy] A column's name.
 */

/**
 * @typedef {object} SourceSettings
 * @property {"tcp" | "http" | "file" | "channel" | "script" | "database"} connector
 * @property {Script} [reader] The script of a JavaScript Reader.
 * @property {Batch} [batch]
 * @property {Record<string, string | number>} [sourceMap] What is the same for every message.
 * @property {string} [response] Whose response the sender gets, in Mirth's words.
 * @property {Record<string, any>} [acknowledgement] The ACK settings that are not Mirth's defaults.
 * @property {string} [charset]
 * @property {string} [binaryTypes] A pattern for the media types that scripts get in base64.
 * @property {{ status?: Text, headers: Record<string, Text>, isBase64?: boolean }} [answer] Over HTTP.
 * @typedef {Transformer & SourceSettings} Source
 */

/**
 * @typedef {object} DestinationSettings
 * @property {string} to Its name in Pathways.
 * @property {number} id
 * @property {string} name Its name in Mirth.
 * @property {"tcp" | "http" | "file" | "channel" | "script" | "database" | "none"} connector
 * @property {boolean} [startsChain] It does not wait for the destination before it.
 * @property {boolean} [isQueued] Mirth queued its messages without trying them first.
 * @property {Text} [content] The template of what is sent.
 * @property {string} [charset]
 * @property {boolean} [isBase64] The content is sent as the bytes that it encodes.
 * @property {Record<string, Text>} [labels] The templates of the values that its settings use.
 * @property {[string, Text][]} [fields] The templates of a form's fields or a statement's parameters.
 * @property {string} [channelId] The id of the channel that a Channel Writer sends to.
 * @property {string[]} [mapVariables] What a Channel Writer passes on in the source map.
 * @property {Script} [writer] The script of a JavaScript Writer.
 * @property {Transformer} [response]
 * @property {boolean} [isAnswered] The receiver gives a reply, which is not known until it is sent.
 * @property {boolean} [validatesReply]
 * @property {boolean} [isAwaited] The destinations behind it in its chain wait for its reply.
 * @typedef {Transformer & DestinationSettings} Destination
 */

/**
 * @typedef {object} Channel
 * @property {string} id
 * @property {string} name
 * @property {Script[]} [deploy]
 * @property {Script[]} [preprocessors]
 * @property {Source} source
 * @property {Destination[]} destinations
 * @property {Script[]} [postprocessors]
 * @property {Record<string, { to: string, isAnswered?: boolean }>} [routes] For `router`, by name or id.
 * @property {Record<string, string>} [queries] The look-up for each SQL query.
 */

/** @param {Text} text */
export function textOf(text) {
  return typeof text === "function" ? text() : text;
}
