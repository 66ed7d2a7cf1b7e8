//! Answers the questions that scripts ask with `context.lookup`, for the engine and for commands.
//!
//! A connector asks once. Here are the rules that hold for all of them: the time limit, the bound
//! on connections, the cache, and one request for equal questions.

mod blocking;
mod cache;
mod open;
mod under_way;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::config::{self, Channel, Lookup};
use open::OpenLookup;
use pathways_model::{Fault, Stage};

pub use blocking::BlockingLookups;
pub use open::{Asked, Freshness, test};
pub use pathways_connector::{Answered as Reply, Unanswered};

/// The look-ups that have been asked. Channels share one whose name and settings are equal, and a
/// change of its settings makes another, with an empty cache.
#[derive(Default)]
pub struct Lookups(Mutex<BTreeMap<String, Vec<Arc<OpenLookup>>>>);

impl Lookups {
    /// Makes one attempt. `arguments` is a JSON object.
    pub async fn ask(
        &self,
        channel: &Channel,
        name: &str,
        arguments: &str,
        freshness: Freshness,
    ) -> Asked {
        let Some(settings) = channel.lookups.get(name) else {
            return Err(unknown(channel, name)).into();
        };
        let mut asked = self.open(name, settings).ask(arguments, freshness).await;
        asked.reply = asked.reply.map_err(|why| why.of_lookup(name));
        asked
    }

    fn open(&self, name: &str, settings: &Arc<Lookup>) -> Arc<OpenLookup> {
        let mut all = self.0.lock();
        let versions = all.entry(name.to_owned()).or_default();
        if let Some(open) = versions.iter().find(|open| open.settings == *settings) {
            return open.clone();
        }
        let open = Arc::new(OpenLookup::new(settings.clone()));
        versions.push(open.clone());
        open
    }

    /// Gives up the look-ups that are no longer in use, expired answers and idle connections.
    pub fn tidy(&self, is_in_use: impl Fn(&str, &Arc<Lookup>) -> bool) {
        self.0.lock().retain(|name, versions| {
            versions.retain(|open| is_in_use(name, &open.settings));
            versions.iter().for_each(|open| open.tidy());
            !versions.is_empty()
        });
    }
}

/// A script may have made the name from a message, so only the sealed detail has it.
fn unknown(channel: &Channel, name: &str) -> Unanswered {
    let advice = config::suggestion(name, channel.lookups.keys().map(String::as_str));
    let hint = format!("`lookups` has no look-up of that name; {advice}");
    let fault = Fault::new(Stage::Transform, "unknown-lookup");
    let detail = format!("there is no look-up {name:?}");
    Unanswered::Failed(fault.with_hint(hint).with_detail(detail))
}
