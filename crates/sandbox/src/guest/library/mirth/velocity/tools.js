// The names that Mirth gives to every template.

import { asText } from "../java/classes.js";
import { unsupported } from "../unsupported.js";
import { DateUtil, HashUtil, UUIDGenerator } from "../utilities/index.js";
import { TEXT } from "../java/classes.js";
import { tools } from "./members.js";

/** @param {unknown} pattern */
function asPattern(pattern) {
  if (!/^(?:default|short|medium|long|full|iso|intl)/i.test(asText(pattern))) return pattern;
  throw unsupported(new Error("$date takes a pattern such as yyyyMMdd, not the name of a style"));
}

/** @param {object} methods */
function tool(methods) {
  tools.add(methods);
  return methods;
}

function refuseAsText() {
  throw unsupported(new Error("the template writes one of Mirth's tools, such as $date, as text"));
}

const date = tool({
  [TEXT]: refuseAsText,
  get: (/** @type {unknown} */ pattern) => DateUtil.getCurrentDate(asPattern(pattern)),
  /** @type {(pattern: unknown, time: unknown) => unknown} */
  format: (pattern, time) => (time === null ? null : DateUtil.formatDate(asPattern(pattern), time)),
  getDate: () => new (Reflect.get(globalThis, "java").util.Date)(),
  getSystemTime: () => Date.now(),
});

/**
 * Each is worked out once for a template.
 * @type {Record<string, (find: (name: string, isReversed?: boolean) => any) => unknown>}
 */
export const BUILT_IN = {
  date: () => date,
  DATE: () => DateUtil.getCurrentDate("dd-MM-yy_HH-mm-ss.SS"),
  UUID: () => UUIDGenerator.getUUID(),
  SYSTIME: () => String(Date.now()),
  XmlUtil: () => tool(Reflect.get(globalThis, "XmlUtil")),
  JsonUtil: () => tool(Reflect.get(globalThis, "JsonUtil")),
  // This looks in the maps in the opposite order, the configuration map first.
  maps: (find) =>
    tool({
      [TEXT]: refuseAsText,
      get: (/** @type {unknown} */ key) => find(asText(key), true) ?? null,
    }),
  HASH(find) {
    const message = find("message");
    return message && HashUtil.generate(message.getEncodedData() ?? message.getRawData());
  },
};
