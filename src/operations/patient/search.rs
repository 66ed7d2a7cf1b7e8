//! Going through all stored messages for one patient, again whenever that shows a new link.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use super::history::spared_earlier;
use super::indexed::Indexed;
use super::judge::{Judgement, Match, judge, judge_forwarded};
use super::links::Links;
use super::sought::{Fit, PatientQuery, Sought};
use crate::config::Channels;
use crate::operations::operator::{Operator, RefusalKind};
use pathways_format::{Issuer, Patient, PatientId, Reading};
use pathways_model::MessageId;
use pathways_store::messages::MessageFilter;
use pathways_store::patient::Holdings;

/// Beyond these, the value is a placeholder that many patients share.
const MOST_MESSAGES: usize = 100_000;
const MOST_MERGED: usize = 20;

/// Messages that may be about the patient, and are not listed.
#[derive(Clone, Serialize, ToSchema)]
pub struct Unsearched {
    pub channel: String,
    pub messages: u64,
    pub reason: String,
}

pub struct Search {
    pub sought: Sought,
    pub found: BTreeMap<MessageId, Judgement>,
    /// How many, by channel and reason.
    unsearched: BTreeMap<(String, &'static str), u64>,
    /// The newest message that was looked at.
    pub through: MessageId,
    /// Whether any of the patient's messages came from a file.
    pub has_files: bool,
}

impl Search {
    pub fn run(
        operator: &Operator,
        query: &PatientQuery,
        progress: &dyn Fn(u64, u64),
    ) -> Result<Self> {
        let channels = operator.channels();
        let mut start = Sought::new(query)?;
        start.spared = spared_earlier(operator, &start.value)?;
        let mut sought = start.clone();
        loop {
            let mut search = Self::once(operator, &channels, sought, progress)?;
            let links = Links {
                sought: &search.sought,
                own: search.own().collect(),
            };
            sought = links.followed(query.exact);
            let text = "merges link this identifier to very many others, so one of them is likely \
                a placeholder; ask for the exact identifier, which follows no merge";
            ensure!(
                sought.merged.len() <= MOST_MERGED,
                RefusalKind::Conflict.because("too_many_merges", text)
            );
            if sought != search.sought {
                continue;
            }
            let known = start.clone();
            start.contested.extend(links.contested_resources());
            start.strangers.extend(links.strangers());
            if start != known {
                // Some of the links may have come from those other people's messages.
                sought = start.clone();
                continue;
            }
            let text = "one number was merged into two others, so following merges would mix up \
                two patients; ask for the exact identifier (--exact), which follows no merge";
            ensure!(
                !links.lead_to_two_patients(),
                RefusalKind::Conflict.because("ambiguous_merges", text)
            );
            search.add_corrections(operator)?;
            return Ok(search);
        }
    }

    fn once(
        operator: &Operator,
        channels: &Channels,
        sought: Sought,
        progress: &dyn Fn(u64, u64),
    ) -> Result<Self> {
        let (store, all) = (&operator.store, MessageFilter::default());
        let total = store.read(|reader| reader.count_messages_at_most(&all))?;
        let newest = store.read(|reader| reader.find_messages(&all, 1))?.pop();
        let indexed = store.read(|it| Indexed::read(it, channels, &sought, MOST_MESSAGES))?;
        let mut search = Self {
            sought,
            found: BTreeMap::new(),
            unsearched: BTreeMap::new(),
            through: MessageId(0),
            has_files: false,
        };
        let mut examined = 0;
        while newest.is_some_and(|newest| search.through < newest) {
            let batch = store.read(|reader| reader.holdings_after(search.through))?;
            let Some(last) = batch.last() else { break };
            search.through = last.id;
            for holdings in &batch {
                let channel = channels.valid.get(&holdings.channel);
                search.examine(holdings, channel.map(|it| &*it.reading), &indexed);
            }
            let text = format!(
                "over {MOST_MESSAGES} messages have this value, so it is not one patient's"
            );
            ensure!(
                search.found.len() <= MOST_MESSAGES,
                RefusalKind::Conflict.because("too_many_messages", text)
            );
            examined += batch.len() as u64;
            progress(examined, total.max(examined));
        }
        Ok(search)
    }

