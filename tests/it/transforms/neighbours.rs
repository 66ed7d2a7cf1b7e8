//! Many scripts in one engine: what they share shows in none, and none can take it all.

use std::{fs, thread};

use serde_json::{Value, json};

use super::trial::*;
use crate::harness::*;

/// Gives what it finds of itself and of earlier calls, and then leaves all the traces that it can.
fn prying(name: &str, table_size: usize) -> String {
    format!(
        "globalThis.{name} = Object.prototype.owner = '{name}';
        const table = Array.from({{ length: {table_size} }}, (_, n) => 'row' + n);
        let calls = 0;
        export default (message) => {{
            const names = Object.keys(globalThis).filter((key) => key.startsWith('script'));
            const found = JSON.stringify([names, [].owner, calls++, table.pop(), [].left]);
            Array.prototype.left = globalThis.scriptLeft = table[0] = message.get('PID-5');
            return found;
        }};"
    )
}

#[test]
fn no_call_sees_another_script_or_message_whether_its_script_is_new_busy_or_large() {
    // More scripts than can count as busy at once, and more messages than make them busy.
    const MESSAGES: usize = 300;
    let table_sizes = [1, 1, 1, 1, 50_000, 1, 10, 100, 1_000, 1, 1];
    let scripts = Vec::from_iter((0..).map(|n| format!("script{n}")).zip(table_sizes));
    let (mut project, mut yaml) = (Project::new(), String::new());
    for (name, table_size) in &scripts {
        project = project.file(&format!("{name}.js"), prying(name, *table_size));
        yaml += &format!("  - {{ name: {name}, type: discard, transform: {name}.js }}\n");
    }
    let yaml = format!("source: {{ type: channel }}\ndestinations:\n{yaml}");

    let trials = trials(&project.channel("adt", &yaml), adt("ID1").repeat(MESSAGES));
    assert_eq!(trials.len(), MESSAGES);
    for trial in &trials {
        for (name, table_size) in &scripts {
            let found: Value = serde_json::from_str(sent_to(name, trial)[0]).unwrap();
            let last_row = format!("row{}", table_size - 1);
            assert_eq!(found, json!([[name], name, 0, last_row, null]));
        }
    }
}

#[test]
fn call_that_was_cut_off_leaves_nothing_to_the_next() {
    let pry = "return { left: [globalThis.left, [].left] };";
    let leave = "globalThis.left = Array.prototype.left = message.get('PID-5');";
    let endings = [
        "throw new Error();",
        "for (;;);",
        "for (const all = []; ; ) all.push(new Uint8Array(1e6));",
        "(function deeper() { deeper(); })();",
    ];
    let bodies = endings.map(|ending| [format!("{leave} {ending}"), pry.to_owned()]);
    let limits = "limits: { time: 300ms, memory: 8MiB }";
    let project = transformed_by("main.js", in_turn(bodies.as_flattened()), limits);
    for pair in trials(&project, adt("ID1").repeat(2 * endings.len())).chunks(2) {
        assert_ne!(pair[0]["errors"], json!([]));
        assert_eq!(json_of(&pair[1]), json!({ "left": [null, null] }));
    }
}

/// Adds so many channels, each with its own copy of a script, and gives their ports.
fn with_channels(
    mut project: Project,
    count: usize,
    lab: &MllpReceiver,
    script: &str,
) -> (Project, Vec<u16>) {
    let ports = Vec::from_iter((0..count).map(|_| free_port()));
    for (number, port) in ports.iter().enumerate() {
        let keys = format!("transform: c{number}.js\nlimits: {{ time: 10m }}");
        let yaml = forwarding(*port, lab.port()) + &keys;
        project = project.channel(&format!("c{number}"), &yaml);
        project = project.file(&format!("c{number}.js"), script);
    }
    (project, ports)
}

#[test]
fn channel_that_has_run_keeps_no_file_open() {
    const CHANNELS: usize = 20;
    let (lab, script) = (MllpReceiver::accepting(), "export default (it) => it;");
    let (project, ports) = with_channels(Project::new(), CHANNELS, &lab, script);
    let engine = project.start();
    for port in ports {
        assert_eq!(MllpClient::connect(port).send(adt("ID1")).code, "AA");
    }
    lab.wait_for(CHANNELS);

    eventually("their files are closed", || {
        let open = fs::read_dir(format!("/proc/{}/fd", engine.pid())).unwrap();
        let open = open.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
        let open = open.map(|target| target.display().to_string());
        let own = open.filter(|it| it.contains("-sends/") || it.contains("memfd:"));
        own.count() < CHANNELS / 4
    });
}

/// The threads that run, or would if they had a processor.
fn runnable_threads(engine: &Engine) -> usize {
    let threads = fs::read_dir(format!("/proc/{}/task", engine.pid())).unwrap();
    let stats = threads.filter_map(|it| fs::read_to_string(it.ok()?.path().join("stat")).ok());
    stats.filter(|stat| stat.contains(") R ")).count()
}

#[test]
fn scripts_that_loop_leave_half_of_the_processors_and_a_slow_script_finishes_beside_them() {
    let processors = thread::available_parallelism().unwrap().get();
    let slow = "export default (message) => { for (let n = 0; n < 2e6; n++); return message; };";
    let (port, lab) = (free_port(), MllpReceiver::accepting());
    let project = listening(port, &lab, slow, "");
    let endless = "export default () => { for (;;); };";
    let (project, ports) = with_channels(project, processors + 2, &lab, endless);
    let engine = project.start();
    for port in ports.into_iter().chain([port]) {
        assert_eq!(MllpClient::connect(port).send(adt("ID1")).code, "AA");
    }

    assert_eq!(lab.wait_for(1), [adt("ID1")]);
    eventually("the loops take turns", || {
        runnable_threads(&engine) <= processors.div_ceil(2)
    });
}
