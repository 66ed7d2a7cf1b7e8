// Reads a Velocity template into a tree. Whatever Velocity might read otherwise is refused.

import { unsupported } from "../unsupported.js";

/**
 * @typedef {{ kind: string, [part: string]: any }} Node
 */

const NAME = /[A-Za-z_][\w-]*/y;
const DIRECTIVE = /(\\*)#(?:\{(\w+)\}|([A-Za-z_@]\w*))/y;
const OURS = ["if", "elseif", "else", "end", "set", "foreach"];
const OTHERS = /^(?:@|(?:macro|parse|include|evaluate|define|break|stop)$)/;
const REST_OF_LINE = /[ \t]*(?:\r\n|\r|\n)/y;

/** Velocity takes these for the call of a macro or for a mistake, or drops some of their characters. */
const ODDITIES = [
  /#\*|#\[\[|\\+#[#*[{]/y,
  /#\{?[A-Za-z_]\w*\}?\s*\(/y,
  /\$\\[\\!]|#\\[\\$]|\$!(?!\{?[A-Za-z_])/y,
  /[$#]+(?:#[#*[]|[ \t]*#\{?(?:if|else|end|set|foreach))/y,
];

/** From the weakest to the strongest. */
const OPERATORS = [
  /\s*(\|\||or\b)/y,
  /\s*(&&|and\b)/y,
  /\s*(==|!=|eq\b|ne\b)/y,
  /\s*(<=|>=|<|>|[lg][te]\b)/y,
  /\s*(\+|-(?!\d))/y,
];

function refusal() {
  return unsupported(
    new Error("the template is not valid Velocity, or uses what is not supported"),
  );
}

class Parser {
  #text;
  #at = 0;
  /** Velocity drops the indentation of a directive that starts a line, and that line's end. */
  #startsLine = true;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  template() {
    const { nodes, closer } = this.#block();
    if (closer) throw refusal();
    return nodes;
  }

  /** @param {RegExp} pattern a sticky one */
  #take(pattern) {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text);
    if (found) this.#at = pattern.lastIndex;
    return found;
  }

  /** @param {RegExp} pattern */
  #expect(pattern) {
    const found = this.#take(pattern);
    if (!found) throw refusal();
    return found;
  }

  /** @returns {{ nodes: Node[], closer?: string }} up to `#elseif`, `#else` or `#end` */
  #block() {
    const nodes = [];
    while (this.#at < this.#text.length) {
      const startedLine = this.#startsLine;
      const name = this.#directiveName();
      if (name === "end" || name === "else" || name === "elseif") return { nodes, closer: name };
      nodes.push(name ? this.#directive(name, startedLine) : this.#content());
    }
    return { nodes };
  }

  #directiveName() {
    const start = this.#at;
    if (this.#startsLine) this.#take(/[ \t]*/y);
    const [, slashes, braced, plain] = this.#take(DIRECTIVE) ?? [];
    const name = braced ?? plain ?? "";
    if (OTHERS.test(name) || (slashes?.length > 1 && OURS.includes(name))) throw refusal();
    if (!slashes && OURS.includes(name)) return name;
    this.#at = start;
    return undefined;
  }

  /** @returns {Node} */
  #content() {
    const text = (/** @type {string} */ value) => ({ kind: "text", value });
    this.#startsLine = false;
    if (this.#take(/##[^\r\n]*(?:\r\n|\r|\n)?/y)) {
      this.#startsLine = true;
      return text("");
    }
    if (this.#take(/#\*[^]*?\*#/y)) return text("");
    const raw = this.#take(/#\[\[([^]*?)\]\]#|\\(#(?:if|elseif|else|end|set|foreach)\b)/y);
    if (raw) return text(raw[1] ?? raw[2]);
    if (ODDITIES.some((it) => this.#take(it))) throw refusal();
    const slashes = this.#take(/\\*(?=\$!?\{?[A-Za-z_])/y);
    if (slashes) return { ...this.#reference(), slashes: slashes[0].length };
    const [plain] = this.#expect(/[^$#\\\r\n]*(?:\r\n|\r|\n)|[^$#\\\r\n]+|\\+|[^]/y);
    this.#startsLine = /[\r\n]$/.test(plain);
    return text(plain);
  }

  /** @type {(name: string, startedLine: boolean) => Node} */
  #directive(name, startedLine) {
    const node = name === "set" ? this.#set() : name === "if" ? this.#if() : this.#foreach();
    this.#startsLine = startedLine && this.#take(REST_OF_LINE) !== null;
    return node;
  }

  #body() {
    this.#startsLine = this.#take(REST_OF_LINE) !== null || this.#startsLine;
    return this.#block();
  }

  #set() {
    const [, plain, braced] = this.#expect(
      /[ \t]*\(\s*\$(?:([A-Za-z_][\w-]*)|\{([A-Za-z_][\w-]*)\})\s*=/y,
    );
    return { kind: "set", name: plain ?? braced, value: this.#untilParenthesis() };
  }

  /** @returns {Node} */
  #if() {
    this.#expect(/\s*\(/y);
    const condition = this.#untilParenthesis();
    const { nodes, closer } = this.#body();
    if (!closer) throw refusal();
    if (closer === "elseif") return { kind: "if", condition, nodes, otherwise: [this.#if()] };
    return { kind: "if", condition, nodes, otherwise: closer === "else" ? this.#untilEnd() : [] };
  }

  #foreach() {
    const [, name] = this.#expect(/\s*\(\s*\$([A-Za-z_][\w-]*)\s+in\b/y);
    this.#startsLine = false;
    return { kind: "foreach", name, items: this.#untilParenthesis(), nodes: this.#untilEnd() };
  }

  #untilEnd() {
    const { nodes, closer } = this.#body();
    if (closer !== "end") throw refusal();
    return nodes;
  }

  #untilParenthesis() {
    const value = this.#expression();
    this.#expect(/\s*\)/y);
    return value;
  }

  /** @returns {Node} */
  #reference() {
    const start = this.#at;
    const [, quiet, brace] = this.#expect(/\$(!?)(\{?)/y);
    const [name] = this.#expect(NAME);
    const steps = [];
    for (let step; (step = this.#step());) steps.push(step);
    const otherwise = brace && this.#take(/\|/y) ? this.#expression() : undefined;
    if (brace) this.#expect(/\}/y);
    else if (this.#take(/\{/y)) throw refusal();
    const source = this.#text.slice(start, this.#at);
    return { kind: "reference", name, steps, otherwise, isQuiet: quiet !== "", source };
  }

  /** A property, a method's call or an index. */
  #step() {
    if (this.#take(/\[/y)) {
      const index = this.#expression();
      this.#expect(/\s*\]/y);
      return { name: "get", values: [index] };
    }
    if (!this.#take(/\.(?=[A-Za-z_])/y)) return undefined;
    const [name] = this.#expect(NAME);
    return this.#take(/\(/y) ? { name, values: this.#list(/\s*\)/y) } : { name };
  }

  /** @param {RegExp} end */
  #list(end) {
    const values = [];
    while (!this.#take(end)) {
      if (values.length > 0) this.#expect(/\s*,/y);
      values.push(this.#expression());
    }
    return values;
  }

  /** @returns {Node} */
  #expression(strength = 0) {
    if (strength === OPERATORS.length) return this.#operand();
    let left = this.#expression(strength + 1);
    for (let found; (found = this.#take(OPERATORS[strength]));) {
      left = { kind: "operation", operator: found[1], left, right: this.#expression(strength + 1) };
    }
    return left;
  }

  /** @returns {Node} */
  #operand() {
    this.#take(/\s*/y);
    if (this.#take(/!|not\b/y)) return { kind: "not", value: this.#operand() };
    if (this.#take(/\(/y)) return this.#untilParenthesis();
    if (this.#take(/\[/y)) return { kind: "list", values: this.#list(/\s*\]/y) };
    const single = this.#take(/'((?:[^']|'')*)'/y);
    if (single) return { kind: "text", value: single[1].replaceAll("''", "'") };
    const double = this.#take(/"((?:[^"\\]|""|\\[^u"])*)"/y);
    if (double) return { kind: "quoted", nodes: parse(double[1].replaceAll('""', '"')) };
    const constant = this.#take(/(?:true|false|-?\d{1,9}(?![\d.]))\b/y);
    return constant
      ? { kind: "constant", value: JSON.parse(constant[0].replace(/\b0+\B/, "")) }
      : this.#reference();
  }
}

/**
 * @param {string} template
 * @returns {Node[]}
 */
export function parse(template) {
  return new Parser(template).template();
}
