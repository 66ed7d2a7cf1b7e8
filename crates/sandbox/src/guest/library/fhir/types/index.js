// The data types that a site's own mappings can use.

import { coding, concept } from "./codes.js";
import { address, contactPoint } from "./contacts.js";
import { extension } from "./extensions.js";
import { entityId, extendedId } from "./identifiers.js";
import { location } from "./locations.js";
import { humanName } from "./names.js";
import { organization, practitioner } from "./parties.js";
import { count, number, text, yesOrNo } from "./primitives.js";
import { quantity } from "./quantities.js";
import { date, dateTime, period } from "./time.js";

export const types = {
  string: text,
  boolean: yesOrNo,
  decimal: number,
  integer: count,
  date,
  dateTime,
  period,
  quantity,
  coding,
  codeableConcept: concept,
  humanName,
  address,
  contactPoint: contactPoint(),
  practitioner,
  organization,
  location,
  identifier: extendedId,
  entityIdentifier: entityId,
  extension,
};
