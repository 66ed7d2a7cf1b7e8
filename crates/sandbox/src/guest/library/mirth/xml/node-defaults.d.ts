// The properties that a node takes from its prototype until it is given its own.

import "./node.js";

declare module "./node.js" {
  interface Node {
    uri: string;
    prefix: string;
    attributes: Node[];
    /** The text that a lazily read node came from, while it is unchanged. */
    source: string | null;
    /** What `elementsNamed` has found. */
    found: Map<string, Node[]> | null;
    /** The script's object for this node. */
    view: any;
  }
}
