//! What a running engine does by itself: retention, and getting erased content out of the files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::rules::Rules;
use super::schedule::Schedule;
use super::sweep::{Mode, Removed, has_slack, sweep_jobs, sweep_state};
use crate::config::Channel;
use crate::operations::operator::Operator;
use crate::operations::storage::{audit_removal, wipe_with_retries, with_pause};
use pathways_store::Lease;

/// After so long a step begins no further batch.
const STEP: Duration = Duration::from_millis(700);
const BETWEEN_WIPES: Duration = Duration::from_secs(5);
/// Content is to be gone within a minute. This leaves an operator time to see to it.
const WIPE_OVERDUE: Duration = Duration::from_secs(15);
/// What retention removes in the meantime is added up for the next entry.
const BETWEEN_AUDIT_ENTRIES: Duration = Duration::from_mins(10);
const BETWEEN_JOB_SWEEPS: Duration = Duration::from_mins(1);
const AFTER_AN_ERROR: Duration = Duration::from_secs(10);
/// A deployment may take a channel's file away for a moment; its rules hold for so long.
const MAX_ABSENCE: Duration = Duration::from_mins(10);

pub struct Housekeeper {
    operator: Operator,
    /// Each channel's rules, and when they were read.
    rules: BTreeMap<String, (Option<Rules>, Instant)>,
    schedules: BTreeMap<String, Schedule>,
    jobs_due: Instant,
    is_shrinking: bool,
    unaudited: (Removed, u64),
    audit_due: Instant,
    /// Why retention last failed, and when.
    trouble: Option<(String, Instant)>,
    /// The count of erasures that are known to have left the files.
    wiped: i64,
    wipe_due: Instant,
    unwiped_since: Option<Instant>,
}

impl Housekeeper {
    pub fn new(operator: Operator) -> Self {
        let now = Instant::now();
        Self {
            operator,
            rules: BTreeMap::new(),
            schedules: BTreeMap::new(),
            jobs_due: now,
            is_shrinking: false,
            unaudited: Default::default(),
            audit_due: now,
            trouble: None,
            wiped: 0,
            wipe_due: now,
            unwiped_since: None,
        }
    }

    /// Has it remove nothing once this lease is another node's.
    pub fn work_under(&mut self, lease: Option<Lease>) {
        self.operator.store = self.operator.store.under_lease(lease);
    }

    /// Does what is due, within about a second. With nothing to do it writes nothing.
    pub fn step(&mut self, running: &BTreeMap<String, Arc<Channel>>) -> Result<()> {
        if (self.trouble.as_ref()).is_none_or(|(_, at)| at.elapsed() > AFTER_AN_ERROR) {
            let error = self.retain(running, Instant::now() + STEP).err();
            self.trouble = error.map(|error| (format!("{error:#}"), Instant::now()));
        }
        self.wipe()
    }

    pub fn warnings(&self) -> Vec<String> {
        let overdue = (self.unwiped_since).filter(|since| since.elapsed() > WIPE_OVERDUE);
        let overdue = overdue.map(|_| {
            "erasure is overdue: erased content is still in the database's files, because another \
             program is reading them; it goes once that program, such as a backup or sqlite3, ends"
                .to_owned()
        });
        let trouble = (self.trouble.iter())
            .map(|(error, _)| format!("retention cannot run: {error}; run `pathways doctor`"));
        overdue.into_iter().chain(trouble).collect()
    }

    /// Leaves nothing unaudited or unwiped. It comes after the engine's last delivery is recorded.
    pub fn finish(&mut self) {
        self.work_under(None);
        if let Err(error) = self.audit() {
            tracing::warn!("cannot audit what retention removed: {error:#}");
        }
        match self.wipe_at_last() {
            Ok(true) => {}
            Ok(false) => tracing::warn!(
                "erased content is still in the database's files, because another program is \
                 reading them; once it has ended, start the engine or run `pathways doctor --compact`"
            ),
            Err(error) => tracing::warn!("cannot finish erasing content: {error:#}"),
        }
    }

    fn wipe_at_last(&self) -> Result<bool> {
        let store = &self.operator.store;
        let erasures = store.read(|transaction| transaction.erasures())?;
        Ok(erasures == self.wiped || wipe_with_retries(store)?)
    }

