//! The commands for writing transforms. They store no message, change no state, and deliver nothing.

mod answers;
mod companion;
mod expected;
mod message_trial;
mod mirth_case;
mod outside;
mod runner;
pub mod test;
mod trial;
pub mod r#try;

use std::sync::Arc;

use super::Exit;
use crate::config::{Channel, Channels, suggestion};

/// The named channel. Faults in other channels do not matter.
fn channel<'a>(channels: &'a Channels, name: &str) -> anyhow::Result<&'a Arc<Channel>> {
    if let Some(faults) = channels.broken.get(name) {
        return Err(faults.clone().into());
    }
    channels.valid.get(name).ok_or_else(|| {
        let names = channels.valid.keys().chain(channels.broken.keys());
        let advice = suggestion(name, names.map(String::as_str));
        Exit::NotFound.because(format!("there is no channel {name:?}; {advice}"))
    })
}
