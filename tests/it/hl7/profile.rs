//! `pathways profile`: what stored traffic holds, without what any one patient's message does.

use super::*;
use crate::messages::feed::Feed;

#[test]
fn profile_counts_fields_and_codes_holds_no_patient_data_and_passes_its_own_traffic() {
    let mut feed = Feed::start("");
    feed.run("profile adt").exits(4).says("no stored message");
    let message = |number: usize| {
        let (sex, religion) = (
            ["F", "M"][number % 2],
            if number == 0 { "Rarefaith" } else { "LOCAL" },
        );
        let pid = format!(
            "PID|1||MRN{number}||Sample^Pat||19700101|{sex}|||1 Elm St^^Town|||||SITE|{religion}"
        );
        let kin = if number < 3 {
            "NK1|1|Sample^Kim"
        } else {
            "ZPI|Sample"
        };
        admit(&format!("M{number}"), &[&pid, kin, "PV1|1|I|WARD9"])
    };
    feed.send((0..12).map(message));

    feed.run("profile adt --to profiles/adt.yaml").succeeds();
    feed.run("profile adt --to profiles/adt.yaml").exits(1);
    let profile = feed.project.read("profiles/adt.yaml");
    assert_eq!(feed.json("profile adt")["profile"], profile);
    for line in [
        "ignore: [structure]",
        "types: [\"ADT^A01\"]",
        "NK1: optional # in 25%",
        "PID-5: { required: true } # Patient name; in 100%, up to 10 long\n",
        "PID-8: { required: true, values: [\"F\", \"M\"] } # Administrative sex; in 100%, up to 1 long; F 6, M 6",
        "PID-16: { required: true, values: [\"SITE\"] }",
        "PID-17: { required: true } # Religion; in 100%, up to 9 long; LOCAL 11, others",
    ] {
        assert!(profile.contains(line), "{line} is not in {profile}");
    }
    for content in ["MRN", "Sample", "1970", "Elm", "Rarefaith", "WARD9"] {
        assert!(!profile.contains(content), "{content} is in {profile}");
    }
    feed.run("profile adt --limit 9")
        .succeeds()
        .never_says("SITE")
        .never_says("values");
    assert_eq!(feed.audited("profile")[0]["details"]["messages"], 9);

    feed.rewrite("validate: profiles/adt.yaml");
    feed.restart();
    feed.send((0..12).map(message));
    let other = message(1).replace("SITE", "OTHER");
    assert_eq!(MllpClient::connect(feed.port).send(other).code, "AE");
}

#[test]
fn profile_passes_a_message_with_hundreds_of_faults_and_a_type_without_its_trigger() {
    let feed = Feed::start("");
    let mut results = vec![PID, "OBR|1|||CBC"];
    results.extend(["OBX|1|NM|HGB||1"; 120]);
    results.push("OBX|1|NM|HGB||high||||||F");
    let messages = [
        hl7("ORU^R01", "M1", &results),
        hl7("ORU", "M2", &[PID, PV1, "OBR|1|||CBC"]),
    ];
    feed.send(messages.clone());
    feed.run("profile adt --to profiles/adt.yaml").succeeds();

    feed.rewrite("validate: profiles/adt.yaml");
    feed.project.write("traffic.hl7", messages.concat());
    feed.run("try adt traffic.hl7").succeeds();
}
