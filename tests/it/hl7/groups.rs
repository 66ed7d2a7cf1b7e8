//! A script's view of a message's groups.

use serde_json::json;

use super::*;

#[test]
fn each_order_has_its_own_results_and_notes() {
    let segments = [
        PID,
        "NTE|1||patient",
        "OBR|1|||CBC",
        "NTE|1||order",
        "OBX|1|NM|HGB",
        "ZOB|1",
        "NTE|1||result",
        "OBX|2|NM|WBC",
        "PV1|1|I",
        "ORC|RE",
        "OBR|2|||BMP",
        "OBX|1|NM|NA",
    ];
    let body = "return message.groups('ORDER_OBSERVATION').map((order) => ({
      test: order.get('OBR-4'),
      notes: order.ownSegments('NTE').map((it) => it.get(3)),
      results: order.groups('OBSERVATION').map((it) => it.segments().map(({ name }) => name).join()),
      second: order.get('OBX[2]-3'),
    }))";
    for version in ["2.3", "2.4", "2.5.1", "2.6", "2.7.1", "2.8.2", ""] {
        let message = hl7("ORU^R01", "M1", &segments).replace("|2.5\r", &format!("|{version}\r"));
        let expected = json!([
            { "test": "CBC", "notes": ["order"], "results": ["OBX,ZOB,NTE", "OBX,PV1"], "second": "WBC" },
            { "test": "BMP", "notes": [], "results": ["OBX"], "second": "" },
        ]);
        assert_eq!(evaluated(body, &message), expected, "{version}");
    }
}

#[test]
fn stray_segment_neither_makes_a_group_nor_splits_one() {
    let (order, patient) = ("ORDER_OBSERVATION", "PATIENT_RESULT");
    for (kind, group, expected) in [
        ("ORU^R01", order, "PID [OBR NTE OBX SPM NTE] [OBR OBX]"),
        ("ORU^R01", order, "PID PV1 NTE NTE [OBR OBX FT1 OBX FT1]"),
        (
            "ORU^R01",
            order,
            "PID [ORC NTE OBR OBX] [ORC TQ1 NTE OBR OBX]",
        ),
        ("ORU^R01", order, "PID [ORC OBX] [ORC OBR OBX]"),
        ("ORU^R01", patient, "[PID NTE OBR OBX SPM NTE OBR OBX]"),
        ("ORU^R01", patient, "[PID PV1 OBR PV1 OBR] [PID OBR]"),
        ("ORU^R01", patient, "[PID ORC OBR OBX OBR ORC OBX]"),
        ("ORM^O01", "ORDER", "PID PV1 DG1 DG1 [ORC OBR DG1 OBX DG1]"),
        ("ORM^O01", "ORDER", "PID [OBR] [OBR NTE]"),
        ("VXU^V04", "ORDER", "PID [ORC RXA RXR RXR OBX] [RXA]"),
    ] {
        let body = format!(
            "const show = (it) => {{
              const inner = it.children?.map(show).join(' ') ?? it.name;
              return it.name === '{group}' ? `[${{inner}}]` : inner;
            }};
            return show(message.structure())"
        );
        let lines = expected.replace(['[', ']'], "").replace(' ', "|1 ") + "|1";
        let message = hl7(kind, "M1", &Vec::from_iter(lines.split(' ')));
        assert_eq!(evaluated(&body, &message), format!("MSH {expected}"));
    }
}

#[test]
fn segments_of_a_group_are_those_of_the_message() {
    let message = hl7(
        "ORU^R01",
        "M1",
        &["OBR|1", "OBX|1", "OBR|2", "OBX|1", "OBX|2"],
    );
    let body = "const [first, second] = message.groups('ORDER_OBSERVATION');
      first.segments().forEach((it) => it.remove());
      second.segment('OBX', 2).set(5, 'x');
      return message.segments().slice(1).join(' ')";
    assert_eq!(evaluated(body, &message), "OBR|2 OBX|1 OBX|2||||x");
}

#[test]
fn message_of_a_local_type_is_one_group() {
    let body = "const all = message.structure(); return [all.name, all.children.length, message.groups('PATIENT')]";
    assert_eq!(
        evaluated(body, &hl7("ZZZ^Z01", "M1", &[PID, "ZZZ|1"])),
        json!(["MESSAGE", 3, []])
    );
}
