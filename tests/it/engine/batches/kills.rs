//! An engine that dies at each step of sending a file, to a receiver that takes files away at once.

use super::*;
use crate::conformance::proxy::Proxy;
use crate::connectors::sftp_mailbox::Mailbox;

const IN_PAIRS: &str = "directory: out, fileName: 'charges.hl7', batch: { size: 2 }";

impl Billing {
    /// Takes the files away, as their receiver does, and returns their control ids.
    fn collect(&self) -> Vec<String> {
        let ids = self.batches("out").concat();
        for name in self.file_names("out") {
            fs::remove_file(self.path("out").join(name)).unwrap();
        }
        ids
    }

    /// Starts the engine again, and checks that the receiver gets both messages once in all.
    #[track_caller]
    fn recover(&self) {
        let mut collected = self.collect();
        let _engine = self.start();
        self.wait_for_states(&["delivered"; 2]);
        collected.extend(self.collect());
        assert_eq!(collected, ["A", "B"]);
        assert_eq!(self.hidden_files("out"), [] as [std::path::PathBuf; 0]);
        for message in [1, 2] {
            assert_eq!(self.delivery(message)["possibleDuplicate"], false);
            assert_eq!(self.delivery(message)["batch"]["state"], "delivered");
        }
    }

    /// Sends two messages, and kills the engine once it has tried to make this change.
    pub(super) fn kill_before(&self, verb: &str, table: &str, condition: &str) {
        let mut engine = self.start();
        let session = self.session();
        self.send(&["A"]);
        self.wait_until_gathered(&engine, 1);
        session.obstruct(verb, table, condition);
        self.send(&["B"]);
        engine.wait_for_log("disk is full");
        engine.kill();
        session.remove_obstacle();
    }
}

fn over_sftp_killed_before(verb: &str, table: &str, condition: &str) {
    let billing = Billing::new(TO_FOLDER);
    let server = PasswordServer::start(&billing, "secret");
    billing.configure(&format!("{}, {IN_PAIRS}", sftp(&server, server.port)), "");
    billing.kill_before(verb, table, condition);
    billing.recover();
}

#[test]
fn a_kill_while_the_members_are_chosen_loses_none() {
    over_sftp_killed_before("UPDATE", "batches", "NEW.state = 'sending'");
}

#[test]
fn a_kill_after_the_upload_leaves_no_second_file() {
    over_sftp_killed_before("UPDATE", "batches", "NEW.handed_over = 1");
}

#[test]
fn a_kill_after_the_rename_repeats_nothing_though_the_file_was_taken_away() {
    over_sftp_killed_before("UPDATE", "batches", "NEW.state = 'delivered'");
}

#[test]
fn a_kill_while_the_outcome_is_recorded_repeats_nothing() {
    over_sftp_killed_before("INSERT", "attempts", "NEW.number = 1");
}

fn over_sftp_killed_when(condition: impl Fn(&Billing) -> bool) {
    after_a_kill_over_sftp(condition, Billing::recover);
}

/// Kills the engine while it waits for the server's answer at the moment of the condition.
fn after_a_kill_over_sftp(condition: impl Fn(&Billing) -> bool, then: impl Fn(&Billing)) {
    let billing = Billing::new(TO_FOLDER);
    let server = PasswordServer::start(&billing, "secret");
    let proxy = Proxy::to(server.port);
    billing.configure(&format!("{}, {IN_PAIRS}", sftp(&server, proxy.port)), "");
    let mut engine = billing.start();
    let mut gate = proxy.gate();
    billing.send(&["A", "B"]);
    gate.close_when(|| condition(&billing));
    engine.kill();
    drop(gate);
    then(&billing);
}

fn has_bytes(path: impl AsRef<std::path::Path>) -> bool {
    fs::metadata(path).is_ok_and(|it| it.len() > 0)
}

fn is_about_to_rename(billing: &Billing) -> bool {
    billing.session().count("batches WHERE handed_over = 1") == 1
}

#[test]
fn a_kill_during_the_upload_leaves_no_part_of_it_behind() {
    over_sftp_killed_when(|billing| billing.hidden_files("out").iter().any(has_bytes));
}

#[test]
fn a_kill_just_before_the_rename_is_made_up_for() {
    over_sftp_killed_when(is_about_to_rename);
}

