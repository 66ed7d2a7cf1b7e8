//! The checks of `lookups`, which are the same in a channel and in `pathways.yaml`.

use std::time::Duration;

use super::lookup::{Lookup, WrittenLookups};
use super::yaml::SettingsFile;
use pathways_connector::Findings;
use pathways_model::{Size, Span};

/// Notes each fault in the file, and in the look-up that has it.
pub fn check(lookups: &mut WrittenLookups, file: &mut SettingsFile) {
    for (name, lookup) in lookups {
        if !is_name(name) {
            let text = format!("{name:?} is no name; use 1 to 64 letters, digits, `-` and `_`");
            file.fault("lookups", text.clone());
            lookup.fault = Some(text);
            continue;
        }
        let place = format!("lookups.{name}");
        let mut findings = Findings::default();
        lookup.connector.check(&mut findings);
        file.report(findings, &place);
        check_limits(lookup, &place, file);
        lookup.fault = file.first_fault_under(&place).map(ToString::to_string);
    }
}

fn is_name(name: &str) -> bool {
    let fits = |sign: char| sign.is_ascii_alphanumeric() || "-_".contains(sign);
    (1..=64).contains(&name.len()) && name.chars().all(fits)
}

fn check_limits(lookup: &Lookup, place: &str, file: &mut SettingsFile) {
    let key = |name: &str| format!("{place}.{name}");
    let timeouts = Span(Duration::from_millis(1))..=Span::seconds(3600);
    file.require_within(&key("timeout"), lookup.timeout, timeouts);
    let up_to = |mebibytes| Size(64)..=Size::mebibytes(mebibytes);
    file.require_within(&key("maxSize"), lookup.max_size, up_to(16));
    file.require_within(&key("cacheSize"), lookup.cache_size, up_to(4096));
    file.require_within(&key("concurrency"), lookup.concurrency(), 1..=256);
    if lookup.cache.is_none() && file.has(&key("cacheSize")) {
        let text = "nothing is cached without `cache`, such as `cache: 10m`";
        file.warn(&key("cacheSize"), text);
    }
}
