//! Going through all stored messages for one patient, again whenever that shows a new link.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use super::judge::{Judgement, Match, judge};
use super::sought::{Fit, PatientQuery, Sought};
use crate::config::{Channel, Channels};
use crate::operations::operator::{Operator, RefusalKind};
use pathways_format::{Issuer, Patient, PatientId, names_a_patient};
use pathways_model::{MessageId, Private};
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
        let mut sought = Sought::new(query)?;
        loop {
            let mut search = Self::once(operator, &channels, sought, progress)?;
            sought = search.with_links(query.exact);
            if sought == search.sought {
                search.add_indexed(operator, &channels)?;
                search.add_corrections(operator)?;
                return Ok(search);
            }
            let text = "merges link this identifier to very many others, so one of them is likely \
                a placeholder; ask for the exact identifier, which follows no merge";
            ensure!(
                sought.merged.len() <= MOST_MERGED,
                RefusalKind::Conflict.because("too_many_merges", text)
            );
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
                search.examine(
                    holdings,
                    channels.valid.get(&holdings.channel).map(|it| &**it),
                );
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

    fn examine(&mut self, holdings: &Holdings, channel: Option<&Channel>) {
        if let Some(judgement) = judge(holdings, channel.map(|it| &*it.reading), &self.sought) {
            let mut origins = holdings.message.iter().map(|message| &message.origin);
            let is_file = origins.any(|origin| origin.file_name.is_some());
            self.has_files |= is_file && judgement.matched.is_about_patient();
            self.found.insert(holdings.id, judgement);
            return;
        }
        let is_indexed = || channel.is_some_and(|it| patient_indexes(it).next().is_some());
        let reason = match (holdings.is_damaged, holdings.is_dropped) {
            (true, _) => "they are damaged; run `pathways doctor`",
            (_, true) if !is_indexed() => {
                "their content was dropped, and no index names their patient"
            }
            _ => return,
        };
        *self
            .unsearched
            .entry((holdings.channel.clone(), reason))
            .or_default() += 1;
    }

    /// What is sought, with all that the patient's own messages link it to.
    fn with_links(&self, exact: bool) -> Sought {
        let mut next = self.sought.clone();
        let is_own = |id: &PatientId| self.sought.fit(id) == Fit::Yes;
        let is_resource = |id: &PatientId| id.issuer == Issuer::Server;
        for (one, other) in self.patients().flat_map(|patient| &patient.same) {
            if is_resource(one) != is_resource(other) {
                next.resources
                    .extend(is_own(one).then(|| other.value.clone()));
            } else if !exact && is_own(one) != is_own(other) {
                next.merged
                    .insert(if is_own(one) { other } else { one }.clone());
            }
        }
        // Senders reuse an id such as `1` for every patient, and a number may equal another's id.
        let has_number = |it: &&Patient| {
            it.identifiers
                .iter()
                .any(|id| !is_resource(id) && is_own(id))
        };
        if self.patients().any(|patient| has_number(&patient)) {
            let strangers = self
                .patients()
                .filter(|it| it.identifiers.len() > 1 && !has_number(it));
            let ids = strangers
                .flat_map(|it| &it.identifiers)
                .filter(|id| is_resource(id));
            let contested = ids.filter(|id| self.sought.resources.contains(&id.value));
            next.contested.extend(contested.map(|id| id.value.clone()));
        }
        next
    }

    /// Adds what the channels index as the patient's: their content may be dropped, or have the
    /// identifier in a field of its own.
    fn add_indexed(&mut self, operator: &Operator, channels: &Channels) -> Result<()> {
        let is_enough = self.sought.fit_of_bare_value() == Fit::Yes;
        let matched = if is_enough {
            Match::Index
        } else {
            Match::Unsure
        };
        let names = channels
            .valid
            .values()
            .flat_map(|channel| patient_indexes(channel).map(|name| (&channel.name, name)));
        for (channel, name) in names {
            for value in self.sought.numbers() {
                let filter = MessageFilter {
                    channel: Some(channel.clone()),
                    terms: Private(vec![(name.clone(), value.to_owned())]),
                    ..MessageFilter::default()
                };
                let store = &operator.store;
                for id in store.read(|reader| reader.find_messages(&filter, MOST_MESSAGES))? {
                    let judgement = self.found.entry(id).or_insert(Judgement::of(matched));
                    if judgement.matched == Match::Mention {
                        judgement.matched = matched;
                    }
                }
            }
        }
        Ok(())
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

    /// The patient, as each of their messages names them.
    pub fn patients(&self) -> impl Iterator<Item = &Patient> {
        let own = self
            .found
            .values()
            .filter(|it| it.matched.is_about_patient());
        own.flat_map(|judgement| &judgement.patients)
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
        judgement.patients[..judgement.first]
            .iter()
            .filter_map(best)
    }

    /// The authorities that have given out one of the values, if there are several of one kind. HL7
    /// and FHIR name the same authority differently, so one of each is no sign of two patients.
    pub fn rival_authorities(&self) -> BTreeSet<&str> {
        let mut by_value: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
        let own = self
            .found
            .values()
            .filter(|it| it.matched.is_about_patient());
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

fn patient_indexes(channel: &Channel) -> impl Iterator<Item = &String> {
    let indexes = channel.index.iter();
    let own =
        indexes.filter(|(name, path)| names_a_patient(name) || names_a_patient(path.as_str()));
    own.map(|(name, _)| name)
}
