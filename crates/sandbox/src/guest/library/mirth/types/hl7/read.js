// Reads HL7 v2 into Mirth's tree, as far as its segments.

import { elementNames, elementNode, isName } from "../../xml/node.js";
import { trimmed } from "../../xml/parse.js";
import { splitAtAny } from "../text.js";
import { ROOT, Segment, isHeader } from "./parts.js";

/** @import { Encoding } from "./parts.js" */

/**
 * @param {string} message
 * @param {import("../text.js").Settings} settings
 * @returns {Encoding}
 */
function encodingOf(message, { handleRepetitions, handleSubcomponents }) {
  let [field, characters] = ["|", "^~"];
  if (isHeader(message.slice(0, 3).toUpperCase())) {
    field = message[3];
    const given = message.slice(4, 8).split(field)[0];
    characters = given + characters.slice(given.length);
  }
  if (message.startsWith("^~&|", 4)) characters = "^~\\&";
  const repetition = handleRepetitions ? characters[1] : "";
  const subcomponent = handleSubcomponents ? characters.charAt(3) : "";
  return { field, characters, component: characters[0], repetition, subcomponent };
}

/**
 * @param {string} text
 * @param {string} delimiter between segments
 * @param {import("../text.js").Settings} settings
 */
export function readHl7(text, delimiter, settings) {
  const message = trimmed(text);
  if (message.length < 6) throw new Error("the message is too short to be HL7");
  const encoding = encodingOf(message, settings);
  const root = elementNode("", ROOT);
  const segments = [];
  for (const line of splitAtAny(message, delimiter)) {
    if (line === "") continue;
    const end = line.indexOf(encoding.field);
    let name = end < 0 ? line : line.slice(0, end);
    if (!elementNames.has(name)) name = checkedSegmentName(name);
    segments.push(new Segment(root, name, end < 0 ? name : name + line.slice(end), encoding));
  }
  root.made = segments;
  return root;
}

/** @param {string} text */
function checkedSegmentName(text) {
  const name = trimmed(text);
  if (!isName(name))
    throw new Error("a line of the message does not start with the name of a segment");
  elementNames.add(name);
  return name;
}
