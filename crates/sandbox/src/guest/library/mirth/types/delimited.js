// Mirth's serializer for delimited and fixed-width text.

import { Node, elementNode, textNode } from "../xml/node.js";
import { checkCharacters, parseDocument } from "../xml/parse.js";
import { documentText, unescaped } from "./text.js";

/** @import { Serializer, Settings } from "./text.js" */

const SHARED = {
  columnDelimiter: ",",
  recordDelimiter: "\\n",
  columnWidths: "",
  quoteToken: '"',
  escapeWithDoubleQuote: true,
  quoteEscapeToken: "\\",
};

export const DELIMITED_DEFAULTS = {
  serialization: { ...SHARED, columnNames: "", numberedRows: false, ignoreCR: true },
  deserialization: SHARED,
};

/** What Java takes for white space, at the end of a text. */
const PADDING = /[\t-\r\x1c- \u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000]/;

/** @param {Settings} settings */
function syntaxOf(settings) {
  /** @param {keyof typeof SHARED} name */
  const token = (name) => unescaped(settings[name] || SHARED[name]);
  const [quote, escape] = [token("quoteToken"), token("quoteEscapeToken")];
  return {
    column: token("columnDelimiter"),
    record: token("recordDelimiter"),
    widths: settings.columnWidths
      ? String(settings.columnWidths).split(",").map(Number)
      : undefined,
    quote,
    escape,
    escapedQuote: (settings.escapeWithDoubleQuote ? quote : escape) + quote,
    escapesEscape: !settings.escapeWithDoubleQuote,
  };
}

/** @typedef {ReturnType<typeof syntaxOf>} Syntax */

class Reader {
  at = 0;
  /** @type {Map<string, number>} Where each delimiter comes next, so that no text is searched twice. */
  upcoming = new Map();

  /**
   * @param {string} text
   * @param {Syntax} syntax
   */
  constructor(text, syntax) {
    this.text = text;
    this.syntax = syntax;
  }

  /** @param {string} token */
  take(token) {
    const isNext = this.text.startsWith(token, this.at);
    if (isNext) this.at += token.length;
    return isNext;
  }

  /** @param {string} delimiter */
  next(delimiter) {
    let found = this.upcoming.get(delimiter) ?? -1;
    if (found >= this.at) return found;
    found = this.text.indexOf(delimiter, this.at);
    this.upcoming.set(delimiter, found < 0 ? (found = this.text.length) : found);
    return found;
  }

  /** @param {number} end */
  upTo(end) {
    return this.text.slice(this.at, (this.at = end));
  }

  *records() {
    const widths = this.syntax.widths;
    while (this.at < this.text.length)
      yield widths ? this.fixedRecord(widths) : this.delimitedRecord();
  }

  /** @param {number[]} widths */
  fixedRecord(widths) {
    const line = this.upTo(this.next(this.syntax.record));
    const isEnded = this.take(this.syntax.record);
    const values = [];
    let start = 0;
    for (const width of widths) {
      let end = Math.min(start + width, line.length);
      while (end > start && PADDING.test(line[end - 1])) end--;
      values.push(line.slice(start, end));
      start += width;
      if (start > line.length || (start === line.length && isEnded)) break;
    }
    return values;
  }

  delimitedRecord() {
    const { column, record, quote } = this.syntax;
    const values = [];
    do {
      const quoted = this.take(quote) ? this.quoted() : "";
      values.push(quoted + this.upTo(Math.min(this.next(record), this.next(column))));
    } while (!this.take(record) && this.take(column));
    return values;
  }

  quoted() {
    const { quote, escape, escapedQuote, escapesEscape } = this.syntax;
    let value = "";
    while (this.at < this.text.length) {
      if (this.take(escapedQuote)) value += quote;
      else if (escapesEscape && this.take(escape + escape)) value += escape;
      else if (this.take(quote)) break;
      else value += this.text[this.at++];
    }
    return value;
  }
}

/**
 * @param {string} text
 * @param {Settings} settings
 */
export function recordsOf(text, settings) {
  return new Reader(settings.ignoreCR ? text.replaceAll("\r", "") : text, syntaxOf(settings));
}

/**
 * @param {string} text
 * @param {Settings} settings
 */
function read(text, settings) {
  const reader = recordsOf(text, settings);
  const names = settings.columnNames ? String(settings.columnNames).split(",") : [];
  const root = elementNode("", "delimited");
  /** @type {string[]} */
  const checked = [];
  for (const values of reader.records()) {
    const row = root.add(
      elementNode("", settings.numberedRows ? `row${root.children.length + 1}` : "row"),
    );
    values.forEach((value, index) => {
      checked[index] ??= elementNode("", names[index] ?? `column${index + 1}`).name;
      const column = row.add(new Node("element", checked[index], ""));
      if (value) column.add(textNode(value));
    });
  }
  return root;
}

/** Mirth follows the tags as they open and close, and does not look at how they nest. */
class Writer {
  text = "";
  isInRow = false;
  columns = 0;
  /** @type {string | undefined} The text of the column that is open. */
  value;

  /** @param {Syntax} syntax */
  constructor(syntax) {
    this.syntax = syntax;
  }

  /** @param {Node} element */
  element(element) {
    if (this.isInRow) this.value ??= "";
    else if (element.name.slice(0, 3).toLowerCase() === "row")
      [this.isInRow, this.columns] = [true, 0];
    for (const child of element.children) {
      if (child.kind === "element") this.element(child);
      else if (child.isText && this.value !== undefined) this.value += child.value;
    }
    if (this.value !== undefined) {
      this.text += this.column(this.value, this.columns++);
      this.value = undefined;
    } else if (this.isInRow) {
      this.text += this.syntax.record;
      this.isInRow = false;
    }
  }

  /**
   * A value is quoted only if it has a delimiter in it.
   * @param {string} value
   * @param {number} index
   */
  column(value, index) {
    const { column, record, widths, quote, escape, escapedQuote } = this.syntax;
    checkCharacters(value);
    if (widths) return value.slice(0, widths[index] ?? 0).padEnd(widths[index] ?? 0);
    const before = index > 0 ? column : "";
    if (!value.includes(column) && !value.includes(record)) return before + value;
    return (
      before +
      quote +
      value
        .split(escape)
        .join(escape + escape)
        .split(quote)
        .join(escapedQuote) +
      quote
    );
  }
}

/**
 * @param {Settings} reading
 * @param {Settings} writing
 * @returns {Serializer}
 */
export function delimitedSerializer(reading, writing) {
  /** @param {Node} root */
  const fromTree = (root) => {
    const writer = new Writer(syntaxOf(writing));
    writer.element(root);
    return writer.text;
  };
  return {
    toTree: (text) => read(text, reading),
    toXml: (text) => documentText(read(text, reading)),
    fromTree,
    fromXml: (xml) => fromTree(parseDocument(xml)),
  };
}
