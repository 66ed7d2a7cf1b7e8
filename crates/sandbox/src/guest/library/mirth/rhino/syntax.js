// What the importer's rewrite of Rhino's own syntax calls. Scripts know it as `rhino`.

import { JavaObject } from "../java/classes.js";
import { unsupported } from "../unsupported.js";
import { XML, XMLList } from "../xml/constructors.js";
import { NO_NAMESPACE, Namespace, defaults, qualifiedKey } from "../xml/names.js";
import { WHERE, valueOf } from "../xml/objects.js";
import { escapeAttribute, escapeText } from "../xml/write.js";

/** Markup that is complete, and so leaves no tag open. */
const CLOSED_MARKUP = /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<(?:[^>"']|"[^"]*"|'[^']*')*>/gs;

export const rhino = {
  /**
   * `for each (x in object)`. It visits the keys that the object had at the start and still has.
   * @param {any} object
   */
  *each(object) {
    if (object === null || object === undefined) return;
    const keyed = Object(object);
    const nodes = valueOf(keyed)?.nodes.length;
    if (nodes !== undefined) {
      for (let i = 0, item; i < nodes && (item = keyed[i]); i++) yield item;
    } else if (keyed instanceof JavaObject && !("get" in keyed && "size" in keyed)) {
      throw unsupported(new Error("in Mirth, `for each` visits the methods of this Java object"));
    } else {
      for (const key in keyed) yield keyed[key];
    }
  },

  /**
   * An XML literal, with a value for each `{…}`.
   * @param {TemplateStringsArray} pieces
   * @param {unknown[]} values
   */
  xml(pieces, ...values) {
    let [text, openTag] = [pieces[0], ""];
    values.forEach((value, index) => {
      const rest = (openTag + pieces[index]).replace(CLOSED_MARKUP, "");
      openTag = rest.includes("<") ? `${rest.slice(rest.indexOf("<"))}_` : "";
      text += embedded(value, openTag) + pieces[index + 1];
    });
    return text.startsWith("<>") ? XMLList(text) : XML(text);
  },

  /** `list.(test)` is `list[rhino.where]((item) => test)`. */
  where: WHERE,

  /**
   * A name in such a test: the item's children if it has some of that name, or else the variable.
   * @param {any} item
   * @param {string} name
   * @param {unknown[]} variable its value, if the script declares it
   */
  within(item, name, ...variable) {
    if (name in item) return item[name];
    if (variable.length > 0) return variable[0];
    return name in globalThis ? Reflect.get(globalThis, name) : item[name];
  },

  /** The key for `namespace::name`. */
  name: qualifiedKey,

  /** `default xml namespace`. */
  get defaultNamespace() {
    return defaults.namespace;
  },
  set defaultNamespace(value) {
    defaults.namespace = Namespace.from(value);
  },

  /**
   * A function that does not see its caller's default namespace.
   * @template {Function} F
   * @param {F} original
   */
  withoutDefaultNamespace(original) {
    return new Proxy(original, {
      apply(_, receiver, given) {
        const outer = defaults.namespace;
        defaults.namespace = NO_NAMESPACE;
        try {
          return Reflect.apply(original, receiver, given);
        } finally {
          defaults.namespace = outer;
        }
      },
    });
  },
};

/**
 * @param {unknown} value
 * @param {string} openTag the tag so far, with a `_` for the value, if it is inside one
 */
function embedded(value, openTag) {
  if (!openTag) return valueOf(value)?.toXmlString() ?? escapeText(String(value));
  return /=\s*_$/.test(openTag) ? `"${escapeAttribute(String(value))}"` : String(value);
}
