//! `pathways state`

use super::*;

fn keys(site: &Site, flags: &str) -> Vec<String> {
    let page = site
        .line(&format!("state list {flags} --json"))
        .succeeds()
        .json();
    let entries = page["entries"].as_array().unwrap().iter();
    Vec::from_iter(entries.map(|entry| entry["key"].as_str().unwrap().to_owned()))
}

#[test]
fn entries_are_set_listed_read_and_deleted_and_the_audit_log_holds_no_key() {
    let site = Site::new("", "id");
    site.line("state set --channel adt order/SECRET 1.10 --keep 30d")
        .succeeds();
    site.line("state set --channel adt n -5").succeeds();
    site.line(r#"state set --shared order/2 {"a":null}"#)
        .succeeds();
    assert_eq!(keys(&site, "--prefix order/"), ["order/2", "order/SECRET"]);
    assert_eq!(keys(&site, "--channel adt"), ["n", "order/SECRET"]);
    assert_eq!(keys(&site, "--shared"), ["order/2"]);
    site.line("state list --limit 2")
        .says("Next page: --before 2");
    assert_eq!(keys(&site, "--before 2"), ["order/SECRET"]);

    let get = "state get --channel adt order/SECRET";
    assert_eq!(site.line(get).succeeds().stdout, "1.10\n");
    site.line("state set --channel adt order/SECRET 2")
        .says("until");
    site.line("state delete --channel adt order/SECRET")
        .succeeds();
    site.line(get).exits(4);
    let log = site.line("audit").never_says("SECRET").says("state-list");
    log.says("state-get").says("state-set").says("state-delete");
}

#[test]
fn mistakes_are_refused_with_advice() {
    let site = Site::new("", "id");
    site.line("state set --channel adt name Pat")
        .exits(2)
        .says("double quotes");
    site.line("state set --channel atd n 1")
        .exits(4)
        .says("adt");
    site.line("state get n").exits(2).says("--shared");
    site.line("state delete --shared n").exits(4);
    site.line(&format!("state set --shared {} 1", "k".repeat(2000)))
        .exits(2);
    site.line("state list").succeeds().says("No state.");
}

#[test]
fn nothing_is_shown_unless_the_audit_log_has_recorded_it() {
    let site = Site::new("", "id");
    site.line(r#"state set --shared k "SECRET""#).succeeds();
    site.session().obstruct("INSERT", "audit", "true");
    for line in ["state list", "state get --shared k"] {
        site.line(line)
            .exits(1)
            .says("withheld")
            .never_says("SECRET");
    }
}
