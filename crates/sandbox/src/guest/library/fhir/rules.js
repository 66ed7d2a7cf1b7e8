// Rules, each of which puts one field into one element. They are prepared when the library is loaded.

import { NULL } from "./v2/value.js";

/** @import { Conversion } from "./conversion.js" */
/** @import { Segment } from "./v2/segment.js" */
/** @import { Value } from "./v2/value.js" */

/** @typedef {Record<string, any>} Element A resource, or a part of one. */
/**
 * Makes an element's value of one repetition, or gives `undefined`.
 * @typedef {((value: Value, conversion: Conversion) => any) & { extension?: string }} Convert
 */
/** @typedef {[field: number, path: string, convert: Convert]} Row */
/** @typedef {(Rule[] | undefined)[]} Rules By the number of their field. */

/** A primitive value with extensions, which JSON keeps beside it under a name with `_`. */
export class Extended {
  /**
   * @param {unknown} value
   * @param {Element[]} extension
   */
  constructor(value, extension) {
    this.value = value;
    this.extension = extension;
  }
}

/**
 * @param {Element} holder
 * @param {string} name
 * @param {unknown} value
 */
export function set(holder, name, value) {
  if (typeof value === "object" && value instanceof Extended) {
    if (value.value !== undefined) holder[name] = value.value;
    holder[`_${name}`] = { extension: value.extension };
  } else if (value !== undefined) {
    holder[name] = value;
  }
}

/**
 * @param {Element} holder
 * @param {string} name
 * @param {unknown} item
 */
export function append(holder, name, item) {
  if (item !== undefined) (holder[name] ??= []).push(item);
}

export class Rule {
  /**
   * @param {string} owner such as `Patient`
   * @param {string} path such as `name[]`, which adds to a list, `period.start` or `reaction[0].severity`
   * @param {Convert} convert
   */
  constructor(owner, path, convert) {
    const steps = path.split(".").map((step) => {
      const [name, index] = step.split("[");
      return { name, isList: index !== undefined };
    });
    const { name, isList } = steps[steps.length - 1];
    this.owner = owner;
    this.parents = steps.length > 1 ? steps.slice(0, -1) : undefined;
    this.name = name;
    this.isList = isList;
    this.convert = convert;
    const element = `${owner}.${path.replace(/\[0?\]/g, "")}`;
    this.element = convert.extension ? `${element}(${convert.extension})` : element;
  }

  /**
   * @param {Segment} segment
   * @param {number} field
   * @param {Element} target
   * @param {Conversion} conversion
   */
  apply(segment, field, target, conversion) {
    const values = segment.repetitions(field);
    segment.element = this.element;
    let isMapped = values.length === 0 && segment.fields[field] === NULL;
    for (let at = 0; at < values.length && (this.isList || !isMapped); at++) {
      const value = values[at];
      const { read, children } = value;
      const result = this.convert(value, conversion);
      if (result !== undefined && this.#put(target, result)) {
        isMapped = true;
      } else {
        value.read = read;
        value.children = children;
      }
    }
    if (!isMapped) return;
    if (segment.elements[field]) segment.credit(field, this.element);
    else segment.elements[field] = this.element;
  }

  /**
   * The first field to fill an element keeps it. Another counts as mapped only if it agrees.
   * @param {Element} target
   * @param {unknown} result
   */
  #put(target, result) {
    const holder = this.parents ? holderIn(target, this.parents) : target;
    const present = holder[this.name];
    if (this.isList) {
      if (!present) holder[this.name] = Array.isArray(result) ? result : [result];
      else if (Array.isArray(result)) present.push(...result);
      else present.push(result);
    } else if (present === undefined) {
      set(holder, this.name, result);
    } else {
      return JSON.stringify(present) === JSON.stringify(result);
    }
    return true;
  }

  /**
   * Makes room, so that a site's rule wins.
   * @param {Element} target
   */
  vacate(target) {
    if (this.isList) return;
    let holder = target;
    for (const { name, isList } of this.parents ?? []) {
      holder = isList ? holder?.[name]?.[0] : holder?.[name];
    }
    delete holder?.[this.name];
    delete holder?.[`_${this.name}`];
  }
}

/**
 * @param {Element} target
 * @param {{ name: string, isList: boolean }[]} parents
 */
function holderIn(target, parents) {
  let holder = target;
  for (let at = 0; at < parents.length; at++) {
    const { name, isList } = parents[at];
    holder = isList ? (holder[name] ??= [{}])[0] : (holder[name] ??= {});
  }
  return holder;
}

/**
 * @param {string} owner
 * @param {Row[]} rows
 * @returns {Rules}
 */
export function rules(owner, rows) {
  /** @type {Rules} */
  const byField = Array.from({ length: Math.max(...rows.map(([field]) => field)) + 1 });
  for (const [field, path, convert] of rows) {
    (byField[field] ??= []).push(new Rule(owner, path, convert));
  }
  return byField;
}

/**
 * Maps a field only if the test holds.
 * @param {(segment: Segment) => unknown} test
 * @param {Convert} convert
 * @returns {Convert}
 */
export function when(test, convert) {
  /** @type {Convert} */
  const guarded = (value, conversion) =>
    test(value.segment) ? convert(value, conversion) : undefined;
  guarded.extension = convert.extension;
  return guarded;
}

/**
 * Maps a field only if a better one is empty.
 * @param {number} field
 * @param {Convert} convert
 */
export function unless(field, convert) {
  return when((segment) => !segment.peek(field), convert);
}

/**
 * Puts a converted value into an element that has more to it.
 * @param {Convert} convert
 * @param {(result: any, value: Value, conversion: Conversion) => unknown} wrap
 * @returns {Convert}
 */
export function within(convert, wrap) {
  return (value, conversion) => {
    const result = convert(value, conversion);
    return result === undefined ? undefined : wrap(result, value, conversion);
  };
}
