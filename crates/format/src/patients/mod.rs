//! Which patients a message is about, and the identifiers that it gives each.

pub(crate) mod fhir;
pub(crate) mod hl7;

use crate::formats::json::Node;
use crate::{Body, Document};

/// One patient, as one message names them.
#[derive(Clone, Default)]
pub struct Patient {
    /// The medical record number first, if one is marked as that.
    pub identifiers: Vec<PatientId>,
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
        let named = fields?
            .into_iter()
            .filter(|(path, _)| names_a_patient(path));
        let id =
            |(_, value): (_, String)| PatientId::new(value.trim_matches('"'), Issuer::Unstated);
        let identifiers = Vec::from_iter(named.filter_map(id));
        let same = Vec::new();
        (!identifiers.is_empty()).then(|| vec![Patient { identifiers, same }])
    }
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
