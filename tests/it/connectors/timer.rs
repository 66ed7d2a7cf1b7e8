//! The source that makes a message at set times.

use super::file_schedule::stay_down_for_years;
use super::*;

fn timer(keys: &str) -> Project {
    let yaml = channel(
        &format!("type: timer, {keys}"),
        "type: file, directory: out",
    );
    Project::new().channel("tick", &(yaml + "format: json"))
}

#[test]
fn a_timer_makes_its_body_again_and_again_and_none_is_a_duplicate() {
    let project = timer(r#"every: 50ms, body: '{"job":"räkna"}'"#);
    let _engine = project.start();
    eventually("three are delivered", || {
        project.file_names("out").len() >= 3
    });
    let written = project.read(&format!("out/{}", project.file_names("out")[2]));
    assert_eq!(written, r#"{"job":"räkna"}"#);
    assert_eq!(project.session().count("duplicate_keys"), 0);
}

#[test]
fn ticks_that_were_missed_give_one_message_which_a_kill_does_not_repeat() {
    for keys in ["every: 1h", "schedule: { cron: '0 0 29 2 *' }"] {
        let project = timer(keys);
        stay_down_for_years(&project, project.start());
        assert_eq!(project.states(), [""; 0]);
        let mut engine = project.start();
        project.wait_for_states(&["delivered"]);
        engine.kill();
        project.start().stop();
        assert_eq!(project.states(), ["delivered"]);
    }
}

#[test]
fn a_timetable_that_is_put_back_has_missed_nothing() {
    let project = timer("every: 1h");
    stay_down_for_years(&project, project.start());
    let (file, session) = ("channels/tick.yaml", project.session());
    let hourly = project.read(file);
    let in_use = || session.integers("SELECT position FROM identities WHERE position < 0");
    for yaml in [hourly.replace("1h", "2h"), hourly] {
        let before = in_use();
        project.write(file, yaml);
        let mut engine = project.start();
        eventually("the timetable is in use", || in_use() != before);
        engine.stop();
    }
    project.start().stop();
    assert_eq!(project.states(), [""; 0]);
}

#[test]
fn a_missed_time_is_made_up_when_only_the_last_run_is_on_record() {
    let project = timer("every: 1h");
    stay_down_for_years(&project, project.start());
    let forget = "DELETE FROM identities WHERE position < 0";
    project.session().execute(forget);
    let _engine = project.start();
    project.wait_for_states(&["delivered"]);
}

#[test]
fn a_tick_and_the_record_of_its_run_are_stored_together_or_not_at_all() {
    let project = timer("every: 1h");
    stay_down_for_years(&project, project.start());
    let session = project.session();
    let recorded = || session.integers("SELECT position FROM identities WHERE position > 0");
    let before = recorded();
    session.obstruct("INSERT", "messages", "true");
    let engine = project.start();
    engine.wait_for_log("unavailable");
    assert_eq!(recorded(), before);
    session.remove_obstacle();
    project.wait_for_states(&["delivered"]);
    assert!(recorded() > before);
}

#[test]
fn a_timer_needs_one_timetable_and_a_body_in_its_format() {
    for (keys, fault) in [
        ("", "set either `every`"),
        (
            "every: 1m, schedule: { cron: '* * * * *' }",
            "set either `every`",
        ),
        ("every: 0s", "at least 10ms"),
        ("schedule: { cron: '0 0 30 2 *' }", "never comes"),
        ("every: 1m, body: tick", "`body` cannot be read as json"),
    ] {
        timer(keys).run(&["check"]).exits(3).says(fault);
    }
}
