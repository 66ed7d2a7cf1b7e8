// PL, and the place within an NDL: a Location for each level, each a part of the one above it.

import { TERMINOLOGY } from "../tables/coding-systems.js";
import { fixedConcept } from "./codes.js";
import { entityId } from "./identifiers.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Element } from "../rules.js" */
/** @import { Value } from "../v2/value.js" */

/** @typedef {{ smallest: Element, reference: string }} Place */

/**
 * From the largest to the smallest: facility, building, floor, point of care, room and bed.
 * A point of care may be a ward, a clinic or a department, so it has no physical type.
 */
const LEVELS = [
  { place: 4, physicalType: "si" },
  { place: 7, physicalType: "bu" },
  { place: 8, physicalType: "lvl" },
  { place: 1, physicalType: undefined },
  { place: 2, physicalType: "ro" },
  { place: 3, physicalType: "bd" },
];
const PHYSICAL_TYPES = `${TERMINOLOGY}location-physical-type`;
const locationId = entityId("location");

/**
 * @param {Value} value
 * @param {number} offset of the point of care from the first component
 * @param {Conversion} conversion
 */
function levelsIn(value, offset, { transaction, systems, places }) {
  // Room 1 of one ward is not room 1 of another, so a level is known by all that is above it.
  let path = value.parts[offset + 3] ? "" : `4=${systems.sender}\n`;
  /** @type {Place | undefined} */
  let found;
  for (let level = 0; level < LEVELS.length; level++) {
    const { place, physicalType } = LEVELS[level];
    const designator = value.parts[place + offset - 1] ? value.part(place + offset) : undefined;
    const name = designator?.get(1) ?? designator?.get(2);
    if (!name) continue;
    path += `${place}=${name}\n`;
    const known = places.get(path);
    if (known) {
      found = known;
      continue;
    }
    /** @type {Element} */
    const smallest = {
      resourceType: "Location",
      name,
      mode: "instance",
      physicalType: physicalType && fixedConcept(PHYSICAL_TYPES, physicalType),
      partOf: found && { reference: found.reference },
    };
    found = { smallest, reference: transaction.addNamed(smallest, path, false) };
    places.set(path, found);
  }
  return found;
}

/**
 * @param {Value | undefined} value
 * @param {Conversion} conversion
 * @returns {Element | undefined}
 */
export function location(value, conversion) {
  if (!value) return undefined;
  const found = levelsIn(value, 0, conversion);
  const description = value.get(9);
  if (!found) return description ? { display: description } : undefined;

  const { smallest, reference } = found;
  if (description) smallest.description = description;
  const identifier = locationId(value.part(10), conversion);
  if (identifier && smallest.identifier.length === 1) smallest.identifier.unshift(identifier);
  return { reference };
}

/**
 * @param {Value} value
 * @param {Conversion} conversion
 */
export function locationInNdl(value, conversion) {
  const found = levelsIn(value, 3, conversion);
  return found && { reference: found.reference };
}
