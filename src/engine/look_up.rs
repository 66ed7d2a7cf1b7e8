//! A running channel's questions to its look-ups, counted and reported.

use std::time::{Duration, Instant};

use scopeguard::ScopeGuard;

use super::metrics::labels;
use super::outages::Question;
use super::state::EngineState;
use crate::config::Channel;
use crate::lookups::{Asked, Freshness, Reply, Unanswered};

/// A question that is given up after so long counts as an outage. Otherwise a server that hangs
/// would go unreported wherever a sender's patience ends before the look-up's `timeout`.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(900);
const GIVEN_UP: &str = "no answer came while the message could wait for it; check the server, \
    and that `timeout` is below the source's `respondTimeout`";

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
        let asking = self.lookups.ask(channel, name, arguments, freshness);
        // An unknown name may be a message's text, and must not become a label.
        let Some(settings) = channel.lookups.get(name) else {
            return asking.await.reply;
        };
        let question = Question {
            channel: &channel.name,
            lookup: name,
            arguments,
        };
        let timeout = settings.timeout.0;
        let pending = scopeguard::guard(Instant::now(), |began| {
            if began.elapsed() >= NOTICEABLE_WAIT {
                let why = Unanswered::outage(GIVEN_UP).of_lookup(name);
                self.note_outage(question, &why.to_string(), timeout);
            }
        });
        let asked = asking.await;
        self.count(question, &asked, ScopeGuard::into_inner(pending));
        if let Err(Unanswered::Outage(fault)) = &asked.reply {
            self.note_outage(question, fault.reason(), timeout);
        } else if self.outages.note_answered(question) {
            let text = format!("look-up {name:?} answers again");
            self.log.info(&subject(question), "lookup-up", &text);
        }
        asked.reply
    }

    fn note_outage(&self, question: Question<'_>, cause: &str, timeout: Duration) {
        self.outages.note_failed(question, cause, timeout);
        let text = format_args!("messages wait for {cause}");
        self.log.warn(&subject(question), "lookup-down", text);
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

fn subject(question: Question<'_>) -> String {
    format!("{}/{}", question.channel, question.lookup)
}
