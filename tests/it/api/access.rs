//! Tokens, users and their roles, and the limit on wrong passwords.

mod tampering;

use super::*;

fn as_user(site: &Site, name: &str, password: &str, method: Method, path: &str) -> Answer {
    let request = site.stranger().request(method, path);
    Answer::to(request.basic_auth(name, Some(password)))
}

#[test]
fn token_is_shown_once_and_works_until_it_is_revoked_or_expires() {
    let site = Site::new();
    let engine = site.start();
    let create = [
        "token",
        "create",
        "ops",
        "--scope",
        "status:read,audit:read",
    ];
    let secret = site.run(&create).succeeds().stdout.trim().to_owned();
    let ops = site
        .stranger()
        .with("authorization", &format!("bearer {secret}"));
    let caller = ops.get("/session").ok();
    assert_eq!(caller["user"], "token:ops");
    assert_eq!(caller["scopes"], json!(["status:read", "audit:read"]));
    site.run(&create).exits(1).says("already");
    site.run(&["token", "list"])
        .says("audit:read")
        .never_says(&secret);
    assert!(!site.stores(&secret) && !engine.log().contains(&secret));

    site.run(&["token", "revoke", "opps"]).exits(4).says("ops");
    site.run(&["token", "revoke", "ops", "--reason", "left"])
        .succeeds();
    ops.get("/status").refused(401, "unauthenticated");
    assert_eq!(site.audited("token-revoke")[0]["reason"], "left");
    assert_eq!(site.audited("token-create")[1]["details"]["name"], "ops");

    for (name, lifetime, status) in [("long", "1h", 200), ("brief", "1ms", 401)] {
        let made = site.json(&[
            "token",
            "create",
            name,
            "--expires",
            lifetime,
            "--scope",
            "status:read",
        ]);
        let header = format!("Bearer {}", text(&made["token"]));
        let client = site.stranger().with("authorization", &header);
        client.get("/status").is(status);
    }
    site.run(&["token", "list"]).says("(expired)");
}

#[test]
fn bad_names_scopes_and_passwords_make_nothing() {
    let site = Site::of(Project::on_sqlite());
    site.run(&["token", "create", "ops"])
        .exits(2)
        .says("--scope");
    let unknown = ["token", "create", "ops", "--scope", "everything"];
    site.run(&unknown).exits(2).says("deliveries:read");
    let add = |name, input| site.piped(&["user", "add", name, "--role", "admin"], input);
    add("token:all", PASSWORD).exits(2).says("letters");
    add("ana", "short\n").exits(2).says("8 to");
    add("ana", "").exits(2).says("password is needed");
    assert_eq!(site.json(&["user", "list"]), json!({ "users": [] }));
    add("ana", PASSWORD).succeeds().never_says(PASSWORD);
    add("ana", PASSWORD).exits(1).says("already");
    assert!(!site.stores("$argon2id$") && !site.stores(PASSWORD));
    site.run(&["user", "list", "--json"]).never_says("argon2");
    site.run(&["user", "remove", "anna"]).exits(4).says("ana");
}

#[test]
fn each_role_has_its_scopes_and_there_is_no_default_user() {
    let site = Site::new();
    let _engine = site.start();
    site.sign_in("admin", "admin").refused(401, "login_failed");
    site.send([adt("A1")]);
    // As a Windows shell pipes it.
    let line = format!("\u{feff}{PASSWORD}\r\n");
    site.piped(&["user", "add", "ana", "--role", "viewer"], &line)
        .succeeds();
    let revoke = format!("{CRM}/revoke");
    for (role, scopes, expected) in [
        ("viewer", 4, [200, 403, 403, 403]),
        ("operator", 11, [200, 200, 200, 403]),
        ("admin", 14, [200, 200, 200, 200]),
    ] {
        site.run(&["user", "role", "ana", role]).succeeds();
        let call = |method, path| as_user(&site, "ana", PASSWORD, method, path);
        assert_eq!(
            call(Method::GET, "/session").ok()["scopes"],
            json!(SCOPES[..scopes])
        );
        let answers = [
            call(Method::GET, "/messages/1"),
            call(Method::POST, "/messages/1/content"),
            call(Method::POST, "/channels/adt/pause"),
            call(Method::POST, &revoke),
        ];
        assert_eq!(answers.map(|answer| answer.status), expected, "{role}");
    }
    assert_eq!(site.audited("destination-revoke")[0]["user"], "ana");
    assert_eq!(site.audited("user-role").len(), 3);
}

#[test]
fn wrong_passwords_are_limited_by_name_and_by_address_across_a_restart() {
    let site = Site::new();
    site.add_user("ana", "viewer");
    site.add_user("ben", "viewer");
    let mut engine = site.start();
    let guesses = std::thread::scope(|scope| {
        let guess = || site.sign_in("ana", "a guess").status;
        [(); 8]
            .map(|()| scope.spawn(guess))
            .map(|it| it.join().unwrap())
    });
    assert_eq!(guesses.iter().filter(|status| **status == 401).count(), 5);
    engine.stop();
    let _engine = site.start();
    let answer = as_user(&site, "ana", PASSWORD, Method::GET, "/status");
    answer.refused(429, "too_many_attempts");
    assert!((1..=301).contains(&answer.header("retry-after").parse().unwrap()));
    site.sign_in("ben", PASSWORD).ok();
    site.piped(&["user", "password", "ana"], "another password")
        .succeeds();
    site.sign_in("ana", "another password").ok();

    for number in 0..20 {
        let name = format!("mistyped{number}");
        site.sign_in(&name, "a guess").refused(401, "login_failed");
    }
    site.sign_in("ben", PASSWORD)
        .refused(429, "too_many_attempts");
    site.api.get("/status").ok();
    let entries = site.audited("sign-in");
    assert_eq!(
        entries
            .iter()
            .filter(|it| it["outcome"] == "failed")
            .count(),
        25
    );
    assert!(!site.stores("mistyped"));
}
