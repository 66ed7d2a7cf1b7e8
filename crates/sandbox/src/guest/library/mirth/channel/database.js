// `DatabaseConnectionFactory`. Each query that the import could read has become a look-up.

import { asItems } from "../java/collections.js";
import { toJava } from "../java/values.js";
import { unsupported } from "../unsupported.js";
import { call, lookUp } from "./call.js";

const TIMESTAMP = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)(\.\d+)?([+-]\d\d:\d\d)?$/;
/** @type {Record<string, string>} */
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/**
 * A column's value as Java's driver writes it. `noFraction` ends a time in whole seconds.
 * @param {unknown} value
 */
function columnText(value, noFraction = "") {
  const [, day, time, fraction = noFraction, offset] = TIMESTAMP.exec(String(value)) ?? [];
  if (typeof value === "object" || offset) {
    throw unsupported(new Error("have the query give an array, JSON or a zoned time as text"));
  }
  return day ? `${day} ${time}${fraction}` : String(value);
}

/**
 * The message that a Database Reader makes of a row.
 * @param {Record<string, unknown>} row
 */
export function rowAsXml(row) {
  const entity = (/** @type {string} */ sign) => ENTITIES[sign] ?? `&#${sign.codePointAt(0)};`;
  const present = Object.entries(row).filter(([, value]) => value !== null);
  const lines = present.map(([column, value]) => {
    const name = column.toLowerCase().replace(/^[^\p{L}_]|[^\p{L}\d_.-]/gu, "_");
    const text = columnText(value, ".0").replace(/[&<>\r\x7f-\x9f\u{10000}-\u{10ffff}]/gu, entity);
    return text ? `    <${name}>${text}</${name}>\n` : `    <${name}/>\n`;
  });
  return `<?xml version="1.0" encoding="UTF-8" standalone="no"?>\n<result>\n${lines.join("")}</result>\n`;
}

export class ResultSet {
  #rows;
  #at = -1;
  #wasNull = false;

  /** @param {Record<string, unknown>[]} rows */
  constructor(rows) {
    this.#rows = rows;
  }

  size() {
    return this.#rows.length;
  }

  next() {
    return ++this.#at < this.#rows.length;
  }

  first() {
    this.beforeFirst();
    return this.next();
  }

  beforeFirst() {
    this.#at = -1;
  }

  wasNull() {
    return this.#wasNull;
  }

  /** @param {unknown} column Its name, or its place from 1. */
  #value(column) {
    const cells = Object.entries(this.#rows[this.#at] ?? {});
    const name = String(column).toLowerCase();
    const cell =
      typeof column === "number"
        ? cells[column - 1]
        : cells.find(([key]) => key.toLowerCase() === name);
    if (!cell) throw new Error("the result has no such row or column");
    this.#wasNull = cell[1] === null;
    return cell[1];
  }

  /** @param {unknown} column */
  getString(column) {
    const value = this.#value(column);
    if (typeof value === "boolean") return toJava(value ? "t" : "f");
    return value === null ? null : toJava(columnText(value));
  }

  /** @param {unknown} column */
  getDouble(column) {
    return Number(this.#value(column));
  }

  /** @param {unknown} column */
  getInt(column) {
    return Math.trunc(this.getDouble(column));
  }

  /** @param {unknown} column */
  getLong(column) {
    return this.getInt(column);
  }

  /** @param {unknown} column */
  getBoolean(column) {
    return ["true", "1"].includes(String(this.#value(column)));
  }

  close() {}
}

/**
 * In `queries`, `${}` stands where a script pastes a value into the SQL: a text between quotes, or else
 * a number. A quote in a text, which would let it change the query, fits neither.
 * @param {string} sql
 */
function lookupFor(sql) {
  for (const [shape, name] of Object.entries(call.channel.queries ?? {})) {
    const fixed = shape.split("${}").map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
    const pattern = fixed.reduce(
      (before, part) => before + (before.endsWith("'") ? "((?:[^']|'')*)" : "(-?[\\d.]+)") + part,
    );
    const pasted = new RegExp(`^${pattern}$`).exec(sql)?.slice(1);
    if (pasted) return { name, pasted: pasted.map((value) => value.replaceAll("''", "'")) };
  }
  throw unsupported(new Error("the SQL fits none of the `queries` in channel.js"));
}

export class DatabaseConnection {
  /**
   * @param {unknown} sql
   * @param {unknown} [parameters]
   */
  executeCachedQuery(sql, parameters = []) {
    const { name, pasted } = lookupFor(String(sql));
    const given = [...pasted, ...asItems(parameters)];
    const values = given.map((value, at) => [`p${at + 1}`, value === null ? null : String(value)]);
    return new ResultSet(lookUp(name, Object.fromEntries(values)));
  }

  setAutoCommit() {}
  commit() {}
  close() {}
}

export const DatabaseConnectionFactory = {
  createDatabaseConnection: () => new DatabaseConnection(),
};
