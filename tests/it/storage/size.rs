//! Content is compressed, and comes back as it was.

use crate::harness::*;

#[test]
fn outputs_that_are_like_their_message_take_little_room_and_arrive_whole_after_a_restart() {
    let (port, lab) = (free_port(), MllpReceiver::accepting());
    let script =
        r#"export default (message) => { message.set("MSH-10", "OUT"); return message; };"#;
    let channel = forwarding(port, lab.port()) + "transform: transforms/adt.js";
    let project = (Project::new().file("transforms/adt.js", script)).channel("adt", &channel);
    let mut engine = project.start();
    project.run(&["destination", "pause", "adt/lab"]).succeeds();
    let noise = |length| String::from_iter((0..length).map(|_| rand::random_range('a'..='z')));
    let notes = [noise(1000), noise(60_000), noise(70_000), "x".repeat(9000)];
    let message = |id, note| format!("{}NTE|1||{note}\r", adt(id));
    let mut client = MllpClient::connect(port);
    for note in &notes {
        assert_eq!(client.send(message("IN", note)).code, "AA");
    }
    project.wait_for_states(&["queued"; 4]);
    engine.kill();

    let outputs = (project.session()).blobs("SELECT sealed FROM outputs ORDER BY id");
    assert!(outputs[0].len() < 200, "{}", outputs[0].len());
    project.run(&["keys", "rotate"]).succeeds();
    project
        .run(&["destination", "resume", "adt/lab"])
        .succeeds();
    let _engine = project.start();
    let expected = Vec::from_iter(notes.iter().map(|note| message("OUT", note)));
    eventually_eq(|| lab.messages(), expected);
}
