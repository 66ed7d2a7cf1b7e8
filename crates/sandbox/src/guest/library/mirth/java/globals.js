// The Java classes and Mirth's utilities, by the names that every script knows.

import "./builder.js";
import "./calendar.js";
import "./collections.js";
import "./commons.js";
import "./encodings.js";
import "./exceptions.js";
import "./format.js";
import "./joda.js";
import "./regex.js";
import { named } from "./packages.js";

export { DateUtil, FileUtil, HashUtil, Lists, Maps, UUIDGenerator } from "../utilities/index.js";
export { importClass, importPackage } from "./packages.js";
export { ScriptDate as Date } from "./script-date.js";

export const Packages = named("");
export const java = named("java");
export const javax = named("javax");
export const org = named("org");
export const com = named("com");
