//! `validate`: against the standard and a site's profile, at the source and in scripts.

use serde_json::json;

use super::*;
use crate::messages::feed::Feed;

fn errors(ack: &Ack) -> Vec<&str> {
    ack.text
        .split('\r')
        .filter(|it| it.starts_with("ERR"))
        .collect()
}

/// Each as `PATH CHECK`.
#[track_caller]
fn violations(profile: &str, message: &str) -> Value {
    evaluated(
        &format!("return message.validate({profile}).map((it) => `${{it.path}} ${{it.check}}`)"),
        message,
    )
}

#[test]
fn invalid_message_is_answered_with_its_fields_and_kept_as_failed() {
    let mut feed = Feed::start("validate: true");
    let mut client = MllpClient::connect(feed.port);
    assert_eq!(
        client.send(admit("M1", &[EVN, PID, PV1, "ZPV|local"])).code,
        "AA"
    );

    let invalid = admit("M2", &[EVN, "PID|1||||Sample^Pat||19701301|Secret", PV1]);
    let ack = client.send(&invalid);
    assert_eq!(ack.code, "AE");
    let found = errors(&ack);
    assert_eq!(
        found[0],
        "ERR||PID^1^3|101^Required field missing^HL70357|E||||PID-3 (Patient identifier list) is required"
    );
    assert!(
        found[1].starts_with("ERR||PID^1^7^1|102^Data type error^HL70357|E"),
        "{found:?}"
    );
    assert!(
        found[2].starts_with("ERR||PID^1^8^1|103^Table value not found"),
        "{found:?}"
    );

    let old = client.send(invalid.replace("|2.5\r", "|2.3\r"));
    assert!(
        errors(&old)[0].starts_with("ERR|PID^1^3^101&PID-3 "),
        "{}",
        old.text
    );
    assert!(errors(&old)[0].contains("~PID^1^7^102&"), "{}", old.text);

    feed.wait_for(&["delivered", "failed", "failed"]);
    let error = &feed.project.show(2)["error"];
    assert_eq!(
        [&error["code"], &error["location"]],
        ["invalid-message", "PID-3"]
    );
    for text in [error.to_string(), ack.text, feed.engine.log()] {
        assert!(
            !text.contains("Secret") && !text.contains("19701301"),
            "{text}"
        );
    }
    feed.run("replay 2").exits(1).says("PID-3");
    feed.rewrite("");
    feed.restart();
    feed.run("replay 2").succeeds();
    assert_eq!(feed.lab.wait_for(2)[1], invalid);
}

#[test]
fn each_kind_of_rule_in_the_standard_is_checked() {
    let long = format!("{PID}||||||||||{}", "1".repeat(251));
    for (segments, expected) in [
        (
            &[
                EVN,
                PID,
                PV1,
                "OBX|1|NM|A||-1.50||||||F",
                "OBX|2|ST|A||<5||||||F",
            ][..],
            json!([]),
        ),
        (&[EVN, "PID|1||P1||\"\"||\"\"|\"\"", PV1], json!([])),
        (&[PID], json!(["EVN structure", "PV1 structure"])),
        (
            &[EVN, PID, PV1, "NK1|1", "RXA|0|1|2025|2025|A|1", "XYZ|1"],
            json!(["NK1 structure", "RXA structure", " structure"]),
        ),
        (
            &[
                EVN,
                PID,
                PV1,
                "OBX|1|ST|A||x||||||F",
                "OBX|2|NM|A||1~<5||||||Q",
            ],
            json!(["OBX[2]-5[2] type", "OBX[2]-11 table"]),
        ),
        (
            &[EVN, "PID|1||^^^^||Sample||1970~1971", PV1],
            json!(["PID-3 required", "PID-7[2] repetition"]),
        ),
        (
            &[EVN, "PID|1||P1^^^^^^x||Sample", PV1],
            json!(["PID-3.7 type"]),
        ),
        (
            &[EVN, "PID|1||^^^NORTH^MR||Sample", PV1],
            json!(["PID-3.1 required"]),
        ),
        (&[EVN, &long, PV1], json!(["PID-18 length"])),
    ] {
        assert_eq!(
            violations("", &admit("M1", segments)),
            expected,
            "{segments:?}"
        );
    }
    let unknown = hl7("ADT^A99", "M1", &[PID]).replace("|2.5\r", "|3.0\r");
    assert_eq!(
        violations("", &unknown),
        json!(["MSH-12 version", "MSH-9 event"])
    );
}

