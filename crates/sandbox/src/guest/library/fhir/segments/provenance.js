// Who entered or changed one resource, as PID, ORC and SCH tell it.

import { within } from "../rules.js";
import { TERMINOLOGY } from "../tables/coding-systems.js";
import { fixedConcept } from "../types/codes.js";

/** @import { Conversion } from "../conversion.js" */
/** @import { Convert, Element, Rules } from "../rules.js" */
/** @import { Segment } from "../v2/segment.js" */

/** @param {string} type */
export function agentType(type) {
  return fixedConcept(`${TERMINOLOGY}provenance-participant-type`, type);
}

/**
 * @param {string} type
 * @param {Convert} convert gives a reference
 */
export function agent(type, convert) {
  return within(convert, (who) => ({ type: agentType(type), who }));
}

/**
 * Adds a Provenance, if one of the fields `agents` names somebody.
 * @param {Segment} segment
 * @param {{ agents: number[], rules: Rules }} mapping
 * @param {Element} target a reference
 * @param {Conversion} conversion
 */
export function addProvenance(segment, { agents, rules }, target, conversion) {
  if (!conversion.options.provenance || !agents.some((field) => segment.fields[field])) return;
  const provenance = conversion.apply(segment, rules, { resourceType: "Provenance" });
  if (!provenance.agent) return segment.discredit("Provenance");
  provenance.target = [{ ...target }];
  provenance.recorded ??= conversion.current.Bundle?.timestamp ?? new Date().toISOString();
  const { transaction } = conversion;
  const name = transaction.distinct(`${conversion.messageKey()}\n${target.reference}`);
  transaction.addWithId(provenance, name);
}
