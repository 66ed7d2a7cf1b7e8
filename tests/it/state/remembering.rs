//! State as scripts see it.

use super::*;

/// Has the channel `other` run the script too, and returns its port.
fn add_channel(site: &Site, lab: &MllpReceiver) -> u16 {
    let port = free_port();
    let channel = forwarding(port, lab.port());
    site.write_channel("other", &format!("{channel}transform: adt.js"));
    port
}

#[test]
fn each_message_sees_the_writes_of_those_before_it_and_a_failed_one_writes_nothing() {
    let statements = "const before = await context.state.get('last');
        await context.state.set('last', id);
        if (id === 'BAD') throw new Error('no');";
    let site = Site::new(statements, "before");
    let _engine = site.engine();
    site.send(&["A", "B", "BAD", "C"]);
    assert_eq!(site.values(3), ["undefined", "A", "B"]);
    let entry = site.json(&["state", "get", "--channel", "adt", "last"]);
    assert_eq!(
        [&entry["value"], &entry["messageId"]],
        [&json!("C"), &json!(4)]
    );
}

#[test]
fn channels_have_their_own_state_and_share_the_shared() {
    let both = format!("{COUNT} + '-' + await context.sharedState.increment('n')");
    let site = Site::new("", &both);
    let other = add_channel(&site, &site.lab);
    let _engine = site.engine();
    site.send(&["A", "B"]);
    site.values(2);
    MllpClient::connect(other).send(adt("C"));
    assert_eq!(site.values(3), ["1-1", "2-2", "1-3"]);
}

#[test]
fn slow_script_gets_its_turn_at_a_counter_that_a_quick_one_keeps_changing() {
    let statements = "const n = await context.sharedState.increment('n');
        if (id === 'SLOW') for (let i = 0; i < 3e6; i++);";
    let site = Site::new(statements, "n");
    site.configure("limits: { time: 5m }");
    let quick = MllpReceiver::accepting();
    let other = add_channel(&site, &quick);
    let _engine = site.engine();
    let (mut client, mut sent) = (MllpClient::connect(other), 0);
    site.send(&["SLOW"]);
    let began = std::time::Instant::now();
    while site.lab.messages().is_empty() {
        assert!(began.elapsed() < DEADLINE, "the slow script has starved");
        client.send(adt("QUICK"));
        sent += 1;
    }
    quick.wait_for(sent);
    let mut numbers = [values_at(&site.lab), values_at(&quick)].concat();
    numbers.sort_by_key(|number| number.parse::<usize>().unwrap());
    assert_eq!(numbers, numbered("", sent + 1));
}

#[test]
fn value_that_is_set_while_a_message_waits_is_the_one_that_it_uses() {
    let site = Site::new(&format!("const n = {COUNT};"), &format!("n + {ASK}"));
    site.index_is(Index::Hesitates);
    let _engine = site.engine();
    site.send(&["SLOW"]);
    site.index.wait_for(1);
    site.line("state set --channel adt n 41").succeeds();
    site.index_is(Index::Answers("old"));
    assert_eq!(site.values(1), ["42old-SLOW"]);
}

#[test]
fn entry_is_gone_once_its_keep_is_over_and_is_then_removed() {
    let statements = "const before = await context.state.get(id);
        await context.state.set(id, 1, { keep: id === 'BRIEF' ? '200ms' : '30d' });";
    let site = Site::new(statements, "before");
    let _engine = site.engine();
    site.send(&["BRIEF", "LONG"]);
    site.values(2);
    eventually_eq(|| site.count("state"), 1);
    site.send(&["BRIEF", "LONG"]);
    assert_eq!(site.values(4)[2..], ["undefined", "1"]);
}

#[test]
fn senders_that_wait_for_their_replies_never_share_a_number() {
    let site = Site::new("", COUNT);
    let channel = site.read("channels/adt.yaml");
    site.write_channel(
        "adt",
        &channel.replace("type: mllp,", "type: mllp, respond: lab,"),
    );
    let _engine = site.engine();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| site.send(&numbered("M", 5)));
        }
    });
    let mut numbers = site.values(20);
    numbers.sort_by_key(|number| number.parse::<usize>().unwrap());
    assert_eq!(numbers, numbered("", 20));
}