    fn examine(&mut self, holdings: &Holdings, reading: Option<&Reading>, indexed: &Indexed) {
        let mut judged = judge(holdings, reading, &self.sought);
        if indexed.found.contains(&holdings.id) {
            let judgement = judged.get_or_insert(Judgement::of(Match::Mention));
            if judgement.matched == Match::Mention {
                let is_enough = self.sought.fit_of_bare_value() == Fit::Yes;
                judgement.matched = if is_enough {
                    Match::Index
                } else {
                    Match::Unsure
                };
            }
        }
        let origin = holdings.message.as_ref().map(|message| &message.origin);
        let earlier = origin.and_then(|origin| self.found.get(&origin.forwarded_from?));
        let earlier = earlier.filter(|it| it.matched.is_about_patient());
        if let Some(matched) = earlier.and_then(|it| judge_forwarded(holdings, reading, it)) {
            let judgement = judged.get_or_insert(Judgement::of(matched));
            judgement.matched = judgement.matched.max(matched);
            if matched == Match::Forwarded {
                (judgement.is_alone, judgement.others) = (true, 0);
            }
        }
        if let Some(mut judgement) = judged {
            if judgement.matched.is_about_patient() && self.sought.spares(holdings.id) {
                judgement.matched = Match::Unsure;
            }
            let is_file = origin.is_some_and(|origin| origin.file_name.is_some());
            self.has_files |= is_file && judgement.matched.is_about_patient();
            self.found.insert(holdings.id, judgement);
        } else if let Some(reason) = why_unsearched(holdings, indexed) {
            let key = (holdings.channel.clone(), reason);
            *self.unsearched.entry(key).or_default() += 1;
        }
    }

    /// Adds the originals of corrected copies, whose fault may have been the identifier. A copy that
    /// lacks it has been given to another patient.
    fn add_corrections(&mut self, operator: &Operator) -> Result<()> {
        let own = self
            .found
            .iter()
            .filter(|(_, it)| it.matched.is_about_patient());
        let mut waiting = Vec::from_iter(own.map(|(id, _)| *id));
        while let Some(id) = waiting.pop() {
            let record = |id| operator.store.read(|reader| reader.message_record(id));
            let Some(own) = record(id)? else { continue };
            for (other, matched) in [
                (own.correction_of, Match::Corrected),
                (own.corrected_by, Match::Unsure),
            ] {
                let other = other.map(record).transpose()?.flatten();
                let Some(other) = other.filter(|it| !it.compacted) else {
                    continue;
                };
                let judgement = self
                    .found
                    .entry(other.id)
                    .or_insert(Judgement::of(Match::Mention));
                if !judgement.matched.is_about_patient() {
                    judgement.matched = judgement.matched.max(matched);
                    waiting.extend(matched.is_about_patient().then_some(other.id));
                }
            }
        }
        Ok(())
    }

    fn own(&self) -> impl Iterator<Item = &Judgement> {
        self.found
            .values()
            .filter(|it| it.matched.is_about_patient())
    }

    /// The patient, as each of their messages names them.
    pub fn patients(&self) -> impl Iterator<Item = &Patient> {
        let all = self.own().flat_map(|judgement| &judgement.patients);
        all.filter(|patient| self.sought.fit_of(patient) == Fit::Yes)
    }

    /// The identifier by which each patient in a message was found. An output may give it another
    /// authority than the sender did, and so counts only if the received message lacks it.
    pub fn identifiers_in<'a>(
        &'a self,
        judgement: &'a Judgement,
    ) -> impl Iterator<Item = &'a PatientId> {
        let best = |patient: &'a Patient| {
            patient
                .identifiers
                .iter()
                .rev()
                .max_by_key(|id| self.sought.fit(id))
        };
        judgement.first_patients().iter().filter_map(best)
    }

    /// The authorities that have given out one of the values, if there are several of one kind. HL7
    /// and FHIR name the same authority differently, so one of each is no sign of two patients.
    pub fn rival_authorities(&self) -> BTreeSet<&str> {
        let mut by_value: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
        // What was forwarded has its authority from a transform.
        let own = self.own().filter(|it| it.matched != Match::Forwarded);
        for id in own.flat_map(|judgement| self.identifiers_in(judgement)) {
            let key = (&id.value, matches!(id.issuer, Issuer::System(_)));
            by_value.entry(key).or_default().extend(id.issuer.name());
        }
        by_value
            .into_values()
            .filter(|names| names.len() > 1)
            .flatten()
            .collect()
    }

    pub fn unsearched(&self) -> Vec<Unsearched> {
        let line = |((channel, reason), messages): (&(String, &str), &u64)| Unsearched {
            channel: channel.clone(),
            messages: *messages,
            reason: (*reason).to_owned(),
        };
        self.unsearched.iter().map(line).collect()
    }
}

/// Why a message in which nothing was found may still be the patient's.
fn why_unsearched(holdings: &Holdings, indexed: &Indexed) -> Option<&'static str> {
    if holdings.is_damaged {
        return Some("they are damaged; run `pathways doctor`");
    }
    if holdings.is_dropped && !indexed.covers(&holdings.channel, holdings.id) {
        return Some("their content was dropped, and no index names their patient");
    }
    (holdings.is_partial).then_some("only their beginning is stored")
}
