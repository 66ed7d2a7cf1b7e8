//! A running channel's questions to its look-ups, counted and reported.

use std::time::Instant;

use super::metrics::labels;
use super::outages::Question;
use super::state::EngineState;
use crate::config::Channel;
use crate::lookups::{Asked, Freshness, Reply, Unanswered};

impl EngineState {
    /// Makes one attempt, which may be dropped half-way. An outage shows in the status for as long
    /// as the caller keeps asking.
    pub(super) async fn look_up(
        &self,
        channel: &Channel,
        name: &str,
        arguments: &str,
        freshness: Freshness,
    ) -> Reply {
        let began = Instant::now();
        let asked = self.lookups.ask(channel, name, arguments, freshness).await;
        // An unknown name may be a message's text, and must not become a label.
        let Some(settings) = channel.lookups.get(name) else {
            return asked.reply;
        };
        let question = Question {
            channel: &channel.name,
            lookup: name,
            arguments,
        };
        self.count(question, &asked, began);
        if let Err(Unanswered::Outage(fault)) = &asked.reply {
            (self.outages).note_failed(question, fault.reason(), settings.timeout.0);
            let subject = format!("{}/{name}", channel.name);
            let text = format_args!("messages wait for {}", fault.reason());
            self.log.warn(&subject, "lookup-down", text);
        } else if self.outages.note_answered(question) {
            let subject = format!("{}/{name}", channel.name);
            let text = format!("look-up {name:?} answers again");
            self.log.info(&subject, "lookup-up", &text);
        }
        asked.reply
    }

    fn count(&self, question: Question<'_>, asked: &Asked, began: Instant) {
        let outcome = match asked.reply {
            Ok(_) if asked.is_cached => "cached",
            Ok(_) => "answered",
            Err(Unanswered::Outage(_)) => "outage",
            Err(Unanswered::Failed(_)) => "failed",
        };
        let (channel, lookup) = (("channel", question.channel), ("lookup", question.lookup));
        let with_outcome = labels(&[channel, lookup, ("outcome", outcome)]);
        self.metrics.lookups.get_or_create(&with_outcome).inc();
        if !asked.is_cached {
            let timings = &self.metrics.lookup_seconds;
            (timings.get_or_create(&labels(&[channel, lookup])))
                .observe(began.elapsed().as_secs_f64());
        }
    }

    /// Closes what a reload has replaced, and what has grown old.
    pub(super) fn tidy_lookups(&self) {
        let channels = self.settings.read();
        self.lookups.tidy(|name, settings| {
            let mut channels = channels.values();
            channels.any(|channel| channel.lookups.get(name) == Some(settings))
        });
    }
}
