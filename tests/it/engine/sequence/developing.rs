//! `check`, `try` and `test` on a sequence.

use super::{Site, destination};

#[test]
fn check_finds_cycles_and_unknown_names() {
    let site = Site::new();
    for (keys, fault) in [
        ("after: [lab],", "this is a cycle"),
        ("after: [registry],", "cannot wait for itself"),
        ("after: [labb],", "did you mean \"lab\"?"),
        ("onReply: missing.js,", "there is no file missing.js"),
    ] {
        site.configure(keys, "");
        assert_ne!(site.run(&["check"]).says(fault).code, 0);
    }
    let twice = destination("lab", &site.lab, "after: [registry, registry],");
    let mute = "{ name: none, type: discard, onReply: lab.js }".to_owned();
    site.write_destinations("", &[site.registry(""), twice, mute]);
    let found = site.run(&["check"]);
    found.says("listed twice").says("gets no reply to judge");
}
