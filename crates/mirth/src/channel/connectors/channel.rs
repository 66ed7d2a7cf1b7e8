//! The Channel Writer.

use serde_json::json;

use super::Connector;
use crate::channel::Draft;
use crate::settings::Setting;
use crate::usage::Map;

pub fn writer(draft: &mut Draft<'_>, properties: Setting<'_>) -> Connector {
    let (target, variables) = (properties.get("channelId"), properties.get("mapVariables"));
    let keys = variables.texts();
    let mut destination = match draft.fixed(target, "none").as_str() {
        "" | "none" => Connector::new("discard", "none"),
        wanted => {
            let link = draft.link(wanted, &target.place());
            let mut destination = Connector::new("channel", "channel");
            destination.keys = link.keys;
            destination.described.set("channelId", target.text());
            destination.is_answered = link.is_answered;
            destination
                .described
                .set_unless_empty("mapVariables", json!(keys));
            for key in keys {
                destination
                    .usage
                    .read(Map::Any, Some(key), variables.place());
            }
            destination
        }
    };
    destination.set_content(draft, properties.get("channelTemplate"));
    destination
}
