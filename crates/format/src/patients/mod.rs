//! Which patients a message is about, and the identifiers that it gives each.

pub(crate) mod fhir;
pub(crate) mod hl7;

use std::collections::BTreeMap;

use crate::formats::json::Node;
use crate::{Body, Document};

/// One patient, as one message names them.
#[derive(Clone, Default)]
pub struct Patient {
    /// The medical record number first, if one is marked as that.
    pub identifiers: Vec<PatientId>,
    /// Whether the first is known to be that number, which an authority gives a person only once.
    pub has_record_number: bool,
    /// Pairs of identifiers that the message declares to be one person's: the two sides of a merge,
    /// or a FHIR Patient's identifier and the id by which other resources refer to it.
    pub same: Vec<(PatientId, PatientId)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PatientId {
    pub value: String,
    pub issuer: Issuer,
}

/// Who gave out an identifier.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Issuer {
    Unstated,
    /// HL7's assigning authority.
    Authority(String),
    /// FHIR's `system`.
    System(String),
    /// A FHIR server: it is the id of a Patient resource.
    Server,
}

impl Issuer {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Authority(name) | Self::System(name) => Some(name),
            Self::Unstated | Self::Server => None,
        }
    }
}

impl PatientId {
    /// `None` for a value that is blank, or HL7's null.
    fn new(value: &str, issuer: Issuer) -> Option<Self> {
        let value = value.trim().to_owned();
        (!matches!(value.as_str(), "" | "\"\"")).then_some(Self { value, issuer })
    }
}

impl Document {
    /// `None` if it is neither HL7 nor FHIR, and no field's name says that it identifies a patient.
    pub fn into_patients(self) -> Option<Vec<Patient>> {
        let fields = self.fields();
        match self.into_body() {
            Body::Hl7(message) => return Some(hl7::patients(&message)),
            Body::Json(text) => {
                let root = Node::read(&text);
                if !root.resource_type().is_empty() {
                    return Some(fhir::patients(&root));
                }
            }
            _ => {}
        }
        let mut by_row: BTreeMap<String, Patient> = BTreeMap::new();
        for (path, value) in fields?.iter().filter(|(path, _)| names_a_patient(path)) {
            let value = value.trim_matches('"');
            // A flag such as `inpatient` has the name of an identifier.
            if !matches!(value, "true" | "false" | "null")
                && let Some(id) = PatientId::new(value, Issuer::Unstated)
            {
                by_row.entry(row_of(path)).or_default().identifiers.push(id);
            }
        }
        (!by_row.is_empty()).then(|| by_row.into_values().collect())
    }
}

impl Patient {
    pub fn record_number(&self) -> Option<&PatientId> {
        self.identifiers.first().filter(|_| self.has_record_number)
    }
}

/// The positions in a path, which tell the rows of a table or the items of a list apart.
fn row_of(path: &str) -> String {
    let steps = path.split(['/', '[', ']']);
    let positions = steps.filter(|step| step.parse::<usize>().is_ok());
    Vec::from_iter(positions).join("/")
}

/// Whether a field, a column or an index with this path or name holds a patient's identifier.
pub fn names_a_patient(path: &str) -> bool {
    const ENDINGS: &str = "mrn mrns medicalrecordnumber patient patientid patientids patientno \
        patientnumber patientidentifier patientidentifiers patientidextension \
        patientroleidextension patid nhsnumber";
    let letters = path.chars().filter(char::is_ascii_alphabetic);
    let letters = letters.collect::<String>().to_ascii_lowercase();
    hl7::is_patient_path(path) || ENDINGS.split(' ').any(|ending| letters.ends_with(ending))
}
