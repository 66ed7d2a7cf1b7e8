// Turns a connector's text into `msg` and `tmp`, and what its steps leave there back into text.

import { XML } from "../xml/constructors.js";
import { defaults } from "../xml/names.js";
import { valueOf, wrap } from "../xml/objects.js";
import { namespaceAt } from "../xml/prefixes.js";
import { Single } from "../xml/values.js";
import { TYPES, configured } from "./serializers.js";

export { resetXml } from "../xml/constructors.js";

/** @typedef {{ type: string } & import("./serializers.js").Directions} Description */

/** What Mirth's serializers write into XML, and its parser then refuses. */
const UNPARSABLE = /[^\t\n\r -\ud7ff\ue000-\ufffd]/;

/** @type {WeakMap<Description, DataType>} */
const made = new WeakMap();

/** @param {Description} description */
export function dataType(description) {
  const type = made.get(description) ?? new DataType(description);
  made.set(description, type);
  return type;
}

/** @param {unknown} value */
function isData(value) {
  const tag = Object.prototype.toString.call(value);
  return tag === "[object Object]" || tag === "[object Array]";
}

class DataType {
  /** @param {Description} description */
  constructor(description) {
    const type = TYPES.get(description.type);
    if (!type) throw new Error("Pathways does not know this data type of Mirth's");
    const { serializer, writing } = configured(type, description);
    this.name = description.type;
    this.serializer = serializer;
    this.writing = writing;
  }

  /**
   * The message's own default namespace becomes that of the script.
   * @param {string} text
   */
  read(text) {
    if (this.name === "RAW") return new String(text);
    const value = this.readTemplate(text);
    const root = valueOf(value)?.only?.node;
    if (root?.uri || root?.attributes.length)
      defaults.namespace = namespaceAt(root, "") ?? defaults.namespace;
    return value;
  }

  /** @param {string} text */
  readTemplate(text) {
    const serializer = this.serializer;
    if (!serializer) return this.name === "JSON" ? JSON.parse(text) : text;
    if (!serializer.toTree || defaults.namespace.uri || UNPARSABLE.test(text))
      return XML(serializer.toXml(text));
    return wrap(new Single(serializer.toTree(text)));
  }

  /**
   * @param {unknown} value `msg` or `tmp` after the steps
   * @returns {string}
   */
  transformed(value) {
    return valueOf(value)?.toXmlString() ?? (isData(value) ? JSON.stringify(value) : String(value));
  }

  /** @param {unknown} value */
  write(value) {
    const [serializer, root] = [this.serializer, valueOf(value)?.only?.node];
    if (!serializer) return this.transformed(value);
    const quick = root?.kind === "element" ? serializer.fromTree?.(root) : undefined;
    return quick ?? serializer.fromXml(this.transformed(value));
  }

  /**
   * What a connector without a filter or steps makes of a message.
   * @param {string} text
   * @param {DataType} outbound
   */
  passThrough(text, outbound) {
    return this.serializer?.passThrough?.(text, outbound.writing) ?? text;
  }

  /** @param {string} text */
  metadata(text) {
    return this.serializer?.metadata?.(text) ?? {};
  }
}
