//! Writes the stores of today's format. It is run once for each format, by hand.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::{DATABASE, PASSWORD, Site};
use crate::harness::*;

#[test]
#[ignore = "it writes into the repository"]
fn write_the_stores_of_this_format() {
    let empty = Project::on_sqlite();
    empty.run(&["messages"]).succeeds();
    let format = empty
        .session()
        .integers("SELECT value FROM facts WHERE name = 'format'")[0];
    let folder = repository(&format!("tests/stores/format-{format}"));
    fs::create_dir(&folder).expect("a format's stores are written once");

    let project = fill(Project::on_sqlite(), &folder.join("sqlite.json"));
    fs::copy(project.path(DATABASE), folder.join("sqlite.db")).unwrap();

    let project = fill(
        Project::on_postgres(&Cluster::shared()),
        &folder.join("postgres.json"),
    );
    let mut dump = Command::new(postgres_program("pg_dump"));
    dump.args(["--no-owner", &project.postgres.as_ref().unwrap().url()]);
    let dump = finish(&mut dump).succeeds().stdout;
    // An older psql does not know these lines.
    let lines = dump
        .lines()
        .filter(|line| !line.starts_with("\\restrict") && !line.starts_with("\\unrestrict"));
    fs::write(
        folder.join("postgres.sql"),
        Vec::from_iter(lines).join("\n"),
    )
    .unwrap();
}

/// Brings a message into every state, and records what commands then show.
fn fill(project: Project, record: &Path) -> Project {
    let lab = MllpReceiver::scripted(|message, _| match field(message, "MSH-10").as_str() {
        "lab-refused" => Reply::Code("AE"),
        _ => Reply::Code("AA"),
    });
    let site = Site::new(project, lab.port(), free_port());
    let project = &site.project;
    project
        .run(&["channel", "pause", "paused", "--reason", "a sealed reason"])
        .succeeds();
    let pause = ["destination", "pause", "numbering/first"];
    project.run(&pause).succeeds();
    let mut engine = project.start();
    let sent = [
        ("lab-1", "delivered"),
        ("lab-1", "filtered"),
        ("throws-1", "failed"),
        ("throws-2", "failed"),
        ("lab-refused", "failed"),
        ("filtered", "filtered"),
        ("dry", "dry-run"),
        ("down-1", "retrying"),
        ("down-2", "queued"),
        ("hop", "delivered"),
    ];
    sent.iter().for_each(|(id, _)| site.send(id));
    let mut states = Vec::from(sent.map(|(_, state)| state));
    states.push("received");
    project.wait_for_states(&states);
    MllpClient::connect(site.dropping_port).send(adt("dropped"));
    states.push("delivered");
    project.wait_for_states(&states);
    MllpClient::connect(site.numbering_port).send(adt("numbered-1"));
    states.push("queued");
    project.wait_for_states(&states);
    engine.stop();

    project.run(&["clear", "4"]).succeeds();
    project.write("password", PASSWORD);
    let mut add_user = project.command(&["user", "add", "viewer", "--role", "viewer"]);
    finish(add_user.stdin(fs::File::open(project.path("password")).unwrap())).succeeds();
    let shown = json!({
        "token": project.json(&["token", "create", "ops", "--scope", "status:read"])["token"],
        "messages": site.everything(),
        "blocked": states.len(),
        "found": project.json(&["messages", "--where", "mrn=P100"]),
        "auditHead": project.json(&["audit", "verify"])["head"],
    });
    fs::write(record, format!("{shown:#}\n")).unwrap();
    site.project
}
