// Codes that describe reports and observations.

import { V3 } from "./coding-systems.js";
import { codeTable, conceptTable } from "./table.js";

export const REPORT_STATUSES = codeTable(
  "0123",
  `O=registered I=registered S=registered P=preliminary C=corrected R=partial F=final
  X=cancelled`,
);

/** The guide lacks U, which HL7 defines as a change to final. */
export const OBSERVATION_STATUSES = codeTable(
  "0085",
  `A=amended C=corrected D=entered-in-error F=final P=preliminary X=cancelled
  W=entered-in-error U=final`,
);

export const INTERPRETATIONS = conceptTable("0078", "AC HM OBX QCF TOX", {
  [`${V3}ObservationInterpretation`]: `< > A AA B CAR D DET E EX EXP H HH HU I IE IND L LL LU MS N NCL ND NEG NR NS POS R
    RR S SDD SYN-R SYN-S U VS UNE W WR`,
});

export const ABNORMAL_TESTS = conceptTable("0080", "A N R S SP B ST");

export const SERVICE_SECTIONS = conceptTable(
  "0074",
  `AU BG BLB CG CUS CTH CT CH CP EC EN GE HM ICU IMM LAB MB MCB MYC NMS NMR NRS OUS OT
  OTH OSL PHR PT PHY PF RAD RX RUS RC RT SR SP TX VUS VR XRC`,
);
