// A message's encoding: brings other delimiters to the standard ones, and reads escape sequences.

const STANDARD = "|^~\\&";
/** What stands between the escape characters for each of the standard delimiters. */
const LETTERS = "FSRET";
const SEQUENCE = /\\[^\\]*\\/g;
/** The formatting commands of FT, which plain text can only leave out or turn into a line end. */
const HIGHLIGHT_OR_MARGIN = /^\\(?:H|N|\.(?:fi|nf|in|ti|sk)[ +\-\d]*)\\$/;
const NEW_LINE = /^\\\.(?:br|ce|sp)[ \d]*\\$/;
/** FHIR's strings cannot hold these. */
const CONTROL_CHARACTERS = /[\0-\x08\v\f\x0e-\x1f]/g;
const WITHOUT_CONTROL = /^[^\0-\x08\v\f\x0e-\x1f]*$/;
/** Only an embedded document is longer, and searching it would take most of the call's time. */
const LONGEST_SEARCHED = 1 << 20;

export class Encoding {
  /** @type {Hl7Message | undefined} */
  #scratch;

  /** @param {Hl7Message} message */
  constructor(message) {
    this.message = message;
    const separator = message.raw("MSH-1");
    const others = message.raw("MSH-2");
    this.delimiters = separator + (others === "^~&" ? "^~\0&" : others.slice(0, 4));
  }

  /**
   * A segment with the standard delimiters, so that nothing else needs to know of others.
   * @param {string} line
   */
  standardized(line) {
    const isDirty = line.length < LONGEST_SEARCHED && !WITHOUT_CONTROL.test(line);
    const text = isDirty ? line.replace(CONTROL_CHARACTERS, " ") : line;
    return this.delimiters === STANDARD ? text : this.#translated(text);
  }

  /** @param {string} text */
  unescaped(text) {
    return text.replace(SEQUENCE, (sequence) => this.#meaningOf(sequence));
  }

  /** @param {string} text */
  #translated(text) {
    const { delimiters } = this;
    let result = "";
    for (let at = 0; at < text.length; at++) {
      const role = delimiters.indexOf(text[at]);
      const escaped = role === 3 && text[at + 2] === text[at] ? LETTERS.indexOf(text[at + 1]) : -1;
      if (escaped >= 0) {
        result += asLiteral(delimiters[escaped] ?? "");
        at += 2;
      } else {
        result += role >= 0 ? STANDARD[role] : asLiteral(text[at]);
      }
    }
    return result;
  }

  /** @param {string} sequence */
  #meaningOf(sequence) {
    if (sequence.length === 3 && LETTERS.includes(sequence[1])) {
      return STANDARD[LETTERS.indexOf(sequence[1])];
    }
    if (NEW_LINE.test(sequence)) return "\n";
    if (HIGHLIGHT_OR_MARGIN.test(sequence)) return "";
    if (!/^\\(?:P|X[\da-f]+)\\$/i.test(sequence)) return sequence;

    // The host knows the message's character set, and its truncation character.
    this.#scratch ??= this.message.clone();
    const asWritten = sequence.replaceAll("\\", this.delimiters[3]);
    return this.#scratch.setRaw("MSH-10", asWritten).get("MSH-10").replace(CONTROL_CHARACTERS, " ");
  }
}

/** @param {string} character */
function asLiteral(character) {
  const role = character ? STANDARD.indexOf(character) : -1;
  return role < 0 ? character : `\\${LETTERS[role]}\\`;
}
