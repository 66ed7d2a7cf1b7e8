// Java's base64, URL encoding, digests and UUIDs.

import { randomValues } from "../../../prelude/random.js";
import { host } from "../../../prelude/host.js";
import { unsupported } from "../unsupported.js";
import { ByteArray, asBytes, byteArray, decode, encode } from "./arrays.js";
import { JavaObject, TEXT, asText, defineClass, javaException, javaString } from "./classes.js";

/** @type {(bytes: unknown, form: string) => string} */
function written(bytes, form) {
  return host("encoding.write", asBytes(bytes), form);
}

/** @param {unknown} value text, or its bytes */
function textOf(value) {
  return value instanceof ByteArray ? decode(asBytes(value), "ISO-8859-1") : asText(value);
}

/** @param {string} digits without padding. Bits that are left over are dropped, as in Java. */
function fromDigits(digits) {
  const padded = digits.padEnd(Math.ceil(digits.length / 4) * 4, "A");
  return byteArray(
    host("encoding.fromBase64", padded).subarray(0, Math.floor(digits.length * 0.75)),
  );
}

/**
 * Apache's decoder skips whatever is not base64, and stops at the first `=`.
 * @param {unknown} value
 */
export function decodeLeniently(value) {
  const text = textOf(value).split("=", 1)[0].replaceAll("-", "+").replaceAll("_", "/");
  return fromDigits(text.replace(/[^A-Za-z\d+/]+/g, ""));
}

/** @param {unknown} value */
function decodeStrictly(value) {
  const text = textOf(value);
  const digits = text.replace(/==?$/, "");
  const isWhole = digits === text ? text.length % 4 !== 1 : text.length % 4 === 0;
  if (isWhole && !/[^A-Za-z\d+/]/.test(digits)) return fromDigits(digits);
  throw javaException("java.lang.IllegalArgumentException", "Illegal base64 character");
}

/**
 * In lines of 76 characters, each ended by CR LF.
 * @param {unknown} bytes
 */
export function encodeInLines(bytes) {
  return written(bytes, "base64").replace(/.{1,76}/g, "$&\r\n");
}

/** @type {(bytes: Uint8Array, algorithm: unknown, form: string) => any} */
export function digest(bytes, algorithm, form) {
  const name = asText(algorithm).replace(/^SHA$/i, "SHA-1");
  if (/^(?:MD5|SHA-?(?:1|256|384|512))$/i.test(name))
    return host("encoding.hash", bytes, name, form);
  throw unsupported(new Error("the digest must be MD5, SHA-1, SHA-256, SHA-384 or SHA-512"));
}

class MessageDigest extends JavaObject {
  #algorithm;
  #bytes = new Uint8Array();

  /** @param {unknown} algorithm */
  constructor(algorithm) {
    super();
    this.#algorithm = algorithm;
  }

  /** @param {unknown} algorithm */
  static getInstance(algorithm) {
    return new MessageDigest(algorithm);
  }

  /** @type {(bytes: unknown, from?: number, length?: number) => void} */
  update(bytes, from = 0, length = Infinity) {
    const [before, more] = [this.#bytes, asBytes(bytes).subarray(from, from + length)];
    this.#bytes = new Uint8Array(before.length + more.length);
    this.#bytes.set(before);
    this.#bytes.set(more, before.length);
  }

  reset() {
    this.#bytes = new Uint8Array();
  }

  /** @param {unknown} last */
  digest(last = []) {
    this.update(last);
    const result = digest(this.#bytes, this.#algorithm, "bytes");
    this.reset();
    return byteArray(result);
  }
}

class Uuid extends JavaObject {
  #text = randomValues.randomUUID();

  static randomUUID() {
    return new Uuid();
  }

  [TEXT]() {
    return this.#text;
  }
}

/** @param {string} algorithm */
function hexDigest(algorithm) {
  return (/** @type {unknown} */ data) => {
    const bytes = data instanceof ByteArray ? asBytes(data) : encode(asText(data));
    return javaString(digest(bytes, algorithm, "hex"));
  };
}

/** @param {unknown} bytes */
const toBase64 = (bytes) => javaString(written(bytes, "base64"));
/** @param {unknown} bytes */
const toBase64Bytes = (bytes) => toBase64(bytes).getBytes();

const ENCODER = { encodeToString: toBase64, encode: toBase64Bytes };
const DECODER = { decode: decodeStrictly };

defineClass("java.util.UUID", Uuid);
defineClass("java.security.MessageDigest", MessageDigest);
defineClass("java.util.Base64.Encoder", ENCODER);
defineClass("java.util.Base64.Decoder", DECODER);
defineClass("java.util.Base64", { getEncoder: () => ENCODER, getDecoder: () => DECODER });
defineClass("java.net.URLEncoder", {
  /** @type {(text: unknown, charset?: unknown) => unknown} */
  encode(text, charset) {
    const escaped = (/** @type {string} */ run) =>
      host("encoding.write", encode(run, charset), "hex").toUpperCase().replace(/../g, "%$&");
    return javaString(
      asText(text)
        .replace(/[^\w.* -]+/g, escaped)
        .replaceAll(" ", "+"),
    );
  },
});
defineClass("java.net.URLDecoder", {
  /** @type {(text: unknown, charset?: unknown) => unknown} */
  decode(text, charset) {
    const plain = asText(text)
      .replaceAll("+", " ")
      .replace(/(?:%[\da-f]{2})+|%/gi, (run) => {
        if (run === "%") throw javaException("java.lang.IllegalArgumentException", "URLDecoder");
        return decode(
          Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16)),
          charset,
        );
      });
    return javaString(plain);
  },
});
defineClass("org.apache.commons.codec.binary.Base64", {
  encodeBase64: (/** @type {unknown} */ bytes, isInLines = false) =>
    isInLines ? javaString(encodeInLines(bytes)).getBytes() : toBase64Bytes(bytes),
  encodeBase64String: toBase64,
  decodeBase64: decodeLeniently,
});
defineClass("org.apache.commons.codec.binary.Hex", {
  encodeHexString: (/** @type {unknown} */ bytes) => javaString(written(bytes, "hex")),
});
defineClass("org.apache.commons.codec.digest.DigestUtils", {
  md5Hex: hexDigest("MD5"),
  sha1Hex: hexDigest("SHA-1"),
  sha256Hex: hexDigest("SHA-256"),
  sha512Hex: hexDigest("SHA-512"),
});
