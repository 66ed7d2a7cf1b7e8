// `pathways:mirth` runs the channels that `pathways import mirth` writes, in the way that Mirth ran them.

import * as java from "./java/globals.js";
import * as xml from "./xml/globals.js";
import { call, setting } from "./channel/call.js";
import * as own from "./channel/globals.js";
import { runCall } from "./channel/run.js";
import { clearScope, shareWithEveryScope } from "./channel/scope.js";
import { prepareTypes } from "./channel/transformer.js";
import { setTimeZone } from "./java/zone.js";

export { inventory } from "./inventory.js";
export { dataType, resetXml } from "./types/index.js";

shareWithEveryScope({ ...xml, ...java, ...own });
setTimeZone(() => setting("timeZone") || "UTC");

/**
 * The transform of a channel. It also serves as the `transform` and `onReply` of its destinations.
 * @param {import("./channel/description.js").Channel} description
 */
export function channel(description) {
  clearScope();
  prepareTypes([description.source, ...description.destinations]);
  return (/** @type {unknown} */ input) => {
    call.channel = description;
    return runCall(input);
  };
}