#[test]
fn event_is_one_that_hl7_defines_or_leaves_to_sites() {
    let segments = [PID, "OBR|1|||CBC", "NTE|1|LAB|A site's own source"];
    for (kind, expected) in [
        ("ORU^R40", json!([])),
        ("ORU^Z01", json!([])),
        ("ORU^R99^ORU_R01", json!(["MSH-9 event"])),
    ] {
        let found = violations("{ ignore: ['length'] }", &hl7(kind, "M1", &segments));
        assert_eq!(found, expected, "{kind}");
    }
}

#[test]
fn profile_tightens_and_loosens_the_standard() {
    let profile = "{ types: ['ADT'], ignore: ['table'], segments: { EVN: 'optional', ZPI: 'required', NK1: 'forbidden' },
      fields: { 'PID-3.4': { required: true, values: ['NORTH'] }, 'PID-5': { required: false }, 'ZPI-2': { type: 'NM', maxLength: 2 } },
      byType: { 'ADT^A01': { fields: { 'PV1-19': { required: true } } } } }";
    let good = hl7(
        "ADT^A08",
        "M1",
        &["PID|1||P1^^^NORTH|||||Q", PV1, "ZPI||12"],
    );
    assert_eq!(violations(profile, &good), json!([]));
    let bad = admit("M1", &["PID|1||P1^^^SOUTH~P2", "NK1|1", PV1, "ZPI||abc"]);
    let expected = [
        "NK1 structure",
        "PID-3.4 table",
        "PID-3[2].4 required",
        "PV1-19 required",
        "ZPI-2 type",
        "ZPI-2 length",
    ];
    assert_eq!(violations(profile, &bad), json!(expected));
    assert_eq!(
        violations(profile, &hl7("ACK", "M1", &["MSA|AA|1"])),
        json!(["MSH-9 event", "ZPI structure"])
    );
}

#[test]
fn profile_is_a_file_that_is_checked_tried_and_reloaded() {
    let (port, lab) = (free_port(), MllpReceiver::accepting());
    let message = admit("M1", &[EVN, PID, PV1]);
    let project = Project::new()
        .channel(
            "adt",
            &(forwarding(port, lab.port()) + "validate: profiles/adt.yaml"),
        )
        .file("m.hl7", &message);
    for (profile, fault) in [
        (
            "fields:\n  PID-8: { requird: true }",
            "profiles/adt.yaml:2: unknown key \"requird\"",
        ),
        ("fields:\n  PID.8: {}", "\"PID.8\" is not a path"),
        (
            "byType:\n  ADT_A01: {}",
            "\"ADT_A01\" is not a message type",
        ),
        ("ignore: [lengths]", "did you mean \"length\""),
    ] {
        project.write("profiles/adt.yaml", profile);
        project.run(&["check"]).exits(3).says(fault);
    }
    project.write(
        "profiles/adt.yaml",
        "\u{feff}version: 2.5\r\nfields:\r\n  PID-8: { values: [M, 01] }\r\n",
    );
    project
        .run(&["try", "adt", "m.hl7"])
        .exits(1)
        .says("PID-8 (Administrative sex) is not one of");

    let _engine = project.start();
    let mut client = MllpClient::connect(port);
    assert_eq!(client.send(&message).code, "AE");
    assert_eq!(client.send(message.replace("|F\r", "|01\r")).code, "AA");
    project.write("profiles/adt.yaml", "");
    eventually_eq(|| client.send(&message).code, "AA");

    project.write_channel("json", "format: json\nvalidate: true\nsource: { type: channel }\ndestinations: { name: a, type: discard }");
    project
        .run(&["check"])
        .exits(3)
        .says("json.yaml:2: validate: this is only for");
}
