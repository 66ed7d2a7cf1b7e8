//! Which version of a channel is the current one, and what a node with another may do.

use super::fleet::*;
use crate::harness::*;

#[track_caller]
fn wait_for_outdated(fleet: &Fleet, names: &[&str]) {
    let outdated = || {
        let status = fleet.json(&["status"]);
        let nodes = list(&status["nodes"]).filter(|node| node["outdated"][0] == "adt");
        Vec::from_iter(nodes.map(|node| text(&node["name"])))
    };
    eventually_eq(outdated, names);
}

/// Has the node load the channel with `more`, and waits until the database knows.
#[track_caller]
fn roll_out(fleet: &Fleet, node: &Node, more: &str) {
    let session = fleet.session();
    let query = format!(
        "SELECT hash FROM node_versions WHERE node = '{}'",
        node.name
    );
    let before = session.blobs(&query);
    fleet.configure(more);
    node.reload();
    eventually("the version is noted", || session.blobs(&query) != before);
}

#[test]
fn a_node_that_lags_behind_does_not_undo_a_newer_version() {
    let fleet = Fleet::new(ENDLESS_LEASE);
    let (north, south) = (fleet.node("north"), fleet.node("south"));
    let current = || fleet.session().blobs("SELECT hash FROM current_versions");
    roll_out(&fleet, &north, "# two");
    roll_out(&fleet, &north, "# three");
    let three = current();
    roll_out(&fleet, &south, "# two");
    assert_eq!(current(), three);
    wait_for_outdated(&fleet, &["south"]);
    roll_out(&fleet, &south, "# three");
    wait_for_outdated(&fleet, &[]);
}

#[test]
fn disabling_a_channel_on_one_node_stops_its_sending_on_all() {
    let fleet = Fleet::new(ENDLESS_LEASE);
    let (north, south) = (fleet.node("north"), fleet.node("south"));
    roll_out(&fleet, &north, "enabled: false");
    wait_for_outdated(&fleet, &["south"]);
    let leases = || Vec::from_iter(holders(&fleet.json(&["status"])).into_keys());
    eventually_eq(leases, ["housekeeping"]);
    south.send(&ids(1..=1));
    assert_eq!(fleet.states(), ["received"]);

    roll_out(&fleet, &north, "");
    wait_for_outdated(&fleet, &[]);
    fleet.wait_for_states(&["delivered"]);
}

#[test]
fn nodes_may_differ_in_a_variable_that_enables_a_channel() {
    let fleet = Fleet::of(Project::on_postgres(&Cluster::shared()).env("ON", "true"));
    fleet.configure("enabled: ${ON}");
    let north = fleet.node("north");
    let _south = fleet.start_node("south", &[("ON", "false")]);
    assert_eq!(fleet.session().count("node_versions"), 2);
    assert_eq!(fleet.session().count("known_versions"), 1);
    north.send(&ids(1..=1));
    fleet.wait_for_states(&["delivered"]);
}

#[test]
fn an_outdated_node_does_not_respond_under_its_old_grant() {
    let fleet = Fleet::new(ENDLESS_LEASE);
    let respond = |more: &str| {
        fleet.configure(more);
        let channel = fleet.read("channels/adt.yaml");
        fleet.write_channel("adt", &channel.replace("listen:", "respond: lab, listen:"));
    };
    respond("");
    let old = fleet.node("old");
    old.send(&ids(1..=1));
    respond("    grant: { redact: [PID-5] }");
    let new = fleet.node("new");
    wait_for_outdated(&fleet, &["old"]);

    assert_eq!(MllpClient::connect(old.port).send(adt("M2")).code, "AR");
    old.wait_for_log("`respond` needs the channel's current version");
    new.send(&ids(2..=2));
    assert_eq!(fleet.lab.control_ids(), ids(1..=2));
    assert_eq!(field(&fleet.lab.wait_for(2)[1], "PID-5"), "");
    assert_eq!(fleet.messages().len(), 2);
}

#[test]
fn a_node_that_starts_with_a_broken_table_leaves_the_work_to_the_others() {
    let fleet = Fleet::new(ENDLESS_LEASE);
    let script = "export default (message, context) => context.table('codes').has('a') && message";
    fleet.write("main.js", script);
    fleet.write("tables/codes.csv", "Code,Name\na,1\n");
    fleet.configure("transform: main.js");
    let _north = fleet.node("north");
    fleet.write("tables/codes.csv", "Code,Name\na,1\na,2\n");
    let south = fleet.node("south");
    south.send(&ids(1..=2));
    fleet.wait_for_states(&["delivered"; 2]);
    assert_eq!(fleet.session().count("known_versions"), 1);
    let holders = holders(&fleet.json(&["status"]));
    assert_eq!(holders["transform/adt"], "north");
}
