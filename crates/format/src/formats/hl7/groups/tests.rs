//! Which group each segment falls into, and what counts as a departure.

use proptest::prelude::*;

use super::super::standard::{Standard, VERSIONS};
use super::*;

fn sorted(version: &str, structure: &str, names: &[&str]) -> (Group, Vec<Departure>) {
    let structure = Standard::nearest(version)
        .structure(["", "", structure])
        .unwrap();
    let lines = names.iter().map(|&name| Line {
        name: if name == "PR" { "ORC" } else { name },
        is_prior: name == "PR",
    });
    sort_into_groups(structure, &Vec::from_iter(lines))
}

/// The segments, with a bracket around each group of this name.
fn shown(group: &Group, marked: &str, names: &[&str]) -> String {
    let show = |child: &Child| match child {
        Child::Segment(place) => names[*place].to_owned(),
        Child::Group(it) if it.name == marked => format!("[{}]", shown(it, marked, names)),
        Child::Group(it) => shown(it, marked, names),
    };
    Vec::from_iter(group.children.iter().map(show)).join(" ")
}

#[test]
fn segments_fall_into_their_groups_whatever_stands_between() {
    for (structure, marked, expected, departures) in [
        (
            "ORU_R01",
            "ORDER_OBSERVATION",
            "MSH PID [OBR NTE OBX ZDS NTE] [ORC OBR OBX] [OBR]",
            0,
        ),
        (
            "ORU_R01",
            "OBSERVATION",
            "MSH OBR NTE [OBX NTE NTE] [OBX] SPM OBX",
            0,
        ),
        (
            "ORU_R01",
            "PATIENT_RESULT",
            "MSH [PID OBR OBX] [PID PV1 OBR]",
            0,
        ),
        (
            "ORU_R01",
            "ORDER_OBSERVATION",
            "MSH PID [OBR ORC OBX PV1 OBX] [OBR]",
            2,
        ),
        (
            "ORU_R01",
            "ORDER_OBSERVATION",
            "MSH PID PV1 NTE [OBR OBX]",
            1,
        ),
        (
            "ORU_R01",
            "ORDER_OBSERVATION",
            "MSH PID [OBX OBX] [OBR OBX]",
            1,
        ),
        ("ORM_O01", "ORDER", "MSH PID [OBR] [OBR NTE]", 2),
        (
            "OML_O21",
            "ORDER",
            "MSH PID [ORC OBR OBX] [ORC OBR PR OBR OBX] [ORC OBR]",
            0,
        ),
        (
            "ADT_A01",
            "INSURANCE",
            "MSH EVN PID PV1 NK1 [IN1 IN2] [IN1]",
            1,
        ),
    ] {
        let plain = expected.replace(['[', ']'], "");
        let names = Vec::from_iter(plain.split(' '));
        let (group, found) = sorted("2.5.1", structure, &names);
        assert_eq!(shown(&group, marked, &names), expected);
        assert_eq!(found.len(), departures, "{expected}: {found:?}");
    }
}

#[test]
fn what_is_missing_is_named_with_its_place() {
    let (_, found) = sorted("2.5.1", "ADT_A01", &["MSH", "PID"]);
    assert_eq!(
        found,
        [Departure::Missing("EVN", 1), Departure::Missing("PV1", 2)]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_segment_keeps_its_order(
        version in 0..VERSIONS.len(),
        structure in proptest::sample::select(&["ORU_R01", "OML_O21", "ADT_A01", "RDE_O11", "MFN_M01"][..]),
        names in proptest::collection::vec(proptest::sample::select(&["PID", "PV1", "ORC", "PR", "OBR", "OBX", "NTE", "SPM", "RXE", "MFE", "ZZZ", "MSH"][..]), 0..30),
    ) {
        let (group, _) = sorted(VERSIONS[version].0, structure, &names);
        prop_assert_eq!(shown(&group, "", &names), names.join(" "));
    }
}