#[test]
fn a_temporary_file_that_is_removed_after_a_kill_is_not_taken_for_delivered() {
    after_a_kill_over_sftp(is_about_to_rename, |billing| {
        let mut hidden = billing.hidden_files("out").into_iter();
        fs::remove_file(hidden.find(|it| has_bytes(it)).unwrap()).unwrap();
        let _engine = billing.start();
        billing.wait_for_states(&["delivered"; 2]);
        assert_eq!(billing.collect(), ["A", "B"]);
        assert_eq!(billing.delivery(1)["possibleDuplicate"], true);
    });
}

#[test]
fn a_temporary_file_that_is_removed_from_a_server_is_not_taken_for_delivered() {
    let billing = Billing::new(TO_FOLDER);
    let server = PasswordServer::start(&billing, "secret");
    let proxy = Proxy::to(server.port);
    billing.configure(&format!("{}, {IN_PAIRS}", sftp(&server, proxy.port)), "");
    let _engine = billing.start();
    let mut gate = proxy.gate();
    billing.send(&["A", "B"]);
    gate.close_when(|| is_about_to_rename(&billing));
    let mut hidden = billing.hidden_files("out").into_iter();
    fs::remove_file(hidden.find(|it| has_bytes(it)).unwrap()).unwrap();
    gate.open();
    billing.wait_for_states(&["delivered"; 2]);
    assert_eq!(billing.collect(), ["A", "B"]);
    assert_eq!(billing.delivery(2)["possibleDuplicate"], true);
}

#[test]
fn a_rename_whose_answer_is_lost_is_not_repeated() {
    over_sftp_killed_when(|billing| !billing.file_names("out").is_empty());
}

#[test]
fn a_kill_after_a_local_rename_repeats_nothing() {
    let billing = Billing::new(&format!("type: file, {IN_PAIRS}"));
    billing.kill_before("UPDATE", "batches", "NEW.state = 'delivered'");
    billing.recover();
}

#[test]
fn a_batch_of_which_no_trace_is_left_goes_again_unchanged_and_is_marked() {
    let billing = Billing::new(&format!("type: file, {IN_PAIRS}"));
    billing.kill_before("UPDATE", "batches", "NEW.state = 'delivered'");
    let first = billing.files("out");
    fs::remove_dir_all(billing.path("out")).unwrap();
    let _engine = billing.start();
    billing.wait_for_states(&["delivered"; 2]);
    assert_eq!(billing.files("out"), first);
    assert_eq!(billing.delivery(2)["possibleDuplicate"], true);
}

#[test]
fn a_batch_that_arrived_is_not_sent_again_singly_once_batch_is_removed() {
    let billing = Billing::new(&format!("type: file, {IN_PAIRS}"));
    billing.kill_before("UPDATE", "batches", "NEW.state = 'delivered'");
    billing.configure(TO_FOLDER, "");
    billing.recover();
}

#[test]
fn a_server_that_cannot_rename_gets_the_file_under_its_own_name() {
    let (billing, mailbox) = (Billing::new(TO_FOLDER), Mailbox::default());
    mailbox.state().collects_on_close = true;
    let server = PasswordServer::serving(&billing, "secret", Some(mailbox.clone()));
    billing.configure(&format!("{}, {IN_PAIRS}", sftp(&server, server.port)), "");
    let _engine = billing.start();
    billing.send(&["A", "B"]);
    billing.wait_for_states(&["delivered"; 2]);
    let mut uploads = mailbox.state().uploads.clone();
    uploads.retain(|(_, content)| !content.is_empty());
    assert_eq!(uploads.len(), 1);
    assert_eq!(uploads[0].0, "out/charges.hl7");
    assert_eq!(control_ids(&uploads[0].1), ["A", "B"]);
}

#[test]
fn another_node_finds_out_what_became_of_a_dead_node_s_batch() {
    let billing = Billing {
        project: Project::on_postgres(&Cluster::shared()).settings("storage: { lease: 2s }"),
        port: free_port(),
    };
    billing.configure(&format!("type: file, {IN_PAIRS}"), "");
    billing.kill_before("UPDATE", "batches", "NEW.state = 'delivered'");
    assert_eq!(billing.collect(), ["A", "B"]);
    let _other = billing.start_node("other", &[]);
    billing.wait_for_states(&["delivered"; 2]);
    assert!(billing.collect().is_empty());
}
