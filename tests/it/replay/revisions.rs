//! Which revision of its channel processed each message.

use super::*;

fn revision_of(feed: &Feed, message: i64) -> Value {
    feed.project.show(message)["configRevision"].clone()
}

/// Waits until so many are listed.
fn listed(feed: &Feed, count: usize) -> Value {
    eventually_some("the revisions are listed", || {
        let list = feed.json("revisions adt")["revisions"].clone();
        (list.as_array().unwrap().len() == count).then_some(list)
    })
}

#[test]
fn a_change_to_a_script_a_table_or_a_var_makes_a_revision_and_a_restart_does_not() {
    let body = "export default (message, context) => { context.table('codes'); return message; }";
    let project = (Project::new().file(TRANSFORM, body)).file("tables/codes.csv", "a,b\n1,2\n");
    let more = format!("transform: {TRANSFORM}");
    let mut feed = Feed::in_project(project, MllpReceiver::accepting(), &more);
    let changes: [fn(&Project); 4] = [
        |_| {},
        |project| project.write("tables/codes.csv", "a,b\n1,3\n"),
        |project| project.write(TRANSFORM, "export default (m, c) => (c.table('codes'), m)"),
        |project| project.write_settings("vars: { site: north }"),
    ];
    feed.send_adt(&["M0"]);
    for (change, number) in changes.into_iter().zip(1..) {
        feed.wait_for(&vec!["delivered"; number]);
        change(&feed.project);
        feed.restart();
        feed.send_adt(&[&format!("M{number}")]);
    }
    feed.wait_for(&["delivered"; 5]);

    let list = listed(&feed, 4);
    assert_eq!(column(&list, "messages"), json!([1, 1, 1, 2]));
    assert_eq!(column(&list, "current"), json!([true, false, false, false]));
    let changed = json!([["vars"], [TRANSFORM], ["tables/codes.csv"], []]);
    assert_eq!(column(&list, "changed"), changed);
    let hashes = [5, 4, 3, 1].map(|id| revision_of(&feed, id));
    assert_eq!(column(&list, "hash"), json!(hashes));
    let first = hashes[3].as_str().unwrap();
    feed.run("revisions adt").says(first).says("(current)");
    feed.run("messages show 2").says(first);
    feed.run("revisions atd").exits(4).says("did you mean");
}

#[test]
fn a_change_to_the_projects_look_ups_makes_a_revision_and_a_new_secret_does_not() {
    let settings = |path: &str| {
        let (url, key) = (format!("http://127.0.0.1:1/{path}"), "${file:key}");
        format!(
            "lookups:\n  index:\n    type: http\n    url: {url}\n    headers:\n      X-Key: {key}"
        )
    };
    let project = (Project::new().settings(&settings("old")).file("key", "one"))
        .file(TRANSFORM, script("return message;"));
    let more = format!("transform: {TRANSFORM}");
    let mut feed = Feed::in_project(project, MllpReceiver::accepting(), &more);
    listed(&feed, 1);
    feed.project.write("key", "two");
    feed.restart();
    feed.project.write_settings(&settings("new"));
    feed.restart();
    let changed = column(&listed(&feed, 2), "changed");
    assert_eq!(changed, json!([["lookups"], []]));
}

#[test]
fn the_same_files_have_another_hash_in_another_store() {
    let yaml = format!(
        "source: {{ type: mllp, listen: {} }}\ndestinations: [{{ name: a, type: discard }}]",
        free_port()
    );
    let hash = || {
        let project = Project::new().channel("adt", &yaml);
        let _engine = project.start();
        eventually_some("the revision is listed", || {
            let list = project.json(&["revisions", "adt"]);
            list["revisions"][0]["hash"].as_str().map(str::to_owned)
        })
    };
    assert_ne!(hash(), hash());
}

#[test]
fn a_message_that_failed_or_was_answered_by_its_transform_has_its_revision() {
    let port = free_port();
    let yaml = format!(
        "source: {{ type: mllp, listen: {port}, respond: transform }}
transform: {TRANSFORM}
destinations: [{{ name: a, type: discard }}, {{ name: b, type: discard, after: [a] }}]"
    );
    let project = (Project::new().channel("adt", &yaml)).file(TRANSFORM, script(FAULTY));
    let _engine = project.start();
    let mut client = MllpClient::connect(port);
    client.send(adt("M1"));
    client.send(adt("THROW"));
    project.wait_for_states(&["delivered", "failed"]);
    let [delivered, failed] = [1, 2].map(|id| project.show(id)["configRevision"].clone());
    assert!(delivered.is_string());
    assert_eq!(delivered, failed);
}

#[test]
fn a_message_keeps_a_revision_for_as_long_as_a_destination_has_its_output() {
    let ward = Ward::of_two("");
    ward.send_adt(&["M1"]);
    ward.wait_for(&["delivered"]);
    let old = revision_of(&ward, 1);
    ward.fix_transform();

    ward.run("replay 1 --to lab").succeeds();
    let new = revision_of(&ward, 1);
    assert_ne!(new, old);
    assert_eq!(ward.project.show(1)["earlierConfigRevisions"], json!([old]));
    assert_eq!(column(&listed(&ward, 2), "messages"), json!([1, 1]));

    ward.wait_for(&["delivered"]);
    ward.run("replay 1 --resend").succeeds();
    assert_eq!(column(&listed(&ward, 2), "messages"), json!([1, 1]));
    ward.wait_for(&["delivered"]);
    ward.run("replay 1").succeeds();
    assert_eq!(revision_of(&ward, 1), new);
    assert_eq!(column(&listed(&ward, 2), "messages"), json!([1, 0]));
}
