//! A sequence across kills, and across two nodes.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Site, control_id};
use crate::harness::*;

const NUMBERED: &str = r#"export default async (message, { replies, state }) => ({
  id: message.get("MSH-10"),
  patient: replies.registry.headers.location,
  number: await state.increment("sent"),
});"#;

/// The lab got each message in order, numbered without a gap, and with an id that was made for it.
#[track_caller]
fn assert_whole(site: &Site, ids: &[String]) {
    site.wait_for_states(&vec!["delivered"; ids.len()]);
    let mut bodies = site.lab_bodies();
    let mut seen = BTreeSet::new();
    bodies.retain(|body| seen.insert(body.to_string()));
    let made_for = Vec::from_iter(site.registry.requests().iter().map(control_id));
    assert_eq!(bodies.len(), ids.len());
    for ((body, id), number) in bodies.iter().zip(ids).zip(1..) {
        assert_eq!(
            (&body["id"], &body["number"]),
            (&Value::from(&**id), &number.into())
        );
        let patient = body["patient"]
            .as_str()
            .unwrap()
            .trim_start_matches("Patient/");
        assert_eq!(made_for[patient.parse::<usize>().unwrap() - 1], *id);
    }
}

fn send_many(site: &Site, count: usize) -> Vec<String> {
    let ids = Vec::from_iter((1..=count).map(|number| format!("M{number}")));
    site.send(&Vec::from_iter(ids.iter().map(String::as_str)));
    ids
}

#[test]
fn kills_lose_no_reply_and_repeat_at_most_the_send_in_flight() {
    const KILLS: usize = 4;
    let site = Site::new();
    site.write("lab.js", NUMBERED);
    let mut engine = site.start();
    site.command_line("destination pause adt/registry");
    let ids = send_many(&site, 40);
    site.command_line("destination resume adt/registry");
    for kill in 1..=KILLS {
        site.registry.wait_for(kill * 8);
        engine.kill();
        engine = site.start();
    }
    assert_whole(&site, &ids);
    assert!(site.registry.requests().len() <= ids.len() + KILLS);
    site.counts_are_true();
}

#[test]
fn parent_and_later_destination_may_be_sent_by_different_nodes() {
    let site = Site::within(Project::on_postgres(&Cluster::shared()));
    site.write("lab.js", NUMBERED);
    let listen = format!("listen: {}", site.port);
    let yaml = site.read("channels/adt.yaml");
    let own_port = format!("listen: '${{PORT:-{}}}'", site.port);
    site.write_channel("adt", &yaml.replace(&listen, &own_port));
    let _first = site.start_node("first", &[]);
    let _second = site.start_node("second", &[("PORT", &free_port().to_string())]);
    eventually("both nodes have work", || {
        let status = site.json(&["status"]);
        let has_work = |node: &Value| node["leases"][0].is_string();
        status["nodes"].as_array().unwrap().iter().all(has_work)
    });
    let ids = send_many(&site, 20);
    assert_whole(&site, &ids);
}
