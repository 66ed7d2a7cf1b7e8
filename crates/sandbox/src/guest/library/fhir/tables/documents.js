// Codes that describe documents.

import { codeTable, conceptTable } from "./table.js";

export const DOCUMENT_CONFIDENTIALITIES = conceptTable("0272", "V R U");

/** The guide has no table for this. */
export const DOCUMENT_STATUSES = codeTable(
  "0271",
  `AU=final LA=final DI=preliminary DO=preliminary IN=preliminary IP=preliminary
  PA=preliminary`,
);

/** The guide has only AV. */
export const DOCUMENT_AVAILABILITIES = codeTable(
  "0273",
  "AV=current OB=superseded CA=entered-in-error",
);

/** The subtypes of data, in lower case. The guide has no table for this. */
export const MEDIA_TYPES = codeTable(
  "0291",
  `pdf=application/pdf rtf=application/rtf html=text/html xml=application/xml
  jpeg=image/jpeg jpg=image/jpeg png=image/png gif=image/gif tiff=image/tiff
  dicom=application/dicom postscript=application/postscript
  octet-stream=application/octet-stream`,
);
