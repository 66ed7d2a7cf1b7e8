// Time zones, and the one in which Mirth's server ran.

import { host } from "../../../prelude/host.js";
import { unsupported } from "../unsupported.js";

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** Before this, Java knows no changes of a zone's offset. */
const YEAR_1900 = Date.UTC(1900, 0);
const YEAR_2400 = Date.UTC(2400, 0);
/** In days. */
export const FOUR_CENTURIES = 146_097;

/** The abbreviations that Java shares with the time zone database. */
const SHARED_NAMES =
  /^(?:UTC|GMT|BST|[ECMPAN][SD]T|AK[SD]T|HST|[CEW]ES?T|A[ECW][SD]T|NZ[SD]T|[IJK]ST|SAST)$/;

let findServerZone = () => "UTC";

/** @param {() => string} find called when a script first needs the zone */
export function setTimeZone(find) {
  findServerZone = find;
}

export function serverZone() {
  return new Zone(findServerZone());
}

/** @type {(offset: number, separator: string) => string} */
export function offsetText(offset, separator) {
  const minutes = Math.trunc(Math.abs(offset) / MINUTE);
  const parts = [Math.trunc(minutes / 60), minutes % 60];
  return (offset < 0 ? "-" : "+") + parts.map((it) => String(it).padStart(2, "0")).join(separator);
}

export class Zone {
  #fixed;

  /**
   * @param {string} id a name of the time zone database, unless there is an offset
   * @param {number} [fixed] its offset, if that never changes
   */
  constructor(id, fixed = id === "UTC" || id === "GMT" ? 0 : undefined) {
    this.id = id;
    this.#fixed = fixed;
  }

  /** @param {number} offset */
  static at(offset) {
    return new Zone(`GMT${offsetText(offset, ":")}`, offset);
  }

  /** Today's offset outside summer time. */
  get standardOffset() {
    return Math.min(this.offsetAt(Date.UTC(2037, 0)), this.offsetAt(Date.UTC(2037, 6)));
  }

  /**
   * @param {number} time
   * @returns {number}
   */
  offsetAt(time) {
    if (this.#fixed !== undefined) return this.#fixed;
    return time < YEAR_1900 ? this.standardOffset : this.#ask("time.offset", time);
  }

  /** @param {number} time */
  isSummerAt(time) {
    return this.#fixed === undefined && time >= YEAR_1900 && this.#ask("time.isSummer", time) === 1;
  }

  /**
   * A time that the clock skips is read by the offset before, and one that it repeats by that after.
   * @param {number} clock
   */
  timeAt(clock) {
    const after = this.offsetAt(clock + DAY);
    return clock - (this.offsetAt(clock - after) === after ? after : this.offsetAt(clock - DAY));
  }

  /**
   * Java calls a zone by today's abbreviations, whatever the year.
   * @param {number} time
   */
  nameAt(time) {
    if (this.#fixed !== undefined) return this.id;
    const seasons = [Date.UTC(2037, 0), Date.UTC(2037, 6)];
    const alike = seasons.find((it) => this.isSummerAt(it) === this.isSummerAt(time));
    const name = alike && this.#ask("time.abbreviation", alike);
    if (SHARED_NAMES.test(name)) return String(name);
    throw unsupported(new Error("Java's abbreviation for this time zone is not known"));
  }

  /** @type {(question: string, time: number) => any} */
  #ask(question, time) {
    const inRange =
      time < YEAR_2400 ? time : YEAR_2400 + ((time - YEAR_2400) % (FOUR_CENTURIES * DAY));
    try {
      return host(question, this.id, inRange);
    } catch {
      throw unsupported(new Error("the time zone is not known; use a name such as Europe/Berlin"));
    }
  }
}
