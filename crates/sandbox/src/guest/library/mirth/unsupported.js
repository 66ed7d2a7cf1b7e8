// What the library cannot do as Mirth does.
//
// A script could catch the error and go on with other bytes than Mirth gave, so it is remembered.

/** @type {Error | undefined} */
let first;

/**
 * Gives the error back, to be thrown.
 * @param {Error} error
 */
export function unsupported(error) {
  first ??= error;
  return error;
}

/** Throws the first such error since the last call, even if a script has caught it. */
export function throwIfUnsupported() {
  const error = first;
  first = undefined;
  if (error) throw error;
}
