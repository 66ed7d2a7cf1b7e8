// Codes that describe visits and appointments.

import { SNOMED, TERMINOLOGY, V3 } from "./coding-systems.js";
import { codeTable, conceptTable } from "./table.js";

export const PATIENT_CLASSES = conceptTable("0004", "R B C N U", {
  [`${V3}ActCode`]: "E=EMER I=IMP O=AMB P=PRENC",
});

export const STATUS_OF_CLASS = codeTable(
  "0004",
  `E=in-progress I=in-progress O=in-progress P=planned R=in-progress B=in-progress
  C=in-progress N=in-progress U=unknown`,
);

/** The guide has A01 to A05, A11 and A13. An A08 leaves the status to PV1, and to earlier events. */
export const STATUS_AFTER_EVENT = codeTable(
  "0003",
  `A01=in-progress A02=in-progress A03=finished A04=planned A05=planned A06=in-progress
  A07=in-progress A11=cancelled A12=in-progress A13=in-progress A14=planned A21=onleave
  A22=in-progress A23=entered-in-error A27=cancelled A38=cancelled A52=in-progress
  A53=onleave`,
);

export const ADMISSION_TYPES = conceptTable("0007", "A E L R N U C");

export const HOSPITAL_SERVICES = conceptTable("0069", "SUR PUL CAR", {
  [`${TERMINOLOGY}service-type`]: "MED=382 URO=222",
});

export const READMISSIONS = conceptTable("0092", "R");

export const AMBULATORY_STATUSES = conceptTable(
  "0009",
  "A0 A1 A3 A4 A5 A6 A7 A8 A9 B1 B2 B3 B4 B5 B6",
  {
    [`${TERMINOLOGY}encounter-special-arrangements`]: "A2=wheel",
  },
);

export const BED_STATUSES = conceptTable("0116", "C H O U K I");

export const VISIT_PRIORITIES = conceptTable("0217", "", {
  [`${V3}ActPriority`]: "1=EM 2=UR 3=EL",
});

export const MODES_OF_ARRIVAL = conceptTable("0430", "A C F H P O U");

export const DIAGNOSIS_TYPES = conceptTable("0052", "W F", {
  [`${TERMINOLOGY}diagnosis-role`]: "A=AD",
});

export const EVENT_REASONS = conceptTable("0062", "O U", {
  [`${V3}ActReason`]: "01=PATRQT 02=TREAT 03=HOPERAT",
});

export const APPOINTMENT_REASONS = conceptTable("0276", "WALKIN", {
  [SNOMED]: `ROUTINE=3780001 CHECKUP=866149003 FOLLOWUP=185389009 EMERGENCY=373110003`,
});

export const APPOINTMENT_TYPES = conceptTable("0277", "Normal Tentative Complete");

export const APPOINTMENT_STATUSES = codeTable(
  "0278",
  `Pending=pending Waitlist=waitlist Booked=booked Started=checked-in Complete=fulfilled
  Cancelled=cancelled Deleted=entered-in-error Noshow=noshow`,
);

/** The guide names the element, but has no table for it. */
export const PARTICIPANT_STATUSES = codeTable(
  "0278",
  `Booked=accepted Started=accepted Complete=accepted Pending=tentative Waitlist=tentative
  Cancelled=declined Deleted=declined`,
);
