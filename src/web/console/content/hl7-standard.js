// What HL7 calls its segments, fields and components. Each version is fetched when it is first needed.

/** @typedef {[name: string, dataType: string]} Definition */

/**
 * @typedef {object} Standard
 * @property {Record<string, [name: string, fields: Definition[]] | undefined>} segments
 * @property {Record<string, Definition[] | undefined>} types The components of each.
 */

/** @type {Map<string, Standard>} */
const loaded = new Map();

/**
 * MSH-12.1, or the usual version if that is not one of version 2.
 * @param {string} message
 */
function versionOf(message) {
  const header = message.trimStart().split(/[\r\n]/, 1)[0];
  return /^2\.\d(\.\d)?/.exec(header.split(header[3])[11] ?? "")?.[0] ?? "2.5.1";
}

/** @param {string} text */
export function isHl7(text) {
  return /^\s*MSH[^\w\s]/.test(text);
}

/**
 * Comes before these texts are shown. If it fails, they are shown without names.
 * @param {(string | null | undefined)[]} texts
 */
export async function loadStandards(texts) {
  const versions = new Set(texts.flatMap((text) => (text && isHl7(text) ? versionOf(text) : [])));
  const load = async (/** @type {string} */ version) =>
    loaded.has(version) || loaded.set(version, await (await fetch(`console/hl7/${version}`)).json());
  await Promise.allSettled([...versions].map(load));
}

/**
 * @param {string} message
 * @returns {Standard}
 */
export function standardOf(message) {
  return loaded.get(versionOf(message)) ?? { segments: {}, types: {} };
}
