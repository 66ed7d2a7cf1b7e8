//! `--env`: one project for test and for production.

use serde_json::json;

use crate::harness::*;

const SCRIPT: &str = "export default (message, { vars }) => {
  message.set('MSH-5', [vars.site.name, vars.site.mode, vars.extra].join('-'));
  return message;
}";

/// Its channel sends to a port where nobody listens, unless an environment says otherwise.
fn project(port: u16) -> Project {
    Project::new()
        .settings("vars:\n  site: { name: NORTH, mode: T }\n  extra: ${ONLY_IN_TEST:-x}\n")
        .file("t.js", SCRIPT)
        .channel("adt", &(forwarding(port, free_port()) + "transform: t.js"))
        .file("environments/test.yaml", "")
}

fn production(lab: &MllpReceiver, mode: &str) -> String {
    format!(
        "vars: {{ site: {{ mode: {mode} }}, extra: null }}
channels:
  adt:
    destinations:
      - {{ name: lab, address: '{}' }}
",
        lab.address()
    )
}

#[test]
fn environment_lies_over_the_project_and_its_channels_and_is_reloaded() {
    let (port, lab, other) = (
        free_port(),
        MllpReceiver::accepting(),
        MllpReceiver::accepting(),
    );
    let project = project(port).file("environments/production.yaml", production(&lab, "P"));
    let engine = project.start_with(&["--env", "production"]);
    assert_eq!(engine.health()["environment"], "production");
    MllpClient::connect(port).send(adt("M1"));
    assert_eq!(field(&lab.wait_for(1)[0], "MSH-5"), "NORTH-P-");
    project.wait_for_states(&["delivered"]);

    // A command that names no environment must not run the scripts with test's values.
    project.run(&["replay", "1"]).succeeds();
    assert_eq!(field(&lab.wait_for(2)[1], "MSH-5"), "NORTH-P-");
    let in_test = project.run(&["replay", "1", "--env", "test"]);
    in_test
        .exits(3)
        .says("belongs to the environment production");

    project.write("environments/production.yaml", production(&other, "Q"));
    let mut client = MllpClient::connect(port);
    eventually("the new receiver gets the new value", || {
        client.send(adt("M2"));
        (other.messages().iter()).any(|message| field(message, "MSH-5") == "NORTH-Q-")
    });
}

#[test]
fn backlog_of_one_environment_is_not_sent_to_the_receivers_of_another() {
    let (port, lab) = (free_port(), MllpReceiver::accepting());
    let project = project(port).file("environments/production.yaml", production(&lab, "P"));
    let mut engine = project.start_with(&["--env", "test"]);
    MllpClient::connect(port).send(adt("M1"));
    engine.stop();

    for line in [&["start", "--env", "production"][..], &["start"]] {
        project
            .run(line)
            .exits(3)
            .says("still to be sent")
            .says("--env test");
    }
    assert!(lab.messages().is_empty());
    let mut engine = project.start_with(&["--env", "production", "--change-env"]);
    project.wait_for_states(&["delivered"]);
    engine.stop();
    assert_eq!(project.start().health()["environment"], json!(null));
}

#[test]
fn null_removes_a_channels_destinations_as_it_does_any_key() {
    let yaml = "channels: { adt: { destinations: null } }";
    let project = project(free_port()).file("environments/test.yaml", yaml);
    project
        .run(&["check", "--env", "test"])
        .never_says("-> lab");
}

#[test]
fn check_names_the_file_and_line_of_a_fault_in_each_environment() {
    let project = project(free_port()).env("PATHWAYS_ENV", "broken");
    for (yaml, fault) in [
        (
            "storage:\n  retension: 1d",
            "broken.yaml:2: unknown key \"retension\" in storage",
        ),
        (
            "vars:\n  a: ${NOT_SET}",
            "broken.yaml:2: vars.a: the environment variable NOT_SET",
        ),
        (
            "channels:\n  atd: {}",
            "broken.yaml:2: there is no channel \"atd\"; did you mean \"adt\"",
        ),
        (
            "channels:\n  adt:\n    destinations:\n      - name: lab\n        adress: x",
            "broken.yaml:5: unknown key \"adress\" in destination \"lab\"",
        ),
        (
            "channels:\n  adt:\n    destinations:\n      - { name: lba }",
            "broken.yaml:4: missing key \"type\" in destination \"lba\"",
        ),
        ("- a", "broken.yaml:1: expected keys with values"),
    ] {
        project.write("environments/broken.yaml", yaml);
        project
            .run(&["check"])
            .exits(3)
            .says(&format!("environments/{fault}"));
    }
    project.run(&["check", "--env", "test"]).succeeds();
    project.run(&["--env", "test", "check"]).succeeds();
    project
        .run(&["check", "--env", "tset"])
        .exits(3)
        .says("did you mean \"test\"");

    let each = project
        .run(&["check", "--env", "--json"])
        .exits(3)
        .says("error in broken: ");
    let environments = &each.json()["environments"];
    assert_eq!(
        [&environments["broken"]["ok"], &environments["test"]["ok"]],
        [false, true]
    );
}

#[test]
fn database_that_runs_without_an_environment_is_guarded_too() {
    let port = free_port();
    let project = project(port);
    let mut engine = project.start();
    MllpClient::connect(port).send(adt("M1"));
    let replay = project.run(&["replay", "1", "--env", "test"]);
    replay.exits(3).says("leave out --env");
    engine.stop();
    let start = project.run(&["start", "--env", "test"]);
    start.exits(3).says("still to be sent").says("--change-env");
}

#[test]
fn command_without_the_flag_does_not_answer_from_an_empty_database() {
    let project = Project::on_sqlite()
        .channel("adt", &forwarding(free_port(), free_port()))
        .file("environments/test.yaml", "")
        .file("environments/live.yaml", "storage: { path: data/live.db }");
    let _engine = project.start_with(&["--env", "live"]);
    for command in ["messages", "status"] {
        let run = project.run(&[command]).exits(3);
        run.says("--env live").never_says("--env test");
        project.run(&[command, "--env", "live"]).succeeds();
    }
}
