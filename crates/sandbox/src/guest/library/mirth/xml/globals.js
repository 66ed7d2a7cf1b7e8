// The globals of Mirth's scripts that concern XML, the data types and Rhino's syntax.

import "../rhino/builtins.js";

export * from "../functions.js";
export { rhino } from "../rhino/syntax.js";
export { SerializerFactory } from "../types/factory.js";
export { ACKGenerator } from "../types/hl7/acknowledge.js";
export { Namespace, QName, XML, XMLList, isXMLName } from "./constructors.js";
export { JsonUtil } from "../types/json-util.js";
export { XmlUtil } from "../types/xml-util.js";
