// CSV rows, in which case, spaces and underscores in a column's name make no difference.

/** @param {string} name */
function plain(name) {
  return name.replace(/[\s_]/g, "").toLowerCase();
}

/**
 * @param {object} row
 * @param {string | symbol} key
 */
function columnFor(row, key) {
  if (typeof key !== "string") return undefined;
  return Object.keys(row).find((column) => plain(column) === plain(key));
}

/** As a row's prototype, it is asked only for the names that the row lacks. */
const otherSpellings = new Proxy(
  {},
  {
    get(target, key, row) {
      const column = key in target ? undefined : columnFor(row, key);
      return column === undefined ? Reflect.get(target, key, row) : row[column];
    },
    set: (target, key, value, row) => Reflect.set(target, columnFor(row, key) ?? key, value, row),
  },
);

/**
 * @template {CsvRow | CsvRow[]} Rows
 * @param {Rows} rows
 * @returns {Rows}
 */
export function withAnySpelling(rows) {
  if (!Array.isArray(rows)) return Object.setPrototypeOf(rows, otherSpellings);
  rows.forEach(withAnySpelling);
  return rows;
}
