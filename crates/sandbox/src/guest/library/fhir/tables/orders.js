// Codes that describe orders, their timing and medicines.

import { SNOMED, V3 } from "./coding-systems.js";
import { codeTable, conceptTable } from "./table.js";

/** In the guide, a request to cancel (CA) or to hold (HD) leaves an order active. */
export const STATUS_OF_CONTROL = codeTable(
  "0119",
  `AF=active CA=revoked CR=revoked DC=revoked DF=revoked DR=revoked FU=completed
  HD=on-hold HR=on-hold NW=active OC=revoked OD=revoked OH=on-hold OK=active PR=active
  PY=active RL=active RO=active RQ=active`,
);

export const ORDER_STATUSES = codeTable(
  "0038",
  `CA=revoked CM=completed DC=revoked ER=entered-in-error HD=on-hold IP=active RP=revoked
  SC=active`,
);

export const PRIORITIES = codeTable("0485", "S=stat A=asap R=routine");

export const ORDER_TYPES = conceptTable("0482", "", {
  [`${V3}RoleCode`]: "I=HOSP O=OF",
});

export const CONFIDENTIALITIES = conceptTable("0177", "U UWM VIP", {
  [`${V3}Confidentiality`]: "V R",
  [`${V3}ActCode`]: "EMP PSY AID=HIV HIV ETH=ETHUD",
});

export const REPEAT_PATTERNS = conceptTable(
  "0335",
  "xID QAM QSHIFT QHS QPM C PRN PRNxxx Once A P I M D V",
  {
    [`${V3}GTSAbbreviation`]: "BID TID QID QOD",
  },
);

export const EVENT_TIMES = codeTable("0528", "HS AC PC ACM ACD ACV PCM PCD PCV");

/** ISO+ and UCUM units, and their names, in lower case. "m" is left out, since it is a metre. */
export const TIME_UNITS = codeTable(
  "9999",
  `s sec=s second=s seconds=s min minute=min minutes=min h hr=h hour=h hours=h d day=d
  days=d wk week=wk weeks=wk mo month=mo months=mo a ann=a yr=a year=a years=a`,
);

export const ROUTES = conceptTable(
  "0162",
  `AP B DT EP ET GTT GU IMR IA IB IC ICV IH IHA IN IO IP IS IT IU MTH MM NS NG NP NT OP
  OT OTH PF PR RM SD SL TP TRA TL UR VG VM WND`,
  {
    [`${V3}RouteOfAdministration`]: "ID=IDINJ IM IV=IVINJ PO SC=SQ TD=TRNSDERM",
  },
);

export const ADMINISTRATION_METHODS = conceptTable("0165", "DU IF IR IVPB IVP NB PT PF SO WI", {
  [SNOMED]: `CH=419747000 DI=421682005 IS=421257003 SH=420606003 WA=422152000`,
});

export const SUBSTITUTIONS = conceptTable("0161", "N G T");

export const COMPLETION_STATUSES = codeTable(
  "0322",
  "CP=completed RE=not-done NA=not-done PA=completed",
);

/** The guide has no table for this. */
export const REFERRAL_STATUSES = codeTable("0283", "A=active P=active R=revoked E=revoked");
