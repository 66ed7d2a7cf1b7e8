//! What becomes of a message that cannot be transformed while its sender waits.

use super::ChannelIntake;
use crate::engine::version::Version;
use pathways_format::{Acknowledge, acknowledgements};
use pathways_model::{Fault, MessageId, Payload, Stage};

/// Whether its sender would hear that it must send the message again.
pub fn would_be_told(version: &Version, message: &Payload) -> bool {
    !version.settings.source.speaks_mllp()
        || acknowledgements(message.format).can_ask_again(message, Acknowledge::Auto)
}

/// Each message comes with whether its sender is told to send it again. One that asked for no
/// answer will not be sent again, so it waits for the channel's transform stage instead.
///
/// If this cannot be written, the messages stay unfinished until they count as abandoned.
pub async fn give_up(intake: &ChannelIntake, messages: Vec<(MessageId, bool)>) {
    let Some(&(first, _)) = messages.first() else {
        return;
    };
    let (engine, channel) = (&intake.engine, &intake.channel);
    let text = format!("message {first} is not answered: {}", not_answered());
    engine.log.warn(&channel.name, "not-answered", text);
    let written = engine.writer.write(move |transaction| {
        for &(id, is_told) in &messages {
            match is_told {
                true => transaction.fail_if_received(vec![id], &not_answered())?,
                false => transaction.stop_awaiting(id).map(drop)?,
            }
        }
        Ok(())
    });
    if let Err(error) = written.await {
        intake.unavailable(&error);
    }
    channel.received.notify_one();
}

pub fn not_answered() -> Fault {
    Fault::new(Stage::Transform, "not-answered").with_hint(
        "the transform could not finish in time, because a look-up is down, a table is broken or \
         the engine is busy; send the message again later",
    )
}
