// `SerializerFactory`, through which scripts use the serializers of any data type.

import { HashMap } from "../java/collections.js";
import { toJava } from "../java/values.js";
import { TYPES, configured } from "./serializers.js";

/** @import { Settings } from "./text.js" */

export class MessageSerializer {
  #name;
  #serializer;

  /**
   * @param {string} name
   * @param {import("./text.js").Serializer | undefined} serializer
   */
  constructor(name, serializer) {
    this.#name = name;
    this.#serializer = serializer;
  }

  /** @param {unknown} text */
  toXML(text) {
    return this.#serializer ? toJava(this.#serializer.toXml(String(text))) : null;
  }

  /** @param {unknown} xml */
  fromXML(xml) {
    return this.#serializer ? toJava(this.#serializer.fromXml(String(xml))) : null;
  }

  /** @param {unknown} text */
  toJSON(text) {
    return this.#name === "JSON" ? toJava(String(text)) : null;
  }

  /** @param {unknown} text */
  fromJSON(text) {
    return this.toJSON(text);
  }
}

/** @param {unknown} name */
function typeNamed(name) {
  return TYPES.get(String(name).toUpperCase());
}

/** @param {Settings | undefined} settings */
function asMap(settings) {
  if (!settings) return null;
  const map = new HashMap();
  for (const [name, value] of Object.entries(settings)) map.put(name, value);
  return map;
}

/**
 * @param {any} map a Java map or a plain object
 * @param {Settings | undefined} defaults
 */
function fromMap(map, defaults = {}) {
  /** @type {Settings} */
  const settings = {};
  for (const [name, usual] of Object.entries(defaults)) {
    const value = (typeof map?.get === "function" ? map.get(name) : map?.[name]) ?? usual;
    settings[name] = typeof usual === "boolean" ? String(value) === "true" : String(value);
  }
  return settings;
}

export const SerializerFactory = {
  /**
   * @param {unknown} name
   * @param {unknown} [reading]
   * @param {unknown} [writing]
   */
  getSerializer(name, reading, writing) {
    const type = typeNamed(name);
    if (!type) return null;
    const serialization = fromMap(reading, type.serialization);
    const deserialization = fromMap(writing, type.deserialization);
    const { serializer } = configured(type, { serialization, deserialization });
    return new MessageSerializer(String(name).toUpperCase(), serializer);
  },

  /** @param {unknown} name */
  getDefaultSerializationProperties: (name) => asMap(typeNamed(name)?.serialization),

  /** @param {unknown} name */
  getDefaultDeserializationProperties: (name) => asMap(typeNamed(name)?.deserialization),

  getHL7Serializer(
    useStrictParser = false,
    _validates = false,
    handleRepetitions = false,
    convertLineBreaks = true,
    handleSubcomponents = false,
  ) {
    const reading = { useStrictParser, handleRepetitions, convertLineBreaks, handleSubcomponents };
    return SerializerFactory.getSerializer("HL7V2", reading, { useStrictParser });
  },

  /** @param {boolean} inferX12Delimiters */
  getX12Serializer(inferX12Delimiters) {
    return SerializerFactory.getSerializer("EDI/X12", { inferX12Delimiters });
  },

  /** @param {unknown[]} delimiters */
  getEDISerializer(...[segmentDelimiter, elementDelimiter, subelementDelimiter]) {
    const reading = {
      segmentDelimiter,
      elementDelimiter,
      subelementDelimiter,
      inferX12Delimiters: false,
    };
    return SerializerFactory.getSerializer("EDI/X12", reading);
  },
};
