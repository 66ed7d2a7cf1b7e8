//! What every connector must do. The cases are written once, in `source.rs`, `destination.rs` and
//! `lookup.rs`, and run against each connector's fixture: its YAML, and a real peer on loopback.

mod destination;
mod fixture;
mod fixtures;
mod lookup;
pub mod proxy;
mod site;
mod source;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::*;

/// Makes a test of every case for every connector, such as `conformance::sources::mllp::…`.
/// A hyphen in a `type` is written as an underscore.
macro_rules! register {
    ($module:ident, $cases:ident: $($kind:ident => $fixture:ty,)*) => {
        mod $module {
            pub const KINDS: &[&str] = &[$(stringify!($kind)),*];

            $(mod $kind {
                use crate::conformance::fixtures::*;

                crate::conformance::$cases::tests!($fixture);
            })*
        }
    };
}

register! { sources, source:
    channel => channel::Upstream,
    file => file::Folder,
    http => http::Sender,
    mllp => mllp::Sender,
    postgres => postgres::Table,
    sftp => sftp::Server,
    timer => timer::Clock,
    webhook => webhook::Sender,
}

register! { destinations, destination:
    channel => channel::Downstream,
    discard => discard::Nobody,
    file => file::Folder,
    http => http::Receiver,
    mllp => mllp::Receiver,
    postgres => postgres::Table,
    sftp => sftp::Server,
    webhook => webhook::Receiver,
}

register! { lookups, lookup:
    http => http::Receiver,
    mllp => mllp::Receiver,
    postgres => postgres::Table,
}

#[test]
fn every_type_in_the_schema_has_a_fixture() {
    let project = Project::empty();
    project.run(&["init", "."]).succeeds();
    let schema = project.read(".pathways/channel.schema.json");
    let schema: Value = serde_json::from_str(&schema).unwrap();
    for (key, registered) in [
        ("source", sources::KINDS),
        ("destinations", destinations::KINDS),
        ("lookups", lookups::KINDS),
    ] {
        let registered = Vec::from_iter(registered.iter().map(|kind| kind.replace('_', "-")));
        let registered = BTreeSet::from_iter(registered.iter().map(String::as_str));
        let advice = "add a fixture, as CONTRIBUTING.md describes";
        let listed = types_in(&schema["properties"][key], &schema);
        assert_eq!(listed, registered, "{key}: {advice}");
    }
}

/// The values of `type` that a part of the schema allows.
fn types_in<'a>(part: &'a Value, schema: &'a Value) -> BTreeSet<&'a str> {
    if let Some(kind) = part["properties"]["type"]["const"].as_str() {
        return BTreeSet::from([kind]);
    }
    let choices = ["anyOf", "oneOf"].map(|key| part[key].as_array());
    let pointer = part["$ref"].as_str().and_then(|it| it.strip_prefix('#'));
    let target = pointer.and_then(|pointer| schema.pointer(pointer));
    let inner = choices.into_iter().flatten().flatten();
    let members = part.get("items").or(part.get("additionalProperties"));
    let inner = inner.chain(members).chain(target);
    inner.flat_map(|it| types_in(it, schema)).collect()
}
