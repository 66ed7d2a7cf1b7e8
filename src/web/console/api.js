// Calls the API as the user who is signed in.

/** @import { Caller, Scope } from "./api-types.js" */

const TIMEOUT_MS = 90_000;
const LONG_TIMEOUT_MS = 3_600_000;

/** A refusal, or no answer at all. The status is 0 unless HTTP gave one for it. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} code
   * @param {string} detail
   */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }
}

export const session = {
  /** @type {Caller | null} */
  caller: null,
  /** Called when the engine no longer knows the session. */
  onEnd: () => {},
  /** The time of the latest answer, by the engine's clock. */
  answeredAt: 0,
};

/**
 * Whether to offer something. The API decides whether it is allowed.
 * @param {Scope} scope
 */
export function may(scope) {
  return session.caller?.scopes.includes(scope) ?? false;
}

/**
 * @param {string} path
 * @param {Record<string, unknown>} [parameters] Those without a value are left out.
 */
export function get(path, parameters = {}) {
  return call("GET", path + query(parameters));
}

/**
 * @param {string} path
 * @param {Record<string, unknown>} [body] Keys without a value are left out.
 */
export function post(path, body = {}) {
  return call("POST", path, Object.fromEntries(given(body)));
}

/**
 * As `post`, for work that reads the whole store and may take long. A download is
 * given as a Blob.
 * @param {string} path
 * @param {Record<string, unknown>} body
 */
export function postAndWait(path, body) {
  return call("POST", path, Object.fromEntries(given(body)), { timeout: LONG_TIMEOUT_MS });
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {{ csrfToken?: string, timeout?: number }} [options]
 * @returns {Promise<any>}
 */
export async function call(method, path, body, { csrfToken, timeout = TIMEOUT_MS } = {}) {
  const { caller } = session;
  const headers = {
    "Content-Type": "application/json",
    "X-CSRF-Token": csrfToken ?? caller?.csrfToken ?? "",
  };
  const signal = AbortSignal.timeout(timeout);
  const request = { method, headers, body: JSON.stringify(body), signal };
  const response = await fetch(`api/v1${path}`, request).catch(() => {
    throw new Problem(0, "unreachable", "The engine does not answer.");
  });
  session.answeredAt = Date.parse(response.headers.get("Date") ?? "") || Date.now();
  if (response.ok && response.headers.has("Content-Disposition")) return response.blob();
  if (response.ok) return response.status === 204 ? null : response.json();
  const { code, detail } = await response.json().catch(() => ({}));
  if (response.status === 401 && caller && caller === session.caller) session.onEnd();
  throw new Problem(response.status, code ?? "unknown", detail ?? `HTTP ${response.status}`);
}

/**
 * A query string with its `?`, or nothing.
 * @param {Record<string, unknown>} parameters
 */
export function query(parameters) {
  const pairs = given(parameters).map(([name, value]) => [name, String(value)]);
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/** @param {Record<string, unknown>} values */
function given(values) {
  return Object.entries(values).filter(([, value]) => value != null && value !== "");
}
