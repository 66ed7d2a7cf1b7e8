//! Transforming again: from the record, or with `--fresh`.

use super::*;

/// The message `A` has been delivered as `1old-A`, and the index has since changed its answer.
fn delivered_once(more: &str) -> (Site, Engine) {
    let site = Site::new(&format!("const n = {COUNT};"), &format!("n + {ASK}"));
    site.configure(more);
    let engine = site.engine();
    site.send(&["A"]);
    assert_eq!(site.values(1), ["1old-A"]);
    site.index_is(Index::Answers("new"));
    (site, engine)
}

#[test]
fn replay_gives_the_same_bytes_whatever_has_changed_outside() {
    let (site, _engine) = delivered_once("");
    site.line("state set --channel adt n 50").succeeds();
    site.index_is(Index::Down);
    site.line("diff --channel adt").succeeds();
    site.line("replay 1").succeeds();
    site.values(2);
    assert_eq!(site.lab.bytes()[0], site.lab.bytes()[1]);
    assert_eq!(
        (site.state("n"), site.index.requests().len()),
        (json!(50), 1)
    );
}

#[test]
fn fresh_replay_asks_anew_keeps_its_number_and_is_what_the_next_replay_repeats() {
    let (site, _engine) = delivered_once("");
    site.line("diff --channel adt --fresh")
        .exits(1)
        .says("PID-2");
    site.line("replay 1 --fresh").succeeds();
    site.values(2);
    site.index_is(Index::Down);
    site.line("replay 1").succeeds();
    assert_eq!(site.values(3), ["1old-A", "1new-A", "1new-A"]);
    assert_eq!(site.state("n"), 1);
    site.line("replay 1 --fresh --resend").exits(2);
}

#[test]
fn each_destination_keeps_the_answers_that_its_own_outputs_came_from() {
    let ehr = MllpReceiver::accepting();
    let second = format!(
        "  - {{ name: ehr, type: mllp, address: '{}' }}",
        ehr.address()
    );
    let (site, _engine) = delivered_once(&second);
    site.line("replay 1 --fresh --to lab").succeeds();
    site.values(2);
    site.index_is(Index::Down);
    site.line("diff --channel adt").succeeds();
    site.line("replay 1").succeeds();
    assert_eq!(site.values(3), ["1old-A", "1new-A", "1new-A"]);
    assert_eq!(values_at(&ehr), ["1old-A", "1old-A"]);
}

#[test]
fn replay_to_one_destination_uses_up_no_number_of_another() {
    let (site, _engine) = delivered_once("");
    site.write("ehr.js", script("", "await context.state.increment('ehr')"));
    site.configure("  - { name: ehr, type: discard, transform: ehr.js }");
    site.line("replay 1 --to lab").succeeds();
    site.line("state get --channel adt ehr").exits(4);
}

#[test]
fn renamed_destination_keeps_its_number() {
    for replay in ["replay 1 --only-failed", "replay 1", "replay 1 --to emr"] {
        rename_and_replay(replay);
    }
}

fn rename_and_replay(replay: &str) {
    let site = Site::new("", "id");
    let refusing = MllpReceiver::scripted(|_, _| Reply::Code("AE"));
    let destination = |name: &str, to: &MllpReceiver| {
        let address = to.address();
        format!("  - {{ name: {name}, type: mllp, address: '{address}', transform: count.js }}")
    };
    site.write("count.js", script("", COUNT));
    site.configure(&destination("ehr", &refusing));
    let mut engine = site.engine();
    site.send(&["A"]);
    site.values(1);
    engine.stop();

    let accepting = MllpReceiver::accepting();
    site.configure(&destination("emr", &accepting));
    site.line(replay).succeeds();
    let _engine = site.engine();
    accepting.wait_for(1);
    assert_eq!(
        (values_at(&accepting), site.state("n")),
        (vec!["1".to_owned()], json!(1))
    );
}

