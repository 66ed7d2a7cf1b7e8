//! One import, from the exports that were read to the files of the project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;

use crate::channel::links::{Links, target_of, twin_of};
use crate::channel::{self, Converted, Server};
use crate::export::{ExportedChannel, Exports};
use crate::finding::Severity;
use crate::names::{Names, slug};
use crate::project::{ASIDE, File, Imported, Outcome, Project};
use crate::report::{self, ChannelReport, Grade, Note};
use crate::steps::does_only;
use crate::{Options, channel_file, code_templates};

pub const REPORT: &str = "mirth-import.md";
pub const ENVIRONMENT: &str = ".env.example";

const GLOBAL_SCRIPTS: &str = "the server's deploy script runs only in the channels that read what \
    it puts into the global map, and its undeploy script is not imported";
const HEALTH_PORT: u16 = 8080;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub channels: Vec<ChannelReport>,
    pub code_templates: Vec<String>,
    /// The environment variables that these channels use.
    pub variables: BTreeSet<String>,
    /// The files that the user has changed, or that belong to a channel which has such a file.
    pub kept: Vec<String>,
    /// What concerns no one channel.
    pub remarks: Vec<String>,
}

struct Import {
    project: Project,
    links: Links,
    /// The channel that listens on each port.
    ports: BTreeMap<String, String>,
    summary: Summary,
}

/// Writes the exports into the project in a folder, which need not exist yet.
pub fn import(exports: &Exports, folder: &Path, options: &Options) -> Result<Summary, String> {
    let server = Server {
        options,
        code_templates: code_templates::all(exports),
        global_scripts: &exports.global_scripts,
        configuration_map: &exports.configuration_map,
    };
    let mut import = Import {
        project: Project::open(folder)?,
        links: Links::default(),
        ports: BTreeMap::new(),
        summary: Summary {
            remarks: exports.remarks.clone(),
            ..Summary::default()
        },
    };
    let written = import.write(exports, &server);
    // What has been written must be known for ours, even if the rest could not be.
    let saved = import.project.save_manifest();
    written.and(saved).map(|()| import.summary)
}

impl Import {
    fn write(&mut self, exports: &Exports, server: &Server<'_>) -> Result<(), String> {
        let names = self.name(&exports.channels);
        let named = Vec::from_iter(exports.channels.iter().zip(&names));
        let convert = |&(channel, name): &(_, &String)| {
            channel::convert(channel, name, server, &mut self.links)
        };
        let converted = Vec::from_iter(named.iter().map(convert));

        let mut global_scripts = exports.global_scripts.iter();
        if global_scripts.any(|(name, code)| name.ends_with("eploy") && !does_only(code, "return"))
        {
            self.summary.remarks.push(GLOBAL_SCRIPTS.to_owned());
        }
        self.write_project_file(&converted)?;
        for template in &server.code_templates {
            self.write_alone(template.file.clone())?;
            self.summary.code_templates.push(template.file.path.clone());
        }
        for name in self.links.missing.clone() {
            self.write_alone(channel_file::missing(&name)?)?;
        }
        for ((exported, name), channel) in named.into_iter().zip(converted) {
            self.write_channel(exported, name, channel)?;
        }
        self.write_reports()
    }

    /// A channel keeps the name that an earlier import gave it, since its queues and state go by that.
    fn name(&mut self, channels: &[ExportedChannel]) -> Vec<String> {
        let mut earlier = self.project.manifest.channels.clone();
        earlier.retain(|name, _| {
            name.chars()
                .all(|sign| sign.is_ascii_alphanumeric() || sign == '-')
        });
        let mut names = Names::default();
        names.reserve(code_templates::FOLDER);
        earlier.keys().for_each(|name| names.reserve(name));
        let mut name_of = |channel: &ExportedChannel| {
            let mut target = target_of(channel);
            let same = earlier.iter().filter(|(_, it)| it.mirth.id == target.id);
            let found = same.max_by_key(|(_, it)| it.mirth.mirth_name == target.mirth_name);
            let name = found.map(|(name, _)| name.clone());
            let name = name.unwrap_or_else(|| names.claim(&slug(channel.name(), "channel")));
            target.has_twin = earlier.remove(&name).is_some_and(|it| it.mirth.has_twin);
            self.links.targets.insert(name.clone(), target);
            self.links.imported.insert(name.clone());
            name
        };
        let chosen = Vec::from_iter(channels.iter().map(&mut name_of));
        earlier.retain(|name, _| self.project.has(&channel_file::path_of(name)));
        for (name, channel) in earlier {
            self.ports
                .extend(channel.port.map(|port| (port, name.clone())));
            self.links.targets.insert(name, channel.mirth);
        }
        chosen
    }

    /// The health checks give way to a channel that had their port in Mirth.
    fn write_project_file(&mut self, channels: &[Converted]) -> Result<(), String> {
        let taken = BTreeSet::from_iter(channels.iter().filter_map(port_of));
        let is_free = |port: &u16| !taken.contains(&port.to_string());
        let first_choice = (HEALTH_PORT..=u16::MAX)
            .find(is_free)
            .unwrap_or(HEALTH_PORT);
        let port = *self.project.manifest.health_port.get_or_insert(
            match self.project.has("pathways.yaml") {
                true => HEALTH_PORT,
                false => first_choice,
            },
        );
        self.ports.insert(
            port.to_string(),
            "`health.listen` in pathways.yaml".to_owned(),
        );
        let text = format!(
            "# yaml-language-server: $schema=.pathways/project.schema.json\n\nhealth:\n  listen: {port}\n"
        );
        self.project.write_unless_there("pathways.yaml", &text)
    }

