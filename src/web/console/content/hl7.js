// Reads HL7 v2 text into named segments and fields, for display. Values keep their escapes.

import { standardOf } from "./hl7-standard.js";

/** @import { Field, Section } from "./outline.js" */
/** @import { Definition, Standard } from "./hl7-standard.js" */
/** @typedef {{ field: string, component: string, repetition: string }} Delimiters */

/**
 * @param {string} text
 * @returns {Section[]}
 */
export function readHl7(text) {
  const message = text.trimStart();
  const delimiters = { field: message[3], component: message[4], repetition: message[5] };
  const standard = standardOf(message);
  /** @type {Map<string, number>} */
  const seen = new Map();
  return segments(message, delimiters.field, standard).map((line) => {
    const [kind, ...values] = line.split(delimiters.field);
    if (kind === "MSH") values.unshift(delimiters.field);
    const occurrence = (seen.get(kind) ?? 0) + 1;
    seen.set(kind, occurrence);
    const path = occurrence > 1 ? `${kind}[${occurrence}]` : kind;
    const [title, defined = []] = standard.segments[kind] ?? [];
    const hasSetId = defined[0]?.[0] === "Set ID";
    return {
      kind,
      path,
      name: title ?? (kind.startsWith("Z") ? "Local segment" : ""),
      identity: values.slice(hasSetId ? 1 : 0).join(delimiters.field),
      fields: values.flatMap((value, place) => {
        const [name = "", type = ""] = defined[place] ?? [];
        const names = standard.types[kind === "OBX" && type === "varies" ? values[1] : type];
        const field = { key: String(place + 1), path: `${path}-${place + 1}`, name, value };
        const holdsDelimiters = kind === "MSH" && place < 2;
        const parts = () => (holdsDelimiters ? [] : components(field, names, delimiters));
        return value ? [{ ...field, parts }] : [];
      }),
    };
  });
}

/**
 * Senders let line breaks into fields, so a line that opens no segment goes on in the one before
 * it, as does the text of an ADD segment. This follows the engine's `hl7/lines.rs`.
 * @param {string} message
 * @param {string} separator
 * @param {Standard} standard
 */
function segments(message, separator, standard) {
  const [header, ...rest] = message.replace(/[\r\n]\s*$/, "").split(/([\r\n]\s*)/);
  const found = [header];
  const usualEnd = lineEnd(rest[0] ?? "");
  for (let at = 0; at < rest.length; at += 2) {
    const [gap, line] = [rest[at], rest[at + 1]];
    const isUsual = ["\r", usualEnd].includes(lineEnd(gap));
    if (!opensSegment(line, separator, isUsual, standard)) found[found.length - 1] += gap + line;
    else if (line.startsWith(`ADD${separator}`)) found[found.length - 1] += line.slice(4);
    else found.push(line);
  }
  return found;
}

/** @param {string} gap */
function lineEnd(gap) {
  return gap.startsWith("\r\n") ? "\r\n" : gap.charAt(0);
}

/**
 * After an unusual line end only a known name does, since an address may go on with `USA|`.
 * @param {string} line
 * @param {string} separator
 * @param {boolean} followsUsualEnd
 * @param {Standard} standard
 */
function opensSegment(line, separator, followsUsualEnd, { segments: defined }) {
  const [name] = line.split(separator, 1);
  const isKnown = (/** @type {string} */ it) => Object.hasOwn(defined, it) || /^(ADD|Z\w{1,3})$/.test(it);
  if (name === line) return followsUsualEnd && name.length === 3 && isKnown(name);
  if (!followsUsualEnd) return isKnown(name);
  return /^[A-Z][A-Z\d]{2}$/.test(name) || isKnown(name) || Object.hasOwn(defined, name.toUpperCase());
}

/**
 * The components of each repetition. A field that is one plain value has none.
 * @param {Field} field
 * @param {Definition[] | undefined} names
 * @param {Delimiters} delimiters
 * @returns {Field[]}
 */
function components(field, names, delimiters) {
  const repetitions = field.value.split(delimiters.repetition);
  if (repetitions.length === 1 && !field.value.includes(delimiters.component)) return [];
  return repetitions.flatMap((repetition, index) => {
    const suffix = index > 0 ? `[${index + 1}]` : "";
    return repetition.split(delimiters.component).flatMap((value, place) => {
      const key = `${suffix}.${place + 1}`;
      return value ? [{ key, path: field.path + key, name: names?.[place]?.[0] ?? "", value }] : [];
    });
  });
}
