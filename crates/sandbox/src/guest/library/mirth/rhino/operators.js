// What `==`, `+` and `typeof` give for XML and Java objects. The interpreter asks these functions
// (see guest/rhino.c), and goes on as usual where they give undefined.

import { BY_VALUE } from "../java/classes.js";
import { Namespace, QName } from "../xml/names.js";
import { unwrap, valueOf, wrap } from "../xml/objects.js";
import { List } from "../xml/values.js";

export const operators = {
  /**
   * An empty list equals undefined only if it stands on the right.
   * @param {any} left
   * @param {any} right
   */
  equal(left, right) {
    const xml = valueOf(left);
    if (xml)
      return right !== undefined && right !== null && (left === right || xml.equals(unwrap(right)));
    if (valueOf(right)) return valueOf(right)?.equals(left);
    if (left instanceof Namespace && right instanceof Namespace) return left.uri === right.uri;
    if (left instanceof QName && right instanceof QName) {
      return left.uri === right.uri && left.localName === right.localName;
    }
    const [a, b] = [left?.[BY_VALUE], right?.[BY_VALUE]];
    return a === undefined || b === undefined ? undefined : a == b;
  },

  /**
   * @param {unknown} left
   * @param {unknown} right
   */
  add(left, right) {
    const [a, b] = [valueOf(left), valueOf(right)];
    if (a && b) return wrap(new List(a.nodes.concat(b.nodes)));
    return left === undefined || right === undefined ? (a ?? b)?.toString() : undefined;
  },

  /** @param {unknown} value */
  isXml: (value) => valueOf(value) !== undefined,
};
