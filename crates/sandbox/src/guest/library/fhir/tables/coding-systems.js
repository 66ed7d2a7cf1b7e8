// The URIs of code systems, and HL7's names for them in table 0396.

export const TERMINOLOGY = "http://terminology.hl7.org/CodeSystem/";
/** Followed by a table's number. */
export const V2 = `${TERMINOLOGY}v2-`;
export const V3 = `${TERMINOLOGY}v3-`;
export const LOINC = "http://loinc.org";
export const SNOMED = "http://snomed.info/sct";
export const UCUM = "http://unitsofmeasure.org";

export const CODING_SYSTEMS = new Map(
  Object.entries({
    LN: LOINC,
    LOINC,
    SCT: SNOMED,
    UCUM,
    C4: "http://www.ama-assn.org/go/cpt",
    CPT: "http://www.ama-assn.org/go/cpt",
    CDCREC: "urn:oid:2.16.840.1.113883.6.238",
    CDCPHINVS: "urn:oid:2.16.840.1.114222.4.5.274",
    CVX: "http://hl7.org/fhir/sid/cvx",
    HL70292: "http://hl7.org/fhir/sid/cvx",
    MVX: "http://hl7.org/fhir/sid/mvx",
    HL70227: "http://hl7.org/fhir/sid/mvx",
    DCM: "http://dicom.nema.org/resources/ontology/DCM",
    I9C: "http://hl7.org/fhir/sid/icd-9-cm",
    I9CDX: "http://hl7.org/fhir/sid/icd-9-cm",
    I9CP: "http://hl7.org/fhir/sid/icd-9-cm",
    I10: "http://hl7.org/fhir/sid/icd-10",
    I10C: "http://hl7.org/fhir/sid/icd-10-cm",
    I10P: "http://www.cms.gov/Medicare/Coding/ICD10",
    ISO3166_1: "urn:iso:std:iso:3166",
    ISO4217: "urn:iso:std:iso:4217",
    MDC: "urn:iso:std:iso:11073:10101",
    NCIT: "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl",
    NDC: "http://hl7.org/fhir/sid/ndc",
    NULLFL: `${V3}NullFlavor`,
    RXNORM: "http://www.nlm.nih.gov/research/umls/rxnorm",
    UNII: "http://fdasis.nlm.nih.gov",
    WC: "http://www.whocc.no/atc",
  }),
);
