// Codes that describe allergies.

import { codeTable, conceptTable } from "./table.js";

export const ALLERGY_CATEGORIES = codeTable(
  "0127",
  `DA=medication FA=food EA=environment AA=biologic PA=environment LA=environment`,
);

export const ALLERGY_TYPES = codeTable(
  "0127",
  `DA=allergy FA=allergy MA=allergy EA=allergy AA=allergy PA=allergy LA=allergy`,
);

export const ALLERGEN_TYPES = conceptTable("0127", "DA FA MA MC EA AA PA LA");

export const CRITICALITIES = codeTable("0128", "SV=high MI=low");
