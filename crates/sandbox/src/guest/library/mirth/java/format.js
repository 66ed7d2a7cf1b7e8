// `String.format` and `DecimalFormat`, as a server in the United States has them.

import { unsupported } from "../unsupported.js";
import { javaText, toJava } from "./boxing.js";
import { JavaObject, TEXT, asText, classNameOf, defineClass, javaException } from "./classes.js";
import { BigDecimal } from "./decimal.js";
import { Collection, asItems } from "./lists.js";
import { Double, Integer, JavaNumber, Long } from "./numbers.js";
import { JavaString, asCharacters } from "./string.js";

/** @type {(digits: string, size: number) => string} */
function grouped(digits, size) {
  return digits.replace(new RegExp(`\\B(?=(?:\\d{${size}})+$)`, "g"), ",");
}

/** @type {(conversion: string, value: any) => Error} */
function mismatch(conversion, value) {
  const detail = `${conversion} != ${classNameOf(value)}`;
  return javaException("java.util.IllegalFormatConversionException", detail);
}

/** @type {(conversion: string, value: any, precision: number) => string} */
function numberText(conversion, value, precision) {
  if (conversion === "f") {
    if (!(value instanceof Double || value instanceof BigDecimal)) throw mismatch("f", value);
    const sign = value[TEXT]().startsWith("-") ? "-" : "";
    return (
      sign + new BigDecimal(value[TEXT]()).abs().setScale(precision, "HALF_UP").toPlainString()
    );
  }
  if (!(value instanceof Integer || value instanceof Long)) throw mismatch(conversion, value);
  if (conversion === "d") return value[TEXT]();
  return BigInt.asUintN(value instanceof Long ? 64 : 32, BigInt(value[TEXT]())).toString(16);
}

/** @type {(number: string, flags: string, width: number) => string} */
function withFlags(number, flags, width) {
  const [, minus, whole, fraction] = /^(-?)(\w+)(.*)/.exec(number) ?? [];
  const sign = minus || (flags.includes("+") ? "+" : "");
  const digits = (flags.includes(",") ? grouped(whole, 3) : whole) + fraction;
  return sign + digits.padStart(flags.includes("0") ? width - sign.length : 0, "0");
}

/** @type {(pattern: unknown, ...values: unknown[]) => JavaString} */
function format(pattern, ...given) {
  const values = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  const specifier = /%(?:(\d+)\$)?([-+,0]*)(\d*)(?:\.(\d+))?(.?)/g;
  let next = 0;
  const text = asText(pattern).replace(specifier, (all, place, flags, width, precision, letter) => {
    if (all === "%%" || all === "%n") return all === "%n" ? "\n" : "%";
    const at = place ? place - 1 : next++;
    const isKnown = /^[dfxX]$/.test(letter) || (/^[sS]$/.test(letter) && /^-?$/.test(flags));
    if (!isKnown || at >= values.length) {
      throw unsupported(new Error("String.format takes only %s, %d, %f and %x, each with a value"));
    }
    const [value, conversion] = [toJava(values[at]), letter.toLowerCase()];
    const written =
      conversion === "s" || value === null
        ? javaText(value).slice(0, precision)
        : withFlags(numberText(conversion, value, Number(precision ?? 6)), flags, Number(width));
    const cased = letter === conversion ? written : written.toUpperCase();
    return flags.includes("-") ? cased.padEnd(width) : cased.padStart(width);
  });
  return new JavaString(text);
}

class DecimalFormat extends JavaObject {
  #parts;
  /** @type {unknown} */
  #mode = "HALF_EVEN";

  /** @param {unknown} pattern */
  constructor(pattern = "#,##0.###") {
    super();
    const form = /^(?<prefix>[$ ]*)(?<whole>[#,]*[0,]*)(?:\.(?<fraction>0+#*|#+))?(?<suffix> *)$/;
    const parts = form.exec(asText(pattern))?.groups;
    if (!parts || !(parts.whole || parts.fraction)) {
      throw unsupported(new Error("DecimalFormat takes only patterns such as #,##0.00"));
    }
    this.#parts = parts;
  }

  /** @param {unknown} mode */
  setRoundingMode(mode) {
    this.#mode = mode;
  }

  /** @param {unknown} value */
  format(value) {
    const { prefix, whole, fraction = "", suffix } = this.#parts;
    const number = value instanceof JavaNumber ? value : toJava(value);
    if (!(number instanceof JavaNumber)) {
      const detail = "Cannot format given Object as a Number";
      throw javaException("java.lang.IllegalArgumentException", detail);
    }
    const [digits, places = ""] = this.#rounded(number, fraction.length).split(".");
    const zeros = (/** @type {string} */ part) => part.split("0").length - 1;
    const after = places.replace(/0+$/, "").padEnd(zeros(fraction), "0");
    const hasLeadingZero = !after || (fraction !== "" && whole !== "" && zeros(fraction) === 0);
    const least = Math.max(zeros(whole), hasLeadingZero ? 1 : 0);
    const before = digits.replace(/^0/, "").padStart(least, "0");
    const groupSize = whole.includes(",") ? whole.length - whole.lastIndexOf(",") - 1 : 0;
    const text = (groupSize ? grouped(before, groupSize) : before) + (after && `.${after}`);
    return new JavaString((number[TEXT]().startsWith("-") ? "-" : "") + prefix + text + suffix);
  }

  /**
   * Without its sign. A double's shortest digits count, and its exact value settles a tie.
   * @type {(number: JavaNumber, places: number) => string}
   */
  #rounded(number, places) {
    const shortest = new BigDecimal(number[TEXT]());
    const needsRounding = number instanceof Double && shortest.scale() > places;
    const decimal = needsRounding ? new BigDecimal(number) : shortest;
    return String(decimal.setScale(places, this.#mode).abs().toPlainString());
  }
}

defineClass("java.text.DecimalFormat", DecimalFormat);

Object.assign(JavaString, {
  format,
  /** @param {unknown} value */
  valueOf: (value) => new JavaString(javaText(value)),
  /** @type {(separator: unknown, ...values: unknown[]) => JavaString} */
  join(separator, ...values) {
    const isOneList = values[0] instanceof Collection || Array.isArray(values[0]);
    const parts = isOneList ? asItems(values[0]) : values;
    return new JavaString(parts.map(asCharacters).join(asCharacters(separator)));
  },
});
