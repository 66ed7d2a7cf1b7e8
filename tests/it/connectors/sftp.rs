//! The SFTP source and destination, against OpenSSH.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;

use super::ssh_servers::{PasswordServer, Sshd, make_key};
use super::*;

/// A project with the key `id`, and a server that takes it.
fn set_up(kind: &str, passphrase: &str, options: &str) -> (Project, Sshd) {
    let project = Project::new();
    let key = make_key(project.path("id"), kind, passphrase);
    (project, Sshd::start(&key, options))
}

fn login(sshd: &Sshd, host_key: &str) -> String {
    format!("{}, keyFile: id, hostKey: '{host_key}'", sshd.account())
}

fn names(sshd: &Sshd, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sshd.path(folder))
        .into_iter()
        .flatten()
        .flatten();
    let mut names: Vec<String> = entries
        .map(|it| it.file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn collecting(project: &Project, sshd: &Sshd, lab: &MllpReceiver, more: &str) -> Engine {
    let login = login(sshd, &sshd.host_key("ed25519"));
    let source = format!("{login}, directory: in, poll: 100ms, settle: 100ms, {more}");
    project.write_channel("adt", &channel(&source, &to(lab)));
    project.start()
}

#[test]
fn files_are_collected_and_moved_to_done_across_a_broken_session() {
    let (project, sshd) = set_up("ed25519", "", "");
    let lab = MllpReceiver::accepting();
    let large = adt("ID2") + "NTE|1||" + &"x".repeat(1 << 20) + "\r";
    sshd.put("in/a.hl7", &(adt("ID1") + &large));
    sshd.put("in/b.hl7.filepart", &adt("IGNORED"));
    let _engine = collecting(&project, &sshd, &lab, "");
    eventually_eq(|| names(&sshd, "in/done"), ["a.hl7"]);
    sshd.end_sessions();
    sshd.put("in/a.hl7", &adt("ID3"));
    assert!(lab.wait_for(3) == [adt("ID1"), large, adt("ID3")]);
    eventually_eq(|| names(&sshd, "in/done").len(), 2);
    eventually_eq(|| names(&sshd, "in"), ["b.hl7.filepart", "done"]);
}

#[test]
fn a_file_that_the_account_cannot_remove_is_taken_in_once() {
    let (project, sshd) = set_up("ed25519", "", "");
    let lab = MllpReceiver::accepting();
    let set_mode = |mode| fs::set_permissions(sshd.path("in"), PermissionsExt::from_mode(mode));
    sshd.put("in/a.hl7", &adt("ID1"));
    set_mode(0o555).unwrap();
    let engine = collecting(&project, &sshd, &lab, "after: delete");
    wait_for_health(&engine, "cannot be moved or deleted");
    set_mode(0o755).unwrap();
    eventually("the file is deleted", || names(&sshd, "in").is_empty());
    project.wait_for_states(&["delivered"]);
}

#[test]
fn a_file_that_the_account_cannot_read_keeps_its_name_and_is_reported() {
    let (project, sshd) = set_up("ed25519", "", "");
    let lab = MllpReceiver::accepting();
    sshd.put("in/a.hl7", &adt("ID1"));
    let file = fs::File::open(sshd.path("in/a.hl7")).unwrap();
    file.set_permissions(PermissionsExt::from_mode(0o000))
        .unwrap();
    let engine = collecting(&project, &sshd, &lab, "");
    wait_for_health(&engine, "cannot be read");
    eventually_eq(|| names(&sshd, "in"), ["a.hl7"]);
    file.set_permissions(PermissionsExt::from_mode(0o644))
        .unwrap();
    eventually_eq(|| names(&sshd, "in/done"), ["a.hl7"]);
    project.wait_for_states(&["delivered"]);
}

#[test]
fn a_name_that_is_not_utf_8_is_reported_and_holds_up_no_other() {
    let (project, sshd) = set_up("ed25519", "", "");
    let lab = MllpReceiver::accepting();
    let name = OsStr::from_bytes(b"\xe9.hl7");
    fs::write(sshd.path("in").join(name), adt("STUCK")).unwrap();
    sshd.put("in/a.hl7", &adt("ID1"));
    let engine = collecting(&project, &sshd, &lab, "after: leave");
    wait_for_health(&engine, "UTF-8");
    assert_eq!(lab.wait_for(1), [adt("ID1")]);
}

#[test]
fn outputs_are_written_without_overwriting_and_across_a_broken_session() {
    // The algorithms of a server in FIPS mode, and an encrypted key.
    let options = "Ciphers aes128-ctr\nKexAlgorithms ecdh-sha2-nistp256";
    let (project, sshd) = set_up("rsa", "open sesame", options);
    let login = login(&sshd, &sshd.host_key("ecdsa"));
    let keys = "passphrase: open sesame, directory: out/lab, fileName: adt.hl7";
    let relay = Relay::start_in(project, "", "", &format!("{login}, {keys}"));
    let large = adt("ID2") + "NTE|1||" + &"x".repeat(1 << 20);
    relay.send_all([&adt("ID1"), &large]);
    relay.project.wait_for_states(&["delivered"; 2]);
    sshd.end_sessions();
    relay.send_all([adt("ID1")]);
    relay.project.wait_for_states(&["delivered"; 3]);
    assert_eq!(names(&sshd, "out/lab"), ["adt-2.hl7", "adt.hl7"]);
    assert!(fs::read_to_string(sshd.path("out/lab/adt-2.hl7")).unwrap() == large);
    let first = sshd.path("out/lab/adt.hl7");
    assert_eq!(fs::read_to_string(&first).unwrap(), adt("ID1"));
    assert_eq!(fs::metadata(first).unwrap().permissions().mode() & 0o007, 0);
}

#[test]
fn an_output_is_added_to_a_file_or_takes_its_place_if_that_is_asked_for() {
    for (mode, expected) in [("append", adt("ID1") + &adt("2")), ("replace", adt("2"))] {
        let (project, sshd) = set_up("ed25519", "", "");
        let login = login(&sshd, &sshd.host_key("ed25519"));
        let keys = format!("{login}, directory: out, fileName: adt.hl7, onExists: {mode}");
        let relay = Relay::start_in(project, "", "", &keys);
        relay.send_all([adt("ID1"), adt("2")]);
        relay.project.wait_for_states(&["delivered"; 2]);
        assert_eq!(
            fs::read_to_string(sshd.path("out/adt.hl7")).unwrap(),
            expected
        );
    }
}

#[test]
fn the_fingerprint_of_any_of_the_servers_keys_is_enough() {
    let (project, sshd) = set_up("ecdsa", "", "");
    let login = login(&sshd, &sshd.fingerprint("ecdsa"));
    let relay = Relay::start_in(project, "", "", &format!("{login}, directory: in"));
    relay.send_all([adt("ID1")]);
    relay.project.wait_for_states(&["delivered"]);
    assert_eq!(names(&sshd, "in").len(), 1);
}

#[test]
fn a_server_with_another_host_key_gets_nothing_and_its_key_is_shown() {
    let (project, sshd) = set_up("ed25519", "", "");
    let other = make_key(project.path("other"), "ed25519", "");
    let destination = format!("{}, directory: in", login(&sshd, &other));
    let relay = Relay::start_in(project, "", "", &destination);
    relay.send_all([adt("ID1")]);
    let hint = relay.wait_for_error(1, "host-key");
    assert!(hint.contains(&sshd.fingerprint("ed25519")), "{hint}");
    assert!(names(&sshd, "in").is_empty());
}

#[test]
fn a_password_logs_in_and_a_wrong_one_is_reported_but_neither_shown_nor_repeated() {
    let project = Project::new();
    let server = PasswordServer::start(&project, "right-password");
    let destination = |password: &str| {
        let (port, key) = (server.port, &server.host_key);
        format!(
            "type: sftp, address: '127.0.0.1:{port}', user: lab, password: {password}, \
             hostKey: '{key}', directory: out"
        )
    };
    let wrong = Relay::start("", &destination("wrong-password"));
    wrong.send_all([adt("ID1")]);
    let hint = wrong.wait_for_error(1, "authentication");
    assert!(!(hint + &wrong.engine.log()).contains("wrong-password"));
    eventually("it was tried again", || {
        wrong.delivery(1)["attempts"].as_u64() > Some(2)
    });
    assert_eq!(server.visits.load(std::sync::atomic::Ordering::Relaxed), 1);
    let right = Relay::start("", &destination("right-password"));
    right.send_all([adt("ID1")]);
    right.project.wait_for_states(&["delivered"]);
    assert_eq!(project.file_names("out").len(), 1);
}

#[test]
fn a_server_that_never_speaks_times_out_and_does_not_prevent_stopping() {
    let port = free_port();
    let _mute = std::net::TcpListener::bind(("127.0.0.1", port)).unwrap();
    let project = Project::new();
    let key = make_key(project.path("id"), "ed25519", "");
    let server = format!(
        "type: sftp, address: '127.0.0.1:{port}', user: lab, keyFile: id, hostKey: '{key}', directory: in"
    );
    let waiting = format!("{server}, timeout: 1h");
    project.write_channel("waiting", &channel(&waiting, "type: file, directory: out"));
    let mut relay = Relay::start_in(project, "", "", &format!("{server}, timeout: 300ms"));
    relay.send_all([adt("ID1")]);
    eventually("the attempt ends", || {
        relay.delivery(1)["lastError"]["code"]
            .to_string()
            .contains("timeout")
    });
    relay.engine.stop();
}

#[test]
fn a_key_works_as_editors_save_it() {
    let project = Project::new();
    let key = make_key(project.path("id"), "ed25519", "");
    let saved = format!("\u{feff}{}", project.read("id").replace('\n', " \r\n"));
    project.write("id", saved);
    let login = format!("address: '127.0.0.1:2222', user: lab, keyFile: id, hostKey: '{key}'");
    let source = format!("type: sftp, {login}, directory: in");
    project.write_channel("adt", &channel(&source, "type: file, directory: out"));
    project.run(&["check"]).succeeds();
}

#[test]
fn a_login_that_cannot_work_is_refused() {
    let project = Project::new();
    let key = make_key(project.path("id"), "ed25519", "open sesame");
    let known = format!("hostKey: '{key}'");
    let cases = [
        ("password: x".to_owned(), "hostKey"),
        ("password: x, hostKey: any".to_owned(), "ssh-keyscan"),
        (known.clone(), "set `password` or `keyFile`"),
        (
            format!("{known}, keyFile: missing"),
            "cannot read `keyFile`",
        ),
        (format!("{known}, keyFile: id.pub"), "no private key"),
        (format!("{known}, keyFile: id"), "set `passphrase`"),
        (
            format!("{known}, keyFile: id, passphrase: x"),
            "`passphrase` is wrong",
        ),
    ];
    for (keys, reason) in cases {
        let source =
            format!("type: sftp, address: '127.0.0.1:2222', user: lab, directory: in, {keys}");
        project.write_channel("adt", &channel(&source, "type: file, directory: out"));
        project.run(&["check"]).exits(3).says(reason);
    }
}

#[test]
fn a_30_mb_document_passes_from_one_folder_to_another() {
    let (project, sshd) = set_up("ed25519", "", "");
    let login = login(&sshd, &sshd.host_key("ed25519"));
    let source = format!("{login}, directory: in, poll: 100ms, settle: 100ms");
    let destination = format!("{login}, directory: out, fileName: a.hl7, timeout: 5m");
    project.write_channel("adt", &channel(&source, &destination));
    sshd.put("in/a.hl7", &with_document());
    let _engine = project.start();
    project.wait_for_states(&["delivered"]);
    assert!(fs::read_to_string(sshd.path("out/a.hl7")).unwrap() == with_document());

    project.run(&["destination", "test", "adt/lab"]).succeeds();
    assert_eq!(names(&sshd, "out"), ["a.hl7"]);
}
