//! `pathways replay --changed`

use std::process::Stdio;
use std::sync::Mutex;
use std::sync::mpsc::channel;

use super::*;

const TABLE: &str = "tables/codes.csv";
const WRONG: &str = "code,loinc\nGLU,WRONG\nNA,2951-2\n";
const RIGHT: &str = "code,loinc\nGLU,2345-7\nNA,2951-2\n";
const MAP: &str = "message.set('OBX-3', context.table('codes').get(message.get('OBX-3')).loinc);";
const REPLAY: &str = "replay --channel adt --changed --yes";

fn with_context(body: &str) -> String {
    format!("export default async function (message, context) {{\n{body}\n}}\n")
}

/// A project whose table maps glucose wrongly.
fn mismapped() -> Project {
    let map = with_context(&format!("{MAP} return message;"));
    Project::new().file(TABLE, WRONG).file("map.js", map)
}

/// Its destination `lab` maps codes.
fn mismapping(more: &str) -> Feed {
    let more = format!("    transform: map.js\n{more}");
    Feed::in_project(mismapped(), MllpReceiver::accepting(), &more)
}

fn result(control_id: &str, patient: &str, code: &str) -> String {
    let (pid, obx) = (format!("PID|1||{patient}"), format!("OBX|1|NM|{code}"));
    hl7("ORU^R01", control_id, &[&pid, &obx])
}

/// Waits for so many, and gives each as `CONTROL-ID CODE`.
fn results(receiver: &MllpReceiver, count: usize) -> Vec<String> {
    let brief = |it: &String| format!("{} {}", field(it, "MSH-10"), field(it, "OBX-3"));
    receiver.wait_for(count).iter().map(brief).collect()
}

