//! `pathways messages edit`: a corrected copy goes in place of a message.

use super::*;

const EDIT: &str = "messages edit 1 --file fixed.hl7 --reason typo";

fn with_fix(ward: Ward, fixed: impl AsRef<[u8]>) -> Ward {
    ward.project.write("fixed.hl7", fixed);
    ward
}

#[test]
fn copy_is_sent_and_linked_while_the_original_stays_as_it_was() {
    let ward = with_fix(Ward::start("").failing(&["THROW"]), adt("M1"));
    let before = ward.project.show_content(1);

    let dry_run = ward.run("messages edit 1 --file fixed.hl7 --dry-run");
    dry_run.succeeds().says("MSH-10: \"THROW\" -> \"M1\"");
    ward.run("messages edit 1 --file fixed.hl7")
        .exits(2)
        .says("--reason");
    assert_eq!(ward.project.states(), ["failed"]);

    let sent = ward.json(EDIT);
    assert_eq!((&sent["id"], &sent["correctionOf"]), (&json!(2), &json!(1)));
    assert_eq!(ward.lab.wait_for(1), [adt("M1")]);
    let mut after = ward.project.show_content(1);
    assert_eq!(after["correctedBy"].take(), 2);
    assert_eq!(after, before);
    assert_eq!(ward.project.show(2)["correctionOf"], 1);
    assert_eq!(ward.found("--where controlId=M1"), [2]);

    let entries = Value::from(ward.audited("edit"));
    assert_eq!(column(&entries, "messageId"), json!([2, 1]));
    assert_eq!(column(&entries, "reason"), json!(["typo", "typo"]));
    assert!(!entries.to_string().contains("THROW"));

    ward.fix_transform();
    ward.refuses("replay 1", 1, "message 2 was sent in its place");
    ward.refuses(EDIT, 1, "message 2 was sent in its place");
    ward.run("clear 1").succeeds();
}

#[test]
fn of_two_operators_only_one_sends_a_correction() {
    let ward = with_fix(Ward::start("").failing(&["THROW"]), adt("M1"));
    let codes = std::thread::scope(|scope| {
        let runs = [(); 4].map(|()| {
            let mut command = ward.command(EDIT);
            scope.spawn(move || command.output().unwrap().status.success())
        });
        runs.map(|run| run.join().unwrap())
    });
    assert_eq!(codes.iter().filter(|is_sent| **is_sent).count(), 1);
    ward.wait_for(&["failed", "delivered"]);
    assert_eq!(ward.lab.control_ids(), ["M1"]);
}

