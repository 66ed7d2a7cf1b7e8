//! Starting, replacing and stopping channels as their files say. None holds up another.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Supervisor;
use super::channel::Workers;
use super::load::{Candidate, Loaded};
use super::watch::FileStamps;
use crate::engine::state::EngineState;
use crate::engine::version::Version;
use pathways_model::{ChannelReport, SourceState};

const LOADED: &str = "loaded";

impl Supervisor {
    pub(super) async fn apply(&mut self, loaded: Loaded) {
        // This stays set if a panic interrupts the reload.
        self.is_incomplete = true;
        if let Some(watch) = &mut self.watch {
            watch.add_folders_of(&FileStamps::take(&self.files));
        }
        self.project = loaded.project.clone();
        *self.engine.alerts.write() = Arc::new(self.project.alerts.clone());
        let at_start = &self.engine.operator.project;
        let restart = self.project.needs_restart_after(at_start);
        let restart =
            restart.map(|key| format!("pathways.yaml: `{key}` takes effect at the next start"));
        (self.engine).set_warning("settings", loaded.project_error.clone().or(restart));

        let kept = |error| format!("{error}; the channels run on, and it is read again");
        (self.engine).set_warning("channels", loaded.folder_error.as_ref().map(kept));
        if loaded.folder_error.is_none() {
            self.remove_all_but(&loaded.channels).await;
            self.apply_each(&loaded.channels).await;
        }
        self.is_incomplete = !loaded.is_complete;
    }

    pub(super) async fn apply_each(&mut self, channels: &BTreeMap<String, Candidate>) {
        // One that fails may want a port that another gives up in this same reload.
        let mut pending = Vec::from_iter(channels);
        for is_last_try in [false, true] {
            for (name, candidate) in std::mem::take(&mut pending) {
                match self.apply_one(name, candidate).await {
                    Ok(changed) => match candidate.table_fault() {
                        None => self.note_loaded(name, changed),
                        Some(fault) => self.note_waiting_for_tables(name, &fault),
                    },
                    Err(fault) if is_last_try => self.note_refused(name, candidate, &fault),
                    Err(_) => pending.push((name, candidate)),
                }
            }
        }
    }

    async fn remove_all_but(&mut self, kept: &BTreeMap<String, Candidate>) {
        let known = Vec::from_iter(self.engine.report.borrow().channels.keys().cloned());
        for name in known.iter().filter(|name| !kept.contains_key(*name)) {
            if let Some(workers) = self.workers.get_mut(name) {
                workers.stop().await;
            }
            self.failed.remove(name);
            self.engine.settings.write().remove(name);
            self.engine.disabled.write().remove(name);
            (self.engine.report).send_modify(|report| drop(report.channels.remove(name)));
            tracing::info!(channel = name, "removed; its messages are kept");
            self.audit(name, "removed");
        }
    }

    /// Returns whether anything changed, or the reason why this version cannot run.
    async fn apply_one(&mut self, name: &str, candidate: &Candidate) -> Result<bool, String> {
        let (engine, is_paused) = (self.engine.clone(), self.paused.contains(name));
        let workers = self.workers_of(name);
        let (settings, changed) = match candidate {
            Candidate::Broken { fault, .. } => return Err(fault.clone()),
            Candidate::Disabled(settings, version) => {
                engine.disabled.write().insert(name.to_owned(), *version);
                workers.stop().await;
                let disable = |report: &mut ChannelReport| {
                    (report.source, report.problem) = (SourceState::Disabled, None);
                };
                (settings, engine.update_channel_report(name, disable))
            }
            Candidate::Enabled(version) => {
                refuse_cycle(&engine, version)?;
                let changed = workers.run(version, is_paused).await;
                let changed = changed
                    .map_err(|error| format!("{}: {error:#}", version.settings.file.display()))?;
                engine.disabled.write().remove(name);
                (&version.settings, changed)
            }
        };
        (engine.settings.write()).insert(name.to_owned(), settings.clone());
        engine.update_channel_report(name, |report| {
            report.destinations = settings.destination_names();
            report.lookups = settings.lookups.keys().cloned().collect();
        });
        Ok(changed)
    }

