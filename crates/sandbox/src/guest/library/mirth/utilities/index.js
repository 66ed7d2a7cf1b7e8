// Mirth's own helper classes for dates, base64, hashes, ids and collections.

import { randomValues } from "../../../prelude/random.js";
import { ByteArray, asBytes, encode } from "../java/arrays.js";
import { javaText } from "../java/boxing.js";
import { asText, javaString } from "../java/classes.js";
import { ArrayList, HashMap } from "../java/collections.js";
import { formatTime, partsOf } from "../java/date-pattern.js";
import { SimpleDateFormat, asTime } from "../java/dates.js";
import { decodeLeniently, digest, encodeInLines } from "../java/encodings.js";
import { serverZone } from "../java/zone.js";

/** @typedef {Record<string, (...values: any[]) => any>} Utility */

/** @type {Utility} */
export const DateUtil = {
  getDate: (pattern, text) => new SimpleDateFormat(pattern).parse(text),
  formatDate: (pattern, date) => new SimpleDateFormat(pattern).format(asTime(date)),
  getCurrentDate: (pattern) =>
    javaString(formatTime(partsOf(asText(pattern)), Date.now(), serverZone())),
  convertDate: (from, to, text) => DateUtil.formatDate(to, DateUtil.getDate(from, text)),
};

/** @type {Utility} */
export const UUIDGenerator = {
  getUUID: () => javaString(randomValues.randomUUID()),
};

/**
 * Only what needs no file.
 * @type {Utility}
 */
export const FileUtil = {
  encode: (bytes) => javaString(encodeInLines(bytes)),
  decode: (text) => decodeLeniently(asText(text)),
};

/** @type {Utility} */
export const HashUtil = {
  generate(data, ...options) {
    const charset = options.length > 1 ? options[0] : undefined;
    const text = () => (charset ? asText(data) : javaText(data));
    const bytes = data instanceof ByteArray ? asBytes(data) : encode(text(), charset);
    return javaString(digest(bytes, options.at(-1) ?? "SHA-256", "hex"));
  },
};

class ListBuilder extends ArrayList {
  /** @param {unknown} value */
  append(value) {
    this.add(value);
    return this;
  }
}

class MapBuilder extends HashMap {
  /** @type {(key: unknown, value: unknown) => this} */
  add(key, value) {
    this.put(key, value);
    return this;
  }
}

/** @type {Utility} */
export const Lists = {
  list(...values) {
    const isList = values[0] instanceof ArrayList || Array.isArray(values[0]);
    return new ListBuilder(isList ? values[0] : values);
  },
};

/** @type {Utility} */
export const Maps = {
  map: (...values) =>
    values.length === 2 ? new MapBuilder().add(values[0], values[1]) : new MapBuilder(values[0]),
};
