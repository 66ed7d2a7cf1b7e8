//! The JavaScript Reader and the JavaScript Writer. Their scripts run within the channel's transform.

use super::{Connector, schedule};
use crate::channel::Draft;
use crate::channel::scripts::Scope;
use crate::settings::Setting;

pub fn reader(draft: &mut Draft<'_>, properties: Setting<'_>) -> Connector {
    let mut source = Connector::new("timer", "script");
    schedule::carry_over(draft, properties, "every", &mut source);
    let scope = Scope::single("reader", "SOURCE_RECEIVER", properties.get("script").raw());
    let script = draft.script(&scope, &mut source.usage);
    source.described.set("reader", script);
    draft.findings.note(
        &properties.place(),
        "Each poll is stored as one message, whatever the script returns, and the first comes one interval after the start.",
        "If it polls often, give the channel a short `storage.retention`.",
    );
    source
}

pub fn writer(draft: &mut Draft<'_>, script: Setting<'_>, name: &str) -> Connector {
    let mut destination = Connector::new("discard", "script");
    let scope = Scope::single(
        &format!("to-{name}.writer"),
        "DESTINATION_DISPATCHER",
        script.raw(),
    );
    let script = draft.script(&scope, &mut destination.usage);
    destination.described.set("writer", script);
    destination.runs_script = true;
    destination
}