#[test]
fn replay_that_must_ask_in_an_outage_is_refused_and_changes_nothing() {
    let (site, _engine) = delivered_once("catalog: { key: PID-3.1 }");
    site.index_is(Index::Down);
    let before = site.show_content(1);
    let refused = site.line("replay 1 --fresh --json").exits(1);
    refused.says("lookup_unavailable").says("index");
    site.line("diff --channel adt --fresh")
        .exits(1)
        .says("stopped at message 1");
    site.line("destination sync adt/lab --fresh")
        .exits(1)
        .says("--resume");
    assert_eq!(site.show_content(1), before);
}

#[test]
fn sync_uses_the_record_unless_it_is_fresh() {
    let (site, _engine) = delivered_once("catalog: { key: PID-3.1 }");
    site.line("destination sync adt/lab").succeeds();
    site.line("destination sync adt/lab --fresh").succeeds();
    assert_eq!(site.values(3), ["1old-A", "1old-A", "1new-A"]);
}

#[test]
fn failed_messages_ask_anew_and_are_numbered_in_the_order_of_their_replay() {
    let statements = format!(
        "const n = {COUNT}, name = {ASK};
         if (name.startsWith('old')) throw new Error('not known yet');"
    );
    let site = Site::new(&statements, "n + name");
    let _engine = site.engine();
    site.send(&["A", "B", "C"]);
    site.wait_for_states(&["failed"; 3]);
    site.index_is(Index::Answers("new"));
    site.line("diff --channel adt").exits(1);
    assert_eq!(site.count("state"), 0);

    site.line("failures resubmit 3").succeeds();
    site.values(1);
    site.line("replay --status failed --yes").succeeds();
    assert_eq!(site.values(3), ["1new-C", "2new-A", "3new-B"]);
}

#[test]
fn resubmitted_message_keeps_its_number_and_unless_fresh_its_answers() {
    let statements = format!("const n = {COUNT}, name = {ASK};");
    let site = Site::new(&format!("{statements} return null;"), "0");
    let engine = site.engine();
    site.send(&["A", "B"]);
    site.wait_for_states(&["filtered"; 2]);
    site.transform("throw new Error('a mistake');", "0");
    site.line("replay 1 2").exits(1);
    drop(engine);

    site.transform(&statements, "n + name");
    site.index_is(Index::Answers("new"));
    site.line("failures resubmit 1").succeeds();
    site.line("failures resubmit 2 --fresh").succeeds();
    let _engine = site.engine();
    assert_eq!(site.values(2), ["1old-A", "2new-B"]);
    assert_eq!(site.state("n"), 2);
}

#[test]
fn write_that_a_replay_makes_for_the_first_time_is_made_once() {
    let site = Site::new("", "id");
    let _engine = site.engine();
    site.send(&["A"]);
    site.values(1);
    assert_eq!(site.count("records"), 0);
    site.transform("", COUNT);
    for count in [2, 3] {
        site.line("replay 1").succeeds();
        site.values(count);
    }
    assert_eq!(
        (values_at(&site.lab).join(" "), site.state("n")),
        ("A 1 1".to_owned(), json!(1))
    );
}

#[test]
fn new_write_of_a_replay_builds_on_todays_value_and_not_on_the_recorded_one() {
    let read = "const seen = await context.state.get('seen') ?? '';";
    let site = Site::new(read, "id");
    let _engine = site.engine();
    site.send(&["A", "B"]);
    site.values(2);
    site.transform(
        &format!("{read} await context.state.set('seen', seen + id);"),
        "id",
    );
    site.line("replay 1 2").succeeds();
    assert_eq!(site.state("seen"), "AB");
}

#[test]
fn damaged_record_refuses_a_replay_until_it_is_fresh() {
    let (site, _engine) = delivered_once("");
    site.session()
        .execute("UPDATE records SET sealed = (SELECT sealed FROM state)");
    site.line("doctor").exits(1).says("records.sealed 1");
    site.line("replay 1").exits(1).says("--fresh");
    site.line("replay 1 --fresh").succeeds();
    assert_eq!(site.values(2)[1], "2new-A");
}
