// Failures that lie in the message.

/**
 * An error that names the field. Its text has nothing of the message, so operators can be shown it.
 * @param {string} path
 * @param {Error} error
 */
export function at(path, error) {
  error.message = `${path}: ${error.message}`;
  return error;
}