    fn note_loaded(&mut self, channel: &str, changed: bool) {
        self.failed.remove(channel);
        let is_fixed = self.engine.update_channel_report(channel, |report| {
            (report.config_error, report.is_broken) = (None, false);
        });
        if changed || is_fixed {
            if self.engine.has_started() {
                tracing::info!(channel, "reloaded");
            }
            self.audit(channel, LOADED);
        }
    }

    fn note_waiting_for_tables(&mut self, channel: &str, fault: &str) {
        self.failed.insert(channel.to_owned());
        let has_changed = self.engine.update_channel_report(channel, |report| {
            (report.config_error, report.is_broken) = (Some(fault.to_owned()), false);
        });
        if has_changed {
            tracing::error!(
                channel,
                "messages are stored, and wait until this is mended: {fault}"
            );
            self.audit(channel, "refused");
        }
    }

    fn note_refused(&mut self, channel: &str, candidate: &Candidate, fault: &str) {
        let is_broken = !self.engine.settings.read().contains_key(channel);
        let has_changed = self.engine.update_channel_report(channel, |report| {
            (report.config_error, report.is_broken) = (Some(fault.to_owned()), is_broken);
        });
        let is_paused = self.paused.contains(channel);
        let workers = self.workers_of(channel);
        if is_broken {
            let is_disabled =
                matches!(candidate, Candidate::Broken { is_disabled, .. } if *is_disabled);
            workers.report_broken(is_disabled, is_paused);
        }
        if workers.take_dropped_connections() {
            self.failed.remove(channel);
        } else {
            self.failed.insert(channel.to_owned());
        }
        if has_changed {
            let outcome = match is_broken {
                true => "not started; it starts by itself once this is mended",
                false => "not reloaded; the last good version keeps running",
            };
            tracing::error!(channel, "{outcome}: {fault}");
            self.audit(channel, "refused");
        }
    }

    fn workers_of(&mut self, name: &str) -> &mut Workers {
        (self.workers.entry(name.to_owned()))
            .or_insert_with(|| Workers::new(self.engine.clone(), self.stop.clone(), name))
    }

    fn audit(&self, channel: &str, outcome: &'static str) {
        let (engine, stop) = (self.engine.clone(), self.stop.clone());
        let entry = engine.operator.entry("config-load", outcome);
        let entry = entry.channel(channel);
        let running = engine.channel(channel).filter(|_| outcome == LOADED);
        let loaded = running.map(|it| (it.name.clone(), it.current().pipeline.revision().clone()));
        self.engine.tasks.spawn(async move {
            let write = || {
                let (entry, loaded) = (entry.clone(), loaded.clone());
                engine.writer.write(move |transaction| {
                    let mut entry = entry.clone();
                    if let Some((channel, digests)) = &loaded {
                        transaction.note_loaded_revision(channel, digests)?;
                        entry = entry.detail("revision", transaction.revision_of(&digests.whole));
                    }
                    transaction.audit(entry)
                })
            };
            engine.retry_store(&stop, write).await;
        });
    }
}

/// The files on disk have no cycle, but they may make one with a last good version.
fn refuse_cycle(engine: &EngineState, version: &Arc<Version>) -> Result<(), String> {
    let (mut ahead, mut seen) = (vec![version.clone()], BTreeSet::new());
    while let Some(current) = ahead.pop() {
        let destinations = current.settings.destinations.iter();
        for next in destinations.filter_map(|it| it.connector.next_channel()) {
            if next == version.settings.name {
                return Err(format!(
                    "{}: it would form a cycle with the running version of {}",
                    version.settings.file.display(),
                    current.settings.name
                ));
            }
            if seen.insert(next.to_owned()) {
                ahead.extend(engine.channel(next).map(|channel| channel.current()));
            }
        }
    }
    Ok(())
}