#[test]
fn file_as_an_editor_saves_it_gives_the_senders_bytes() {
    let windows = format!("\u{feff}{}\r\n", adt("M1").replace('\r', "\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let unix = adt("M1").replace('\r', "\n").trim_end().to_owned();
    let ward = Ward::start("").failing(&thrown(3));
    for (saved, id) in [windows.into_bytes(), utf16, unix.into_bytes()]
        .iter()
        .zip(1..)
    {
        ward.project.write("fixed.hl7", saved);
        ward.json(&format!(
            "messages edit {id} --file fixed.hl7 --reason typo"
        ));
    }
    assert_eq!(ward.lab.wait_for(3), [adt("M1"), adt("M1"), adt("M1")]);
}

#[test]
fn what_is_no_correction_is_refused_and_nothing_is_stored() {
    let ward = Ward::start("").failing(&["THROW"]);
    for (file, why) in [
        (adt("THROW"), "nothing was changed"),
        (adt("M1") + &adt("M2"), "it holds 2 messages"),
        ("\n".to_owned(), "it is empty"),
        ("Dear Sample".to_owned(), "MSH"),
    ] {
        ward.project.write("fixed.hl7", file);
        ward.run(EDIT).exits(1).says(why).never_says("Sample");
    }
    ward.project.write("fixed.hl7", adt("M1"));
    ward.refuses(&format!("{EDIT} --if-revision 00"), 1, "changed meanwhile");
    ward.run(&EDIT.replace("edit 1", "edit 9")).exits(4);
    assert_eq!(ward.project.states(), ["failed"]);
}

#[test]
fn message_that_is_still_on_its_way_cannot_be_corrected() {
    let ward = with_fix(Ward::start(""), adt("M2"));
    ward.run("destination pause adt/lab").succeeds();
    ward.send_adt(&["M1"]);
    ward.wait_for(&["queued"]);
    ward.refuses(EDIT, 1, "still pending, to lab");
}

#[test]
fn copy_is_no_duplicate_of_its_original_and_can_leave_out_who_has_that() {
    let ward = Ward::of_two("duplicates: { key: [MSH-10], action: skip }").failing(&["AE1"]);
    let fixed = adt("AE1").replace("P1", "P2");
    let ward = with_fix(ward, &fixed);
    ward.fix_lab();
    let to_all = ward.run(&format!("{EDIT} --dry-run")).succeeds();
    to_all.says("ehr has taken the original");

    let sent = ward.json(&format!("{EDIT} --only-failed"));
    assert_eq!(sent["destinations"], json!(["lab"]));
    ward.wait_for(&["failed", "delivered"]);
    ward.run("replay 2").succeeds();
    assert_eq!(ward.lab.wait_for(3)[1..], [fixed.clone(), fixed]);
    assert_eq!(ward.deliveries(2).join(" ").matches("ehr").count(), 0);
    assert_eq!(ward.project.show(2)["skipped"][0]["reason"], "left-out");
}

#[test]
fn destination_that_was_left_out_gets_the_copy_when_it_is_named_and_keeps_it() {
    let ward = with_fix(Ward::of_two("").failing(&["THROW"]), adt("M1"));
    let sent = ward.run(&format!("{EDIT} --to lab")).succeeds();
    sent.says("ehr has not taken the original");
    ward.wait_for(&["failed", "delivered"]);
    let changed = "replay --channel adt --changed --yes";
    let to_ehr = ward.run(&format!("{changed} --to ehr")).succeeds();
    to_ehr.says("No differences").says("message 2 was sent");

    ward.run("destination pause adt/ehr").succeeds();
    ward.run("replay 2 --to ehr").succeeds();
    ward.run(changed).succeeds().says("No differences");
    ward.run("destination resume adt/ehr").succeeds();
    assert_eq!(ward.ehr.wait_for(1), [adt("M1")]);
}

#[test]
fn editor_is_given_lines_and_its_changes_are_shown_before_they_are_sent() {
    let ward = Ward::start("").failing(&["THROW"]);
    let with_editor = |editor: &str| {
        let mut command = ward.command("messages edit 1 --reason typo");
        command.env_remove("VISUAL").env("EDITOR", editor);
        command
    };
    finish(&mut with_editor("false"))
        .exits(1)
        .says("nothing was sent");
    let editor =
        "note() { echo \"$1\" > edited; sed -i '1s/THROW/M1/; 2s/^PID|1/PID|2/' \"$1\"; }; note";
    for (answer, code) in [("n\n", 1), ("y\n", 0)] {
        let terminal = Terminal::run(with_editor(editor));
        terminal.wait_for("PID-1: \"1\" -> \"2\"");
        terminal.wait_for("Send it?");
        assert!(!std::path::Path::new(ward.project.read("edited").trim()).exists());
        terminal.press(answer);
        terminal.finish().exits(code);
    }
    ward.wait_for(&["failed", "delivered"]);
    assert_eq!(ward.lab.messages(), [adt("M1").replace("PID|1", "PID|2")]);
}

#[test]
fn copies_get_ids_of_their_own_beside_a_busy_engine_and_without_one() {
    let mut ward = with_fix(Ward::start("").failing(&thrown(6)), adt("FIXED"));
    let (port, is_done) = (ward.port, AtomicBool::new(false));
    let sent = std::thread::scope(|scope| {
        let send = |sender: usize| {
            let (mut client, mut sent) = (MllpClient::connect(port), 0);
            while sent < 100 || !is_done.load(Ordering::SeqCst) && sent < 2000 {
                assert_eq!(client.send(adt(&format!("M{sender}-{sent}"))).code, "AA");
                sent += 1;
            }
            sent
        };
        let senders = [1, 2].map(|sender| scope.spawn(move || send(sender)));
        ward.lab.wait_for(100);
        for id in 1..=5 {
            ward.json(&EDIT.replace("edit 1", &format!("edit {id}")));
        }
        is_done.store(true, Ordering::SeqCst);
        senders
            .map(|sender| sender.join().unwrap())
            .iter()
            .sum::<usize>()
    });
    ward.lab.wait_for(sent + 5);
    ward.engine.stop();
    ward.json(&EDIT.replace("edit 1", "edit 6"));
    ward.engine = ward.project.start();
    assert_eq!(ward.lab.wait_for(sent + 6).last(), Some(&adt("FIXED")));
    assert_eq!(ward.project.session().count("messages"), sent as i64 + 12);
}
