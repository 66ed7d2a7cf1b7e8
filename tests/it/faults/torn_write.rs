//! A loss of power in the middle of a commit leaves any part of that commit on the disk.

use std::fs;

use crate::harness::*;

const LOG: &str = "data/pathways.db-wal";
/// Enough for the log to be longer than its commits, so that the torn one lies within the file.
const ACKNOWLEDGED: usize = 40;
const SECTOR: usize = 512;

/// The store's files, which no process may be writing to.
fn files(project: &Project) -> Vec<(String, Vec<u8>)> {
    let names = ["", "-wal", "-shm", "-sends/last-message"];
    let names = names.map(|suffix| format!("data/pathways.db{suffix}"));
    Vec::from(names.map(|name| (name.clone(), fs::read(project.path(&name)).unwrap())))
}

#[test]
fn a_torn_last_write_loses_nothing_that_was_acknowledged() {
    let (port, lab) = (free_port(), MllpReceiver::accepting());
    let project = Project::on_sqlite().channel("adt", &forwarding(port, lab.port()));
    let mut engine = project.start();
    project.run(&["destination", "pause", "adt/lab"]).succeeds();
    let mut client = MllpClient::connect(port);
    let control_ids = Vec::from_iter((1..=ACKNOWLEDGED).map(|number| format!("ID{number}")));
    for control_id in &control_ids {
        assert_eq!(client.send(adt(control_id)).code, "AA");
    }
    project.wait_for_states(&["queued"; ACKNOWLEDGED]);
    let before = files(&project);
    assert_eq!(client.send(adt("TORN")).code, "AA");
    engine.kill();

    let (old, new) = (&before[1].1, fs::read(project.path(LOG)).unwrap());
    let first = old.iter().zip(&new).position(|(a, b)| a != b);
    let first = first.unwrap_or(old.len());
    let tears = [
        first + SECTOR..new.len(),
        first..first + SECTOR,
        first + 9 * SECTOR..first + 10 * SECTOR,
    ];
    for unwritten in tears {
        for (name, bytes) in &before {
            project.write(name, bytes);
        }
        let mut torn = new.clone();
        torn[unwritten].fill(0xA5);
        project.write(LOG, torn);
        project.run(&["doctor"]).succeeds();
        assert_eq!(project.states(), ["queued"; ACKNOWLEDGED]);
    }

    let _engine = project.start();
    let resume = ["destination", "resume", "adt/lab"];
    project.run(&resume).succeeds();
    assert_eq!(MllpClient::connect(port).send(adt("TORN")).code, "AA");
    let expected = [control_ids, vec!["TORN".to_owned()]].concat();
    eventually_eq(|| lab.control_ids(), expected);
    let repeat = project.show(ACKNOWLEDGED as i64 + 1);
    assert!(repeat["duplicateOf"].is_null(), "{repeat}");
}
