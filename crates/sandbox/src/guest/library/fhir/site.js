// Runs a site's own mappings of fields and segments.

/** @import { SegmentMapping } from "pathways:fhir" */
/** @import { Conversion } from "./conversion.js" */
/** @import { Element } from "./rules.js" */
/** @import { Segment } from "./v2/segment.js" */

/**
 * Runs those of a segment's site rules that have yet to run.
 * @param {Segment} segment
 * @param {Conversion} conversion
 */
export function applySiteRules(segment, conversion) {
  segment.siteRules?.forEach((rule, field) => {
    if (!rule || !segment.fields[field] || segment.applied?.has(field)) return;
    const target = conversion.current[rule.owner];
    if (!target) {
      const reason = `no ${rule.owner} comes before it`;
      for (const value of segment.repetitions(field)) value.refuse(reason);
      return;
    }
    // What stands there is replaced only by a value, so the rule is tried on nothing first.
    /** @type {Element} */
    const made = {};
    rule.apply(segment, field, made, conversion);
    if (Object.keys(made).length > 0) rule.vacate(target);
    merge(target, made, rule.parents ?? []);
  });
}

/**
 * @param {Element} target
 * @param {Element} made
 * @param {{ name: string, isList: boolean }[]} parents
 */
function merge(target, made, [parent, ...deeper]) {
  for (const [name, value] of Object.entries(made)) {
    if (target[name] === undefined) target[name] = value;
    else if (!parent) target[name] = [...target[name], ...value];
    else if (parent.isList) merge(target[name][0], value[0], deeper);
    else merge(target[name], value, deeper);
  }
}

/**
 * Gives a segment to the site's function, in place of the built-in mapping.
 * @param {SegmentMapping} mapping
 * @param {Segment} segment
 * @param {Conversion} conversion
 */
export function applySiteMapping(mapping, segment, conversion) {
  /** @type {Set<string>} */
  const types = new Set();
  /** @type {Set<number>} */
  const fields = new Set();
  /** @param {number} field */
  const repetitions = (field) => (fields.add(field), segment.repetitions(field));
  /** @type {(field: number, convert: Function) => any[]} */
  const all = (field, convert) =>
    repetitions(field).flatMap((value) => convert(value, conversion) ?? []);

  mapping(
    {
      name: segment.name,
      get: (field, component = 1) => repetitions(field)[0]?.get(component),
      first(field, convert) {
        const [value] = repetitions(field);
        return value && /** @type {Function} */ (convert)(value, conversion);
      },
      all(field, convert) {
        const results = all(field, convert);
        return results.length > 0 ? results : undefined;
      },
    },
    {
      current: (type) => (types.add(type), /** @type {any} */ (conversion.current[type])),
      reference: (type) => conversion.reference(type),
      add: (resource) => (types.add(resource?.resourceType), add(resource, segment, conversion)),
    },
  );
  const element = types.size > 0 ? [...types].join(", ") : "the site's mapping";
  for (const field of fields) segment.credit(field, element);
}

/**
 * @param {Element} resource
 * @param {Segment} segment
 * @param {Conversion} conversion
 */
function add(resource, segment, conversion) {
  if (typeof resource?.resourceType !== "string") {
    throw new TypeError("add() takes a resource, which has a resourceType");
  }
  conversion.open(resource);
  const [identifier] = resource.identifier ?? [];
  if (identifier?.system && identifier.value) return conversion.save(resource, identifier, true);
  return conversion.saveBy(resource, [segment.line], true);
}
