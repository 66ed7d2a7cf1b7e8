// Codes that describe people, and how to reach them.

import { SNOMED, TERMINOLOGY, V2, V3 } from "./coding-systems.js";
import { codeTable, conceptTable } from "./table.js";

export const SEXES = codeTable("0001", "F=female M=male O=other U=unknown A=other N=other");

export const NAME_USES = codeTable(
  "0200",
  `BAD=old D=usual L=official M=maiden MSK=anonymous N=nickname NAV=temp R=official
  TEMP=temp`,
);

export const ADDRESS_USES = codeTable("0190", "BA=old BI=billing C=temp B=work H=home O=work");

export const ADDRESS_TYPES = codeTable("0190", "M=postal SH=postal");

export const CONTACT_USES = codeTable("0201", "PRN=home WPN=work PRS=mobile");

export const CONTACT_SYSTEMS = codeTable(
  "0202",
  `PH=phone FX=fax MD=other CP=phone SAT=other BP=pager Internet=email X.400=email
  TDD=other TTY=other`,
);

export const MARITAL_STATUSES = conceptTable("0002", "", {
  [`${V3}MaritalStatus`]: "A=L D M S W C G=T P=T R=T E=L N=A I B=U",
  [`${V3}NullFlavor`]: "U=UNK O=OTH T=NAVU",
});

export const RELIGIONS = conceptTable(
  "0006",
  `C BUD BTA BOT CFR ABC AMT AME CMA COI COM EVC FWB GRE LMS MEN COP REO SOU UMD WES WMC
  COT ERL HIN JEW JCO JOR JRC JRF JRN JOT MOT NRL NOE OTH VAR`,
  {
    [`${V3}ReligiousAffiliation`]: `A=1007 B=1009 E=1069 J=1026 L=1028 M=1027 N=1020 P=1077 AGN=1004 ATH=1007 BAH=1008
      BRE=1062 BMA=1029 BTH=1051 CHR=1013 ANG=1005 AOG=1061 BAP=1009 CRR=1079 CHS=1063
      COC=1064 COG=1065 COL=1066 EOT=1068 EPI=1069 FRQ=1071 FUL=1072 JWN=1025 MOM=1027
      LUT=1028 MET=1073 NAZ=1075 ORT=1036 PEN=1038 PRE=1076 PRO=1077 PRC=1078 QUA=1071
      REC=1079 CAT=1041 SAA=1080 SEV=1001 UCC=1082 UNI=1052 UNU=1081 CNF=1014 DOC=1067
      HSH=1020 HVA=1020 HOT=1020 JAI=1024 MOS=1023 MSH=1045 MSU=1049 NAM=1074 SHN=1046
      SIK=1047 SPI=1048`,
  },
);

export const RELATIONSHIPS = conceptTable("0063", "DEP WRD CGV GRD OAD EME ASC OWN TRA MGR NON", {
  [`${V3}RoleCode`]: `SEL=ONESELF SPO=SPS DOM=SIGOTHR CHD=CHILD GCH=GRNDCHILD NCH=NCHILD SCH=STPCHLD
    FCH=CHLDFOST PAR=PRN MTH FTH GRP=GRPRN EXF=EXT SIB BRO SIS FND=FRND`,
  [`${V2}0131`]: "EMR=E EMC=C UNK=U OTH=O",
});

export const CONTACT_ROLES = conceptTable("0131", "E C F I N S O U");

export const LIVING_WILLS = conceptTable("0315", "Y F N I U");

export const PROVIDER_ROLES = conceptTable(
  "0443",
  "AP CLP DP EP FHCP IP MDIR OP PH RO RT TR AI TN VP VPS VTS",
  {
    [`${V3}ParticipationType`]: "AD=ADM AT=ATND CP=CON RP=REF",
    [SNOMED]: "PP=446050000 PI=40570005",
  },
);

export const PARTICIPATIONS = conceptTable(
  "0912",
  `AAP AC AD AI AP ARI AT AUT CP DP EP EQUIP FHCP MDIR OP OS PB PI PO POMD PP PRI RCT RO
  RP RT SB SC TN TR VP VPS VTS WAY WAYR`,
  {
    [`${TERMINOLOGY}practitioner-role`]: "PH=pharmacist",
  },
);
