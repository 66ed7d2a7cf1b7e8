// Java's exceptions, which scripts throw, or read from `error.javaException`.

import { JavaObject, TEXT, classNameOf, classes, defineClass, javaString } from "./classes.js";

class Throwable extends JavaObject {
  #message;

  /** @param {unknown} [message] */
  constructor(message) {
    super();
    this.#message = message === undefined || message === null ? null : String(message);
  }

  [TEXT]() {
    return classNameOf(this) + (this.#message === null ? "" : `: ${this.#message}`);
  }

  getMessage() {
    return javaString(this.#message);
  }
}

/** Each with the one that it extends. */
const EXCEPTIONS = {
  "java.lang.Exception": "java.lang.Throwable",
  "java.lang.RuntimeException": "java.lang.Exception",
  "java.text.ParseException": "java.lang.Exception",
  "java.lang.ArithmeticException": "java.lang.RuntimeException",
  "java.lang.IllegalArgumentException": "java.lang.RuntimeException",
  "java.lang.IllegalStateException": "java.lang.RuntimeException",
  "java.lang.IndexOutOfBoundsException": "java.lang.RuntimeException",
  "java.lang.NullPointerException": "java.lang.RuntimeException",
  "java.lang.UnsupportedOperationException": "java.lang.RuntimeException",
  "java.util.ConcurrentModificationException": "java.lang.RuntimeException",
  "java.util.NoSuchElementException": "java.lang.RuntimeException",
  "java.lang.NumberFormatException": "java.lang.IllegalArgumentException",
  "java.util.IllegalFormatConversionException": "java.lang.IllegalArgumentException",
  "java.lang.StringIndexOutOfBoundsException": "java.lang.IndexOutOfBoundsException",
};

defineClass("java.lang.Throwable", Throwable);
for (const [name, parent] of Object.entries(EXCEPTIONS)) {
  defineClass(name, class extends classes.get(parent) {});
}
