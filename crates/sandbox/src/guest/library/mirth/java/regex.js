// `java.util.regex.Pattern` and `Matcher`.

import { javaArray } from "./arrays.js";
import { JavaObject, TEXT, asInt, asText, defineClass, javaException } from "./classes.js";
import { CASE_INSENSITIVE, DOTALL, LITERAL, MULTILINE, compile } from "./regex-syntax.js";
import { expanded, replaced, split } from "./regex-text.js";
import { asCharacters, javaString } from "./string.js";

class Pattern extends JavaObject {
  static CASE_INSENSITIVE = CASE_INSENSITIVE;
  static MULTILINE = MULTILINE;
  static LITERAL = LITERAL;
  static DOTALL = DOTALL;

  #source;
  #flags;

  /**
   * @param {string} source
   * @param {number} flags
   */
  constructor(source, flags) {
    super();
    compile(source, flags);
    this.#source = source;
    this.#flags = flags;
  }

  /** @type {(source: unknown, flags?: unknown) => Pattern} */
  static compile(source, flags = 0) {
    return new Pattern(asText(source), asInt(flags));
  }

  /** @type {(source: unknown, text: unknown) => boolean} */
  static matches(source, text) {
    return Pattern.compile(source).matcher(text).matches();
  }

  /** @param {unknown} text */
  static quote(text) {
    return javaString(`\\Q${asText(text).replaceAll("\\E", "\\E\\\\E\\Q")}\\E`);
  }

  [TEXT]() {
    return this.#source;
  }

  pattern() {
    return javaString(this.#source);
  }

  /** @param {unknown} text */
  matcher(text) {
    return new Matcher(asCharacters(text), (where) => compile(this.#source, this.#flags, where));
  }

  /** @type {(text: unknown, limit?: unknown) => unknown[]} */
  split(text, limit = 0) {
    const parts = split(asCharacters(text), compile(this.#source, this.#flags), asInt(limit));
    return javaArray(parts.map(javaString));
  }
}

class Matcher extends JavaObject {
  #text;
  #expression;
  /** @type {RegExpExecArray | null} */
  #match = null;
  #next = 0;
  #appended = 0;

  /**
   * @param {string} text
   * @param {(where: "anywhere" | "start" | "whole") => RegExp} expression
   */
  constructor(text, expression) {
    super();
    this.#text = text;
    this.#expression = expression;
  }

  /** @param {unknown} text */
  static quoteReplacement(text) {
    return javaString(asText(text).replace(/[$\\]/g, "\\$&"));
  }

  /** @type {(where: "anywhere" | "start" | "whole", from: number) => boolean} */
  #search(where, from) {
    const expression = this.#expression(where);
    expression.lastIndex = from;
    const match = (this.#match = expression.exec(this.#text));
    if (match) this.#next = match.index + Math.max(match[0].length, 1);
    return match !== null;
  }

  #found() {
    if (this.#match) return this.#match;
    throw javaException("java.lang.IllegalStateException", "No match found");
  }

  matches() {
    return this.#search("whole", 0);
  }

  lookingAt() {
    return this.#search("start", 0);
  }

  /** @param {unknown} from */
  find(from = this.#next) {
    return this.#search("anywhere", asInt(from));
  }

  /** @param {unknown} text */
  reset(text = this.#text) {
    [this.#text, this.#match, this.#next, this.#appended] = [asCharacters(text), null, 0, 0];
    return this;
  }

  /** @param {unknown} group its number or its name */
  group(group = 0) {
    const groups = (typeof group === "number" ? this.#found() : this.#found().groups) ?? {};
    if (!Object.hasOwn(groups, String(group))) {
      throw javaException("java.lang.IndexOutOfBoundsException", `No group ${group}`);
    }
    return javaString(Reflect.get(groups, String(group)));
  }

  groupCount() {
    const alwaysMatching = new RegExp(`|${this.#expression("anywhere").source}`, "u");
    return (alwaysMatching.exec("")?.length ?? 1) - 1;
  }

  /** @param {unknown} group */
  #span(group) {
    const match = this.#found();
    if (group === 0) return [match.index, match.index + match[0].length];
    const isWhole = this.#next > 0 && match[0] === this.#text;
    const expression = new RegExp(this.#expression(isWhole ? "whole" : "start"), "duy");
    expression.lastIndex = match.index;
    return expression.exec(this.#text)?.indices?.[asInt(group)] ?? [-1, -1];
  }

  /** @param {unknown} group */
  start(group = 0) {
    return this.#span(group)[0];
  }

  /** @param {unknown} group */
  end(group = 0) {
    return this.#span(group)[1];
  }

  /** @param {unknown} replacement */
  replaceAll(replacement) {
    return javaString(replaced(this.#text, this.#expression("anywhere"), asText(replacement)));
  }

  /** @param {unknown} replacement */
  replaceFirst(replacement) {
    return javaString(replaced(this.#text, this.#expression("anywhere"), asText(replacement), 1));
  }

  /** @type {(builder: any, replacement: unknown) => this} */
  appendReplacement(builder, replacement) {
    const before = this.#text.slice(this.#appended, this.start());
    builder.append(before + expanded(asText(replacement), this.#found()));
    this.#appended = this.end();
    return this;
  }

  /** @param {any} builder */
  appendTail(builder) {
    return builder.append(this.#text.slice(this.#appended));
  }
}

defineClass("java.util.regex.Pattern", Pattern);
defineClass("java.util.regex.Matcher", Matcher);