    fn wipe(&mut self) -> Result<()> {
        let store = &self.operator.store;
        let erasures = store.read(|transaction| transaction.erasures())?;
        if erasures == self.wiped || Instant::now() < self.wipe_due {
            return Ok(());
        }
        self.unwiped_since.get_or_insert_with(Instant::now);
        if store.wipe()? {
            (self.wiped, self.unwiped_since) = (erasures, None);
            self.wipe_due = Instant::now() + BETWEEN_WIPES;
        }
        Ok(())
    }

    fn retain(&mut self, running: &BTreeMap<String, Arc<Channel>>, until: Instant) -> Result<()> {
        self.read_rules(running)?;
        // Channels take turns, so that one with a million old messages holds up no other.
        while self.sweep_each(until)? && Instant::now() < until {}
        if Instant::now() >= self.jobs_due {
            let Operator { store, project, .. } = &self.operator;
            let removed = sweep_jobs(store, project, Mode::Apply, 0)?.len() as u64;
            self.unaudited.1 += removed;
            if removed == 0 {
                self.jobs_due = Instant::now() + BETWEEN_JOB_SWEEPS;
            }
        }
        if Instant::now() >= self.audit_due {
            self.audit()?;
        }
        self.shrink(until)
    }

    fn read_rules(&mut self, running: &BTreeMap<String, Arc<Channel>>) -> Result<()> {
        let Operator { store, project, .. } = &self.operator;
        let stored = store.read(|transaction| transaction.counts())?.messages;
        let names = BTreeSet::from_iter(stored.keys().chain(running.keys()));
        let max_age = MAX_ABSENCE.min(project.storage.retention.0);
        self.rules.retain(|_, (_, at)| at.elapsed() < max_age);
        let mut on_disk = None;
        for name in names {
            let rules = match running.get(name) {
                Some(channel) => Some(self.noted_rules(channel)?),
                None if self.rules.contains_key(name) => continue,
                None => {
                    let channels = on_disk.get_or_insert_with(|| self.operator.channels());
                    Rules::on_disk(&self.operator, name, channels)?
                }
            };
            self.rules.insert(name.clone(), (rules, Instant::now()));
        }
        let rules_of = |name: &String| self.rules.get(name).and_then(|(rules, _)| *rules);
        (self.schedules).retain(|name, schedule| rules_of(name) == Some(schedule.rules));
        Ok(())
    }

    fn noted_rules(&self, channel: &Channel) -> Result<Rules> {
        let rules = Rules::of(channel);
        let known = self.rules.get(&channel.name).and_then(|(rules, _)| *rules);
        if known != Some(rules) {
            rules.note(&self.operator, &channel.name)?;
        }
        Ok(rules)
    }

    /// Gives expired state, and each channel that is due, one batch, and says whether any was.
    fn sweep_each(&mut self, until: Instant) -> Result<bool> {
        let expired = sweep_state(&self.operator.store)?;
        self.unaudited.0.state_entries += expired.unwrap_or(0);
        let mut any = expired.is_some();
        for (name, (rules, _)) in &self.rules {
            let Some(rules) = *rules else { continue };
            let schedule = self.schedules.entry(name.clone());
            let schedule = schedule.or_insert_with(|| Schedule::new(rules));
            if Instant::now() >= until {
                break;
            }
            if let Some(removed) = schedule.advance(&self.operator.store, name)? {
                self.unaudited.0 += removed;
                self.is_shrinking |= removed.messages > 0;
                any = true;
            }
        }
        Ok(any)
    }

    fn shrink(&mut self, until: Instant) -> Result<()> {
        let store = &self.operator.store;
        while self.is_shrinking && Instant::now() < until {
            self.is_shrinking = has_slack(store)? && with_pause(|| store.shrink())?;
            if self.is_shrinking {
                // The file is cut short by a wipe, as if something were still to be erased.
                self.wiped = -1;
            }
        }
        Ok(())
    }

    fn audit(&mut self) -> Result<()> {
        if self.unaudited == Default::default() {
            return Ok(());
        }
        let (removed, jobs) = self.unaudited;
        let entry = self.operator.entry("retention", "applied");
        let entry = removed.described_in(entry, jobs).detail("automatic", true);
        audit_removal(&self.operator.store, &entry)?;
        self.unaudited = Default::default();
        self.audit_due = Instant::now() + BETWEEN_AUDIT_ENTRIES;
        Ok(())
    }
}