#[test]
fn a_corrected_table_is_sent_to_just_the_messages_and_destinations_that_it_changes() {
    let ehr = MllpReceiver::accepting();
    let mut feed = mismapping(&destination("ehr", &ehr));
    feed.send([("M1", "GLU"), ("M2", "NA"), ("M3", "GLU")].map(|(id, code)| result(id, id, code)));
    feed.wait_for(&["delivered"; 3]);
    let bad = feed.project.show(1)["configRevision"].clone();
    let prefix = &bad.as_str().unwrap()[..8];
    feed.project.write(TABLE, RIGHT);
    feed.restart();
    feed.send([result("M4", "M4", "GLU")]);
    feed.wait_for(&["delivered"; 4]);
    let replay = format!("replay --revision {prefix} --changed");

    let dry_run = feed.run(&format!("{replay} --dry-run")).succeeds();
    let dry_run = dry_run
        .says("message 3: lab: OBX-3")
        .says("changes in 2 of 3 for lab");
    dry_run
        .never_says("WRONG")
        .never_says("warning")
        .never_says("ehr");
    assert!(feed.audited("view-content").is_empty());
    let with_values = feed.run(&format!("{replay} --dry-run --content"));
    with_values.says(r#""WRONG" -> "2345-7""#);
    assert_eq!(feed.audited("view-content").len(), 2);
    feed.run(&replay).exits(2).says("--yes");
    assert_eq!(feed.lab.messages().len(), 4);

    assert_eq!(feed.json(&format!("{replay} --yes"))["replayed"], 2);
    assert_eq!(results(&feed.lab, 6)[4..], ["M1 2345-7", "M3 2345-7"]);
    assert_eq!(feed.found(&format!("--revision {prefix}")), [2]);
    feed.wait_for(&["delivered"; 4]);
    feed.run(REPLAY)
        .succeeds()
        .says("No differences in 4 messages");
    assert_eq!(ehr.messages().len(), 4);

    feed.run("replay 1 --to lab").succeeds();
    assert_eq!(results(&feed.lab, 7)[6], "M1 2345-7");
    feed.run("messages --revision xyz")
        .exits(2)
        .says("pathways revisions");
    feed.run("replay --changed").exits(2);
}

#[test]
fn it_warns_of_a_later_message_for_the_patient_unless_that_is_replayed_too() {
    let feed = mismapping("");
    feed.send([
        result("M1", "P1", "GLU"),
        result("M2", "P2", "GLU"),
        result("M3", "0p1", "NA"),
        result("M4", "P2", "GLU"),
    ]);
    feed.wait_for(&["delivered"; 4]);
    feed.project.write(TABLE, RIGHT);
    let warnings = feed.json(&format!("{REPLAY} --dry-run"))["warnings"].clone();
    assert_eq!(column(&warnings, "messageId"), json!([1]));
    assert_eq!(column(&warnings, "laterMessageId"), json!([3]));
    let run = feed
        .run(REPLAY)
        .succeeds()
        .says("has not loaded these files");
    run.says("the later message 3, for the same patient, has already gone out to lab");
}

#[test]
fn a_wrong_output_that_still_waits_is_exchanged_in_its_place() {
    let feed = mismapping("");
    feed.run("destination pause adt/lab").succeeds();
    feed.send(
        [("M1", "GLU"), ("M2", "NA"), ("M3", "GLU")].map(|(id, code)| result(id, "P1", code)),
    );
    feed.wait_for(&["queued"; 3]);
    feed.project.write(TABLE, RIGHT);
    feed.run(REPLAY).succeeds().never_says("warning");
    feed.run(REPLAY).succeeds().says("No differences");
    feed.run("destination resume adt/lab").succeeds();
    feed.wait_for(&["delivered"; 3]);
    assert_eq!(
        results(&feed.lab, 3),
        ["M1 2345-7", "M2 2951-2", "M3 2345-7"]
    );
}

#[test]
fn a_waiting_output_follows_earlier_repairs_unless_its_own_patient_has_more_behind_it() {
    let feed = mismapping("");
    feed.send([result("M1", "P1", "GLU")]);
    feed.wait_for(&["delivered"]);
    feed.run("destination pause adt/lab").succeeds();
    feed.send([
        result("M2", "P1", "GLU"),
        result("M3", "P2", "GLU"),
        result("M4", "P2", "NA"),
    ]);
    feed.wait_for(&["delivered", "queued", "queued", "queued"]);
    feed.project.write(TABLE, RIGHT);
    feed.run(REPLAY).succeeds().never_says("warning");
    feed.run("destination resume adt/lab").succeeds();
    feed.wait_for(&["delivered"; 4]);
    assert_eq!(feed.lab.control_ids(), ["M1", "M3", "M4", "M1", "M2"]);
}

#[test]
fn a_queue_that_is_sending_wrong_outputs_is_paused_until_they_are_repaired() {
    let (answer, wait) = channel::<()>();
    let wait = Mutex::new(wait);
    let lab = MllpReceiver::scripted(move |_, _| {
        let _ = wait.lock().unwrap().recv();
        Reply::Code("AA")
    });
    let project = mismapped().settings("storage: { window: 1 }");
    let feed = Feed::in_project(project, lab, "    transform: map.js");
    feed.send(["M1", "M2", "M3"].map(|id| result(id, id, "GLU")));
    feed.wait_for(&["queued"; 3]);
    feed.lab.wait_for(1);
    feed.project.write(TABLE, RIGHT);
    std::thread::scope(|scope| {
        scope.spawn(|| feed.run(REPLAY).succeeds().never_says("paused"));
        eventually_eq(
            || feed.engine.destination("adt", "lab")["state"].clone(),
            "paused",
        );
        drop(answer);
    });
    assert_eq!(
        results(&feed.lab, 4),
        ["M1 WRONG", "M1 2345-7", "M2 2345-7", "M3 2345-7"]
    );
}

#[test]
fn the_pause_of_a_killed_run_is_shown_and_no_other_repair_ends_it() {
    let (answer, wait) = channel::<()>();
    let wait = Mutex::new(wait);
    let lab = MllpReceiver::scripted(move |_, _| {
        let _ = wait.lock().unwrap().recv();
        Reply::Code("AA")
    });
    let project = mismapped().settings("storage: { window: 1 }");
    let feed = Feed::in_project(project, lab, "    transform: map.js");
    feed.send(["M1", "M2"].map(|id| result(id, id, "GLU")));
    feed.wait_for(&["queued"; 2]);
    feed.lab.wait_for(1);
    feed.project.write(TABLE, RIGHT);
    let mut command = feed.project.command(&Vec::from_iter(REPLAY.split(' ')));
    let mut run = command.stdout(Stdio::null()).spawn().unwrap();
    let state = || feed.engine.destination("adt", "lab")["state"].clone();
    eventually_eq(state, "paused");
    run.kill().unwrap();
    run.wait().unwrap();
    drop(answer);
    feed.wait_for(&["delivered", "queued"]);
    feed.run("status").says("pathways replay --resume");

    let other = feed.run("replay 1 --changed --yes").succeeds();
    other.says("adt/lab stays paused for another repair");
    feed.run("status").says("pathways replay --resume");
    feed.run(REPLAY).succeeds();
    assert_eq!(
        results(&feed.lab, 3),
        ["M1 WRONG", "M1 2345-7", "M2 2345-7"]
    );
}

#[test]
fn look_ups_are_not_asked_again_and_counters_do_not_count_again() {
    let index = HttpReceiver::scripted(|_, _| Response::status(200).body("known"));
    let body = format!(
        "await context.lookup('index', {{}}); {MAP}
         message.set('MSH-13', String(await context.state.increment('n'))); return message;"
    );
    let project = mismapped().file("map.js", with_context(&body));
    let url = index.url("/");
    let more = format!("transform: map.js\nlookups: {{ index: {{ type: http, url: '{url}' }} }}");
    let feed = Feed::in_project(project, MllpReceiver::accepting(), &more);
    feed.send([result("M1", "P1", "GLU")]);
    feed.wait_for(&["delivered"]);
    feed.project.write(TABLE, RIGHT);
    feed.run(REPLAY).succeeds();
    feed.lab.wait_for(2);
    assert_eq!(index.requests().len(), 1);
    feed.send([result("M2", "P2", "NA")]);
    let numbers = feed
        .lab
        .wait_for(3)
        .into_iter()
        .map(|it| field(it, "MSH-13"));
    assert_eq!(Vec::from_iter(numbers), ["1", "1", "2"]);
}

#[test]
fn an_added_output_is_sent_alone_and_a_removed_one_leaves_its_queue() {
    let feed = Feed::transforming(
        "return message.get('MSH-10') === 'LOST' ? null : message;",
        "",
    );
    feed.send_adt(&["LOST", "SPLIT", "SENT"]);
    feed.wait_for(&["filtered", "delivered", "delivered"]);
    feed.run("destination pause adt/lab").succeeds();
    feed.send_adt(&["UNSENT"]);
    feed.wait_for(&["filtered", "delivered", "delivered", "queued"]);
    let fix = "const id = message.get('MSH-10');
        if (id === 'SPLIT') return [String(message).replace(id, 'ADDED'), message];
        return id === 'LOST' ? message : null;";
    feed.project.write(TRANSFORM, script(fix));

    let run = feed.run(REPLAY).succeeds().says("4 of 4 messages");
    run.says("3 to replay").says("the receiver keeps it");
    feed.run("destination resume adt/lab").succeeds();
    feed.wait_for(&["delivered", "delivered", "delivered", "filtered"]);
    assert_eq!(feed.json(REPLAY)["total"], 0);
    assert_eq!(feed.lab.control_ids(), ["SPLIT", "SENT", "LOST", "ADDED"]);
}

#[test]
fn failures_that_the_fix_cures_are_sent_and_cleared_ones_are_not() {
    let ward = Ward::start("").failing(&["THROW1", "THROW2", "AE3", "AE4"]);
    ward.run("clear 2 4").succeeds();
    ward.fix_lab();
    ward.transform("message.set('MSH-5', 'FIXED'); return message;");
    ward.run(REPLAY)
        .succeeds()
        .says("messages 2, 4: an operator has cleared it");
    ward.wait_for(&["delivered", "cleared", "delivered", "cleared"]);
    assert_eq!(ward.lab.control_ids()[2..], ["THROW1", "AE3"]);
}

#[test]
fn a_fix_that_fails_leaves_the_messages_as_they_are() {
    let feed = mismapping("");
    feed.send([result("M1", "P1", "GLU")]);
    feed.wait_for(&["delivered"]);
    let before = feed.project.show(1);
    feed.project.write(TABLE, "code,loinc\n");
    feed.run(REPLAY).exits(1).says("1 would now fail for lab");
    feed.project.write("map.js", "export default (");
    feed.run(REPLAY).exits(3).says("map.js");
    assert_eq!(feed.project.show(1), before);
}

#[test]
fn dropped_content_is_named_and_a_redacted_field_is_no_change() {
    let dropping = mismapping("storage: { content: dropAfterDelivery }");
    let redacting = mismapping("    grant: { redact: [OBX-3] }");
    for feed in [&dropping, &redacting] {
        feed.send([result("M1", "P1", "GLU")]);
        feed.wait_for(&["delivered"]);
        feed.project.write(TABLE, RIGHT);
    }
    dropping
        .run(REPLAY)
        .says("message 1: its content was dropped");
    redacting.run(REPLAY).says("No differences in 1 message");
}

#[test]
fn a_renamed_destination_is_not_sent_what_it_had_under_its_old_name() {
    let mut feed = mismapping("");
    feed.send([result("M1", "P1", "GLU"), result("M2", "P2", "NA")]);
    feed.wait_for(&["delivered"; 2]);
    feed.project.write(TABLE, RIGHT);
    let renamed = feed
        .project
        .read("channels/adt.yaml")
        .replace("name: lab", "name: lis");
    feed.project.write_channel("adt", &renamed);
    feed.restart();
    assert_eq!(feed.json(REPLAY)["replayed"], 1);
    assert_eq!(results(&feed.lab, 3)[2], "M1 2345-7");
    assert_eq!(feed.json(REPLAY)["total"], 0);
}

#[test]
fn a_later_destination_is_repaired_whether_or_not_its_parent_has_replied() {
    let ehr = MllpReceiver::accepting();
    let keys = ", after: [lab], transform: copy.js }";
    let more = destination("ehr", &ehr).replace(" }", keys) + "transform: map.js";
    let copy = with_context("message.set('MSH-5', context.replies.lab.code); return message;");
    let feed = Feed::in_project(
        mismapped().file("copy.js", copy),
        MllpReceiver::accepting(),
        &more,
    );
    feed.send([result("M1", "P1", "GLU")]);
    feed.wait_for(&["delivered"]);
    feed.run("destination pause adt/lab").succeeds();
    feed.send([result("M2", "P2", "GLU")]);
    feed.wait_for(&["delivered", "queued"]);
    feed.project.write(TABLE, RIGHT);

    assert_eq!(feed.json(REPLAY)["replayed"], 2);
    assert_eq!(feed.json(REPLAY)["total"], 0);
    feed.run("destination resume adt/lab").succeeds();
    feed.wait_for(&["delivered"; 2]);
    assert_eq!(results(&ehr, 3), ["M1 WRONG", "M1 2345-7", "M2 2345-7"]);
    assert_eq!(feed.json(REPLAY)["total"], 0);
}

#[test]
fn a_message_whose_sender_heard_that_it_was_rejected_is_sent_only_by_its_id() {
    let mut feed = Feed::transforming("return reject('no');", "");
    let yaml = feed.project.read("channels/adt.yaml");
    (feed.project).write_channel("adt", &yaml.replacen(" }", ", respond: transform }", 1));
    feed.restart();
    assert_eq!(MllpClient::connect(feed.port).send(adt("M1")).code, "AE");
    feed.project.write(TRANSFORM, script("return message;"));
    assert_eq!(feed.json(REPLAY)["leftOut"][0]["code"], "owner_managed");
    feed.run("replay 1 --changed").succeeds();
    feed.run("replay 9 --changed").exits(4);
    feed.wait_for(&["delivered"]);
}

#[test]
fn a_run_that_is_killed_goes_on_without_repeating() {
    // The last question is that of the third message's second comparison, as it is replayed.
    let (answer, wait) = channel::<()>();
    let wait = Mutex::new(wait);
    let asked = Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let index = HttpReceiver::scripted(move |_, _| {
        if asked.fetch_add(1, Ordering::SeqCst) == 5 {
            let _ = wait.lock().unwrap().recv();
        }
        Response::status(200)
    });
    let url = index.url("/{id}");
    let more = format!("lookups: {{ index: {{ type: http, url: '{url}' }} }}");
    let feed = Feed::transforming("return message;", &more);
    feed.send_adt(&["M1", "M2", "M3"]);
    feed.wait_for(&["delivered"; 3]);
    // A change of state ends a transaction, so each message has its own.
    let fix = "await context.lookup('index', { id: message.get('MSH-10') });
        message.set('MSH-13', String(await context.state.increment('n'))); return message;";
    feed.project.write(TRANSFORM, with_context(fix));

    let mut command = feed.project.command(&Vec::from_iter(REPLAY.split(' ')));
    let mut run = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    feed.lab.wait_for(5);
    run.kill().unwrap();
    run.wait().unwrap();
    drop(answer);

    let id = feed.audited("bulk-replay")[0]["id"].clone();
    assert_eq!(
        feed.json(&format!("replay --resume {id} --yes"))["replayed"],
        1
    );
    feed.run(&format!("replay --resume {id} --yes"))
        .exits(1)
        .says("has finished");
    let numbers = feed
        .lab
        .wait_for(6)
        .into_iter()
        .map(|it| field(it, "MSH-13"));
    assert_eq!(Vec::from_iter(numbers.skip(3)), ["1", "2", "3"]);
}
