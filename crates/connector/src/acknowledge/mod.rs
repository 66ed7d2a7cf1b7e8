//! Stores what a sender sent, and answers it with the acknowledgements of its format.

mod outcome;
mod sequence;

use tokio::sync::Mutex;

use crate::transmission::Transmission;
use crate::{Intake, Unavailable};
pub use outcome::{not_stored, outcomes};
use pathways_format::{Acknowledge, Outcome};
use sequence::Numbered;

pub struct Acknowledger {
    setting: Acknowledge,
    /// With `respond`, the sender's sequence numbers are not checked here.
    responds: bool,
    sequence_turn: Mutex<()>,
}

impl Acknowledger {
    pub fn new(setting: Acknowledge, responds: bool) -> Self {
        Self {
            setting,
            responds,
            sequence_turn: Mutex::default(),
        }
    }

    /// A message with a sequence number is judged by the one before, so it is stored alone.
    pub fn can_share_a_commit(&self, transmission: &Transmission) -> bool {
        self.numbered(transmission).is_none()
    }

    fn numbered<'a>(&self, transmission: &'a Transmission) -> Option<Numbered<'a>> {
        let can_refuse = !matches!(self.setting, Acknowledge::Always | Acknowledge::Never);
        let numbered = Numbered::find(transmission).filter(|_| can_refuse && !self.responds);
        numbered.filter(|_| self.can_ask_again(transmission))
    }

    /// Stores the transmissions in one commit. There is an outcome for each of their messages.
    pub async fn store(
        &self,
        intake: &dyn Intake,
        transmissions: &[&Transmission],
    ) -> Result<Vec<Outcome>, Unavailable> {
        if let [only] = transmissions
            && let Some(numbered) = self.numbered(only)
        {
            return Ok(vec![numbered.store(intake, &self.sequence_turn).await?]);
        }
        let messages = Vec::from_iter(transmissions.iter().flat_map(|each| &each.messages));
        let copies = Vec::from_iter(messages.iter().copied().cloned());
        let receipts = intake.accept(copies, None).await?;
        Ok(outcomes(receipts, messages))
    }

    /// Whether the sender would hear it if none of this could be stored.
    pub fn can_ask_again(&self, transmission: &Transmission) -> bool {
        let acks = transmission.acknowledgements();
        (transmission.payloads()).all(|message| acks.can_ask_again(message, self.setting))
    }

    /// What to send, each in a frame of its own.
    pub fn answers(&self, transmission: &Transmission, outcomes: &[Outcome]) -> Vec<Vec<u8>> {
        let sent = Vec::from_iter(transmission.payloads().zip(outcomes));
        let batch = transmission.batch.as_ref().map(|whole| &whole.content[..]);
        (transmission.acknowledgements()).answers(batch, &sent, self.setting)
    }
}
