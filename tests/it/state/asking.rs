//! Messages that wait for look-ups.

use super::*;

#[test]
fn later_messages_ask_while_an_earlier_one_waits_and_all_leave_in_order() {
    let site = Site::new(&format!("const n = {COUNT};"), &format!("n + {ASK}"));
    site.index_is(Index::Hesitates);
    let _engine = site.engine();
    site.send(&["A", "SLOW", "B", "C"]);
    site.index.wait_for(4);
    site.wait_for_states(&["delivered", "received", "received", "received"]);

    site.index_is(Index::Answers("old"));
    assert_eq!(site.values(4), ["1old-A", "2old-SLOW", "3old-B", "4old-C"]);
    assert_eq!(site.index.requests().len(), 4);
}

#[test]
fn answer_can_lead_to_another_question() {
    let second = "(await context.lookup('index', { id: first })).body.name";
    let site = Site::new(&format!("const first = {ASK};"), second);
    let _engine = site.engine();
    site.send(&numbered("M", 40));
    assert_eq!(site.values(40), numbered("old-old-M", 40));
    assert_eq!(site.index.requests().len(), 80);
}

#[test]
fn outage_holds_messages_in_order_and_only_the_first_keeps_asking() {
    let site = Site::new("", ASK);
    site.index_is(Index::Down);
    let _engine = site.engine();
    site.send(&["M1"]);
    site.index.wait_for(2);
    site.send(&numbered("M", 300)[1..]);
    let asked = site.index.requests();
    assert!(asked.iter().all(|request| request.target == "/M1"));
    eventually_eq(|| site.count("messages WHERE state = 'received'"), 300);

    site.index_is(Index::Answers("old"));
    assert_eq!(site.values(300), numbered("old-M", 300));
}

#[test]
fn stop_does_not_wait_for_a_look_up_and_counts_nothing_twice() {
    let site = Site::new(&format!("const n = {COUNT};"), &format!("n + {ASK}"));
    site.index_is(Index::Hesitates);
    let mut engine = site.engine();
    site.send(&["SLOW"]);
    site.index.wait_for(1);
    engine.stop();

    site.index_is(Index::Answers("new"));
    let _engine = site.engine();
    assert_eq!(site.values(1), ["1new-SLOW"]);
}

#[test]
fn skip_fails_the_message_that_holds_up_its_channel_and_uses_up_no_number() {
    let site = Site::new(&format!("const n = {COUNT};"), &format!("n + {ASK}"));
    site.index_is(Index::Hesitates);
    let _engine = site.engine();
    site.send(&["SLOW", "A"]);
    site.index.wait_for(2);
    site.line("channel skip adt --message 2")
        .exits(1)
        .says("message 1 is the first");
    site.line("channel skip adt").succeeds().says("message 1");
    assert_eq!(site.values(1), ["1old-A"]);
    site.line("channel skip adt")
        .exits(1)
        .says("nothing was skipped");

    site.index_is(Index::Answers("new"));
    site.line("replay 1").succeeds();
    assert_eq!(site.values(2)[1], "2new-SLOW");
}

#[test]
fn reload_frees_a_message_that_waits_for_a_look_up() {
    let site = Site::new("", ASK);
    site.index_is(Index::Hesitates);
    let engine = site.engine();
    site.send(&["SLOW"]);
    site.index.wait_for(1);
    site.transform("", "'unasked'");
    engine.reload();
    assert_eq!(site.values(1), ["unasked"]);
}