    fn write_alone(&mut self, file: File) -> Result<(), String> {
        let path = file.path.clone();
        match self.project.update(&[file])? {
            Outcome::Current => return Ok(()),
            Outcome::Edited => {}
            Outcome::SetAside => (self.summary.remarks).push(format!(
                "{path} has your changes, so its new version is {ASIDE}/{path}"
            )),
        }
        self.summary.kept.push(path);
        Ok(())
    }

    fn write_channel(
        &mut self,
        exported: &ExportedChannel,
        name: &str,
        mut channel: Converted,
    ) -> Result<(), String> {
        let mirth = self.links.targets.get(name).cloned().unwrap_or_default();
        if mirth.has_twin {
            note_twin(name, &mut channel);
        }
        let grade =
            |channel: &Converted| Grade::of(channel.findings.0.iter().map(|(_, it)| it.severity));
        let can_run = channel.is_enabled && grade(&channel) != Grade::NeedsWork;
        let enabled = can_run && self.claim_port(name, &mut channel);
        let (file, mut notes) =
            channel_file::with_notes(name, &channel.settings, enabled, &channel.findings)?;

        // The scripts come first, so that a running engine finds them.
        let (path, mut files) = (file.path.clone(), channel.scripts.clone());
        if mirth.has_twin {
            files.push(channel_file::twin(
                &twin_of(name),
                name,
                &channel.settings,
                can_run,
            )?);
        }
        files.push(file);
        let outcome = self.project.update(&files)?;
        if outcome != Outcome::Current {
            self.summary.kept.push(path.clone());
        }
        notes.extend((outcome == Outcome::SetAside).then(|| set_aside(&path)));

        let report = ChannelReport {
            name: name.to_owned(),
            mirth_name: exported.name().to_owned(),
            file: path,
            export: exported.file.clone(),
            grade: Grade::of(notes.iter().map(|it| it.severity)),
            enabled,
            notes,
        };
        self.summary.channels.push(report.clone());
        self.summary
            .variables
            .extend(channel.variables.iter().map(|it| it.name.clone()));
        let port = port_of(&channel).filter(|_| enabled);
        let Converted {
            destinations,
            variables,
            ..
        } = channel;
        let imported = Imported {
            mirth,
            destinations,
            port,
            variables,
            report,
        };
        self.project
            .manifest
            .channels
            .insert(name.to_owned(), imported);
        Ok(())
    }

    /// Says whether the channel's port is free. Mirth lets channels share one if only one of them runs.
    fn claim_port(&mut self, name: &str, channel: &mut Converted) -> bool {
        let Some(port) = port_of(channel) else {
            return true;
        };
        let owner = self.ports.entry(port).or_insert_with(|| name.to_owned());
        if owner != name {
            let problem = format!("The channel is disabled, since its port is taken by {owner}.");
            channel.findings.note(
                &channel.source,
                problem,
                "Give each its own, and remove `enabled: false`.",
            );
        }
        owner == name
    }

    /// Both cover the channels of earlier imports too.
    fn write_reports(&mut self) -> Result<(), String> {
        let all = self.project.manifest.channels.iter();
        let all = Vec::from_iter(all.filter(|(_, it)| self.project.has(&it.report.file)));
        let variables = all
            .iter()
            .map(|(name, it)| (name.as_str(), &it.variables[..]));
        let texts = [
            (
                REPORT,
                report::markdown(all.iter().map(|(_, it)| &it.report)),
            ),
            (ENVIRONMENT, report::environment(variables)),
        ];
        texts.into_iter().try_for_each(|(path, text)| {
            self.write_alone(File {
                path: path.to_owned(),
                text,
            })
        })
    }
}

/// What stands for it, if it is a variable with no default.
fn port_of(channel: &Converted) -> Option<String> {
    let listen = channel.settings.get("source")?.get("listen")?.as_str()?;
    let port = listen
        .rsplit(':')
        .next()?
        .trim_start_matches('-')
        .trim_end_matches('}');
    Some(port.to_owned())
}

fn note_twin(name: &str, channel: &mut Converted) {
    let (twin, place) = (channel_file::path_of(&twin_of(name)), &channel.source);
    let problem = format!(
        "Other channels send to this one, which has a source of its own. {twin} takes those messages."
    );
    channel.findings.note(
        place,
        problem,
        "Make each change to a destination in both files.",
    );
    if channel.uses_global_channel_map {
        let problem = format!("{twin} has a global channel map of its own.");
        channel.findings.needs_work(
            place,
            problem,
            "Have the scripts use the global map, with the channel's name in each key.",
        );
    }
}

fn set_aside(path: &str) -> Note {
    Note {
        severity: Severity::Note,
        file: path.to_owned(),
        line: 1,
        problem: format!(
            "The project has its own version of this channel, which is kept. The imported one is in {ASIDE}/."
        ),
        remedy: "Compare the two and merge them, or delete the channel's files and import again."
            .to_owned(),
    }
}
