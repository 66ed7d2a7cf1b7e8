// Turns a Java regular expression into a JavaScript one that matches the same text.

import { unsupported } from "../unsupported.js";

export const [CASE_INSENSITIVE, MULTILINE, LITERAL, DOTALL] = [2, 8, 16, 32];

/** @type {Record<string, number>} */
const INLINE_FLAGS = { i: CASE_INSENSITIVE, m: MULTILINE, s: DOTALL };

const LINE_END = "\\n\\r\\x85\\u2028\\u2029";
const NOT_INSIDE_CRLF = "(?!(?<=\\r)\\n)";
const BEFORE_LAST_LINE_END = `(?=(?:\\r\\n|[${LINE_END}])?$)${NOT_INSIDE_CRLF}`;
const WORD = "[\\p{L}\\p{Nd}_]";

/** @type {Record<string, string>} */
const SETS = {
  d: "0-9",
  w: "0-9A-Z_a-z",
  s: " \\t-\\r",
  h: " \\t\\xa0\\u1680\\u180e\\u2000-\\u200a\\u202f\\u205f\\u3000",
  v: "\\n-\\r\\x85\\u2028\\u2029",
  Alpha: "A-Za-z",
  Digit: "0-9",
  Alnum: "0-9A-Za-z",
  Upper: "A-Z",
  Lower: "a-z",
  Punct: "!-\\/:-@\\[-`\\{-~",
  Graph: "!-~",
  Print: " -~",
  Blank: " \\t",
  Space: " \\t-\\r",
  Cntrl: "\\x00-\\x1f\\x7f",
  XDigit: "0-9A-Fa-f",
  ASCII: "\\x00-\\x7f",
  InCombiningDiacriticalMarks: "\\u0300-\\u036f",
};

/** @type {Record<string, string>} */
const ANCHORS = {
  A: "^",
  z: "$",
  Z: BEFORE_LAST_LINE_END,
  R: `(?:\\r\\n|[${SETS.v}])`,
  b: `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
  B: `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
};

/** @type {Record<string, number>} */
const CONTROLS = { t: 9, n: 10, r: 13, f: 12, a: 7, e: 27 };

function refusal() {
  return unsupported(new Error("this Java regular expression is not valid, or not supported"));
}

/** @param {number} code */
function escaped(code) {
  return `\\u{${code.toString(16)}}`;
}

