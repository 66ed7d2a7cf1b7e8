//! Compares patients, encounters and observations with those that Microsoft's converter makes.
//!
//! Each difference must be of a kind that docs/fhir.md explains.

use super::*;

/// Each element that is compared, and which differences in it are explained.
type Compared = (&'static str, fn(ours: &Value, theirs: &Value) -> bool);

const PATIENT: &[Compared] = &[
    ("/name/0/family", never),
    ("/name/0/given/0", never),
    ("/gender", never),
    ("/birthDate", never),
    ("/address/0/line/0", never),
    ("/address/0/city", never),
    ("/address/0/postalCode", never),
    ("/maritalStatus/coding/0/code", never),
    ("/deceasedDateTime", never),
];

const ENCOUNTER: &[Compared] = &[
    ("/class/code", never),
    ("/status", |ours, theirs| {
        theirs == "in-progress" && (ours == "planned" || ours == "finished")
    }),
    ("/period/start", never),
    ("/period/end", only_ours_has_it),
];

const OBSERVATION: &[Compared] = &[
    ("/status", |_, theirs| theirs == "unknown"),
    ("/valueQuantity/value", never),
    ("/valueQuantity/unit", only_ours_has_it),
    ("/valueString", only_ours_has_it),
    ("/valueCodeableConcept/coding/0/code", never),
    ("/valueDateTime", only_ours_has_it),
    ("/effectiveDateTime", only_ours_has_it),
    ("/interpretation/0/coding/0/code", never),
];

fn never(_: &Value, _: &Value) -> bool {
    false
}

fn only_ours_has_it(_: &Value, theirs: &Value) -> bool {
    theirs.is_null()
}

/// Microsoft makes an encounter's period of the expected times in PV2, which are extensions in ours.
fn is_expected_time(resource: &Value, theirs: &Value) -> bool {
    let mut extensions = resource["extension"].as_array().into_iter().flatten();
    theirs.is_string() && extensions.any(|it| is_same(&it["valueDateTime"], theirs))
}

/// Apart from spaces at the ends, and the zone in which a moment is written.
fn is_same(ours: &Value, theirs: &Value) -> bool {
    let (Some(ours), Some(theirs)) = (ours.as_str(), theirs.as_str()) else {
        return ours == theirs || (ours.is_number() && ours.as_f64() == theirs.as_f64());
    };
    let moment = |text: &str| text.parse::<jiff::Timestamp>().ok();
    ours.trim() == theirs.trim() || (moment(ours).is_some() && moment(ours) == moment(theirs))
}

#[derive(Default)]
pub struct Comparison {
    same: usize,
    explained: usize,
    unexplained: Vec<String>,
}

impl Comparison {
    pub fn add(&mut self, name: &str, ours: &Value, theirs: &Value) {
        for (kind, elements) in [("Patient", PATIENT), ("Encounter", ENCOUNTER)] {
            let firsts = [ours, theirs].map(|bundle| resources(bundle, kind).first().copied());
            if let [Some(ours), Some(theirs)] = firsts {
                self.compare(name, ours, theirs, elements);
            }
        }
        let code = |observation: &Value| observation["code"]["coding"][0]["code"].clone();
        let mut unmatched = resources(ours, "Observation");
        // Microsoft makes no Observation of a document.
        unmatched.retain(|it| !it["extension"].to_string().contains("valueAttachment"));
        for theirs in resources(theirs, "Observation") {
            if let Some(place) = unmatched.iter().position(|it| code(it) == code(theirs)) {
                self.compare(name, unmatched.remove(place), theirs, OBSERVATION);
            }
        }
    }

    fn compare(&mut self, name: &str, ours: &Value, theirs: &Value, elements: &[Compared]) {
        let resource = ours;
        for (pointer, is_explained) in elements {
            let [ours, theirs] =
                [ours, theirs].map(|it| it.pointer(pointer).cloned().unwrap_or_default());
            if is_same(&ours, &theirs) {
                self.same += usize::from(!ours.is_null());
            } else if is_explained(&ours, &theirs) || is_expected_time(resource, &theirs) {
                self.explained += 1;
            } else {
                self.unexplained.push(format!(
                    "{name} {pointer}: {ours}, and Microsoft has {theirs}"
                ));
            }
        }
    }

    pub fn check(self) {
        println!(
            "{} values are the same, and {} differ as explained",
            self.same, self.explained
        );
        assert!(self.unexplained.is_empty(), "{:#?}", self.unexplained);
        assert!(self.same > 10 * self.explained);
    }
}