/** @param {string} text */
function quoted(text) {
  return text.replace(/[\0-/:-@[-`{-\x7f]/g, "\\$&");
}

class Translation {
  #source;
  #flags;
  #at = 0;

  /**
   * @param {string} source
   * @param {number} flags
   */
  constructor(source, flags) {
    const unquoted = () =>
      source.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (all, text) => quoted(text ?? "") || (text ?? all));
    this.#source = flags & LITERAL ? quoted(source) : unquoted();
    this.#flags = flags;
  }

  whole() {
    const translated = this.#alternatives();
    if (this.#at < this.#source.length) throw refusal();
    return translated;
  }

  /** @param {RegExp} pattern a sticky one */
  #take(pattern) {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#source);
    if (found) this.#at = pattern.lastIndex;
    return found;
  }

  #alternatives() {
    let translated = "";
    while (this.#at < this.#source.length && this.#source[this.#at] !== ")") {
      translated += this.#part();
    }
    return translated;
  }

  /** @returns {string} */
  #part() {
    // JavaScript refuses what follows a possessive quantifier, as it does a misplaced one.
    const operator = this.#take(/[|*+?]|\{\d+(?:,\d*)?\}/y);
    if (operator) return operator[0];
    if (this.#take(/\(/y)) return this.#group();
    if (this.#take(/\[/y)) return this.#characterClass();
    if (this.#take(/\./y)) return this.#flags & DOTALL ? "[^]" : `[^${LINE_END}]`;
    if (this.#take(/\{/y)) throw refusal();
    return this.#anchor() ?? this.#reference() ?? this.#set() ?? this.#literal();
  }

  #anchor() {
    const [found, letter] = this.#take(/[$^]|\\([AzZRbB])/y) ?? [];
    const isMultiline = this.#flags & MULTILINE;
    if (found === "^") return isMultiline ? `(?<![^${LINE_END}])${NOT_INSIDE_CRLF}(?!$)` : "^";
    if (found !== "$") return found && ANCHORS[letter];
    return isMultiline ? `(?![^${LINE_END}])${NOT_INSIDE_CRLF}` : BEFORE_LAST_LINE_END;
  }

  #reference() {
    const found = this.#take(/\\[1-9](?!\d)|\\k<\w+>/y);
    if (found && this.#flags & CASE_INSENSITIVE) throw refusal();
    return found?.[0];
  }

  #group() {
    const outer = this.#flags;
    const [, on, off = "", end] = this.#take(/\?([ims]*)(?:-([ims]+))?([:)])/y) ?? [];
    for (const flag of on ?? "") this.#flags |= INLINE_FLAGS[flag];
    for (const flag of off) this.#flags &= ~INLINE_FLAGS[flag];
    if (end === ")" && !this.#take(/(?=[*+?{])/y)) return "";
    if (end === ")") throw refusal();
    const kind = end ? "?:" : (this.#take(/\?(?:<?[=!]|<\w+>)/y)?.[0] ?? "");
    if (this.#take(/\?/y)) throw refusal();
    const inner = this.#alternatives();
    if (!this.#take(/\)/y)) throw refusal();
    this.#flags = outer;
    return `(${kind}${inner})`;
  }

  /** A named set of characters, as a class of its own. */
  #set() {
    const found = this.#take(/\\([dwshv])|\\(p)(?:\{(\w+)\}|(\w))/iy);
    if (!found) return undefined;
    const letter = found[1] ?? found[2];
    const name = found[3] ?? found[4] ?? letter.toLowerCase();
    const hasCase = /^(?:Upper|Lower|L[ult])$/.test(name);
    const isCategory = /^[CLMNPSZ][a-z]?$/.test(name);
    const set = isCategory ? `\\p{${name}}` : Object.hasOwn(SETS, name) && SETS[name];
    if (!set || (hasCase && this.#flags & CASE_INSENSITIVE)) throw refusal();
    return letter < "a" ? `[^${set}]` : `[${set}]`;
  }

  #characterClass() {
    const isNegated = this.#take(/\^/y) !== null;
    const sets = [];
    let ranges = "";
    do {
      if (this.#take(/\[|&&|$/y)) throw refusal();
      const set = this.#set();
      if (set) sets.push(set);
      else ranges += this.#range();
    } while (!this.#take(/\]/y));
    for (const set of sets) if (set[1] !== "^") ranges += set.slice(1, -1);
    const complements = sets.filter((set) => set[1] === "^");
    if (complements.length === 0) return isNegated ? `[^${ranges}]` : `[${ranges}]`;
    const any = [`[${ranges}]`, ...complements].join("|");
    return isNegated ? `(?:(?!${any})[^])` : `(?:${any})`;
  }

  #range() {
    const first = this.#character();
    const last = this.#take(/-(?![\][])/y) ? this.#character() : first;
    return this.#inEitherCase(first, last);
  }

  #literal() {
    const code = this.#character();
    return this.#flags & CASE_INSENSITIVE ? `[${this.#inEitherCase(code, code)}]` : escaped(code);
  }

  /**
   * Java ignores the case of ASCII letters only.
   * @type {(first: number, last: number) => string}
   */
  #inEitherCase(first, last) {
    let ranges = `${escaped(first)}-${escaped(last)}`;
    for (const a of this.#flags & CASE_INSENSITIVE ? [0x41, 0x61] : []) {
      const [from, to] = [Math.max(first, a), Math.min(last, a + 25)];
      if (from <= to) ranges += `${escaped(from ^ 0x20)}-${escaped(to ^ 0x20)}`;
    }
    return ranges;
  }

  #character() {
    const hex = this.#take(/\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|x\{([\da-fA-F]+)\})/y);
    if (hex) return parseInt(hex[1] ?? hex[2] ?? hex[3], 16);
    const octal = this.#take(/\\0([0-3][0-7]{2}|[0-7]{1,2})/y);
    if (octal) return parseInt(octal[1], 8);
    const control = this.#take(/\\([tnrfae])/y);
    if (control) return CONTROLS[control[1]];
    const plain = this.#take(/\\([^\dA-Za-z])|([^\\])/uy);
    if (!plain) throw refusal();
    return /** @type {number} */ ((plain[1] ?? plain[2]).codePointAt(0));
  }
}

/** @type {Map<string, RegExp>} */
const compiled = new Map();

/**
 * The expression is shared, so set its `lastIndex` before each use.
 * @param {string} source
 * @param {number} flags Java's
 * @param {"anywhere" | "start" | "whole"} where
 */
export function compile(source, flags = 0, where = "anywhere") {
  const key = `${where}${flags}/${source}`;
  let expression = compiled.get(key);
  if (expression) return expression;
  if (flags & ~(CASE_INSENSITIVE | MULTILINE | LITERAL | DOTALL)) throw refusal();
  const translated = new Translation(source, flags).whole();
  try {
    const anchored = where === "whole" ? `(?:${translated})$` : translated;
    expression = new RegExp(anchored, where === "anywhere" ? "gu" : "uy");
  } catch {
    throw refusal();
  }
  compiled.set(key, expression);
  return expression;
}
