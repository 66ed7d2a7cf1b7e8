//! The settings of every connector that reads or writes files, and the checks that hold on any
//! file system.

use std::path::{Component, Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::pattern::Pattern;
use super::{directory, name};
use crate::schedule::{Schedule, check_timing};
use crate::{Batching, ChannelFacts, Findings};
use pathways_format::{Charset, Template};
use pathways_model::{ContentPolicy, Format, Size, Span};

const EMPTY_DIRECTORY: &str = "`directory` is empty; name a directory";
pub(super) const MOVES_INTO_ITSELF: &str =
    "`moveTo` is the same place as `directory`, so every file would be read for ever; change one";

/// Reads the files that appear in a directory.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "FileSource")]
pub struct SourceSettings {
    /// Where the files appear. Its subdirectories are not read. On a server, a relative path starts
    /// in the account's home.
    pub directory: PathBuf,
    /// The names to take, such as `*.hl7`, with `*`, `?` and `[a-z]` in any case. All by default.
    /// Hidden and temporary names are never taken.
    #[serde(default)]
    pub pattern: Pattern,
    /// How often to poll. The default is 1s, and 10s on a server.
    pub poll: Option<Span>,
    /// Polls at set times, instead of `poll`.
    pub schedule: Option<Schedule>,
    /// How long a file's size and time must stay the same before it is read. 2s by default.
    #[serde(default = "default_settle")]
    pub settle: Span,
    /// What becomes of a file once its messages are stored. `move` by default.
    /// With `storage.content: dropAfterDelivery`, a file is deleted unless this or `moveTo` is set.
    pub after: Option<After>,
    /// Where `after: move` puts files. `done` inside `directory` by default.
    /// `{receivedAt}` in it stands for the day.
    pub move_to: Option<PathBuf>,
    /// The largest file to read, which may hold many messages. 256MiB by default.
    #[serde(default = "default_max_file_size")]
    pub max_file_size: Size,
    /// The character set of every file, whatever its content declares. None by default.
    pub charset: Option<Charset>,
    /// The character set of content that declares none. UTF-8 by default.
    pub default_charset: Option<Charset>,
}

fn default_settle() -> Span {
    Span::seconds(2)
}

fn default_max_file_size() -> Size {
    Size::mebibytes(256)
}

/// Reads the files that appear in a directory on a server.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "RemoteFileSource")]
pub struct RemoteSourceSettings {
    /// How long the server may take to log us in, or to answer a request. 30s by default.
    #[serde(default = "default_timeout")]
    pub timeout: Span,
    #[serde(rename = "*")]
    #[schemars(flatten)]
    pub files: SourceSettings,
}

fn default_timeout() -> Span {
    Span::seconds(30)
}

/// Writes each output, or each batch, to a file of its own.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "FileDestination")]
pub struct DestinationSettings {
    /// Where the files go. It is made if it is missing. On a server, a relative path starts in the
    /// account's home.
    /// It may hold the placeholders of `fileName`; here `{receivedAt}` is the day.
    pub directory: PathBuf,
    /// A template with `{messageId}`, `{eventId}`, `{receivedAt}`, `{meta.NAME}` and `{PATH}`.
    /// With `batch`, it has `{batchId}` and `{batchDate}` in place of the last two.
    /// By default a file is named by both ids and its format.
    pub file_name: Option<Template>,
    /// What to do when another file with other bytes has the name. `suffix` by default.
    #[serde(default)]
    pub on_exists: OnExists,
    /// Who may read the files, as far as the umask allows. `group` by default.
    #[serde(default)]
    pub readable_by: Readers,
    /// The character set to write. By default the output's bytes are not changed.
    pub charset: Option<Charset>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum After {
    /// It is moved to `moveTo`.
    Move,
    /// It is deleted.
    Delete,
    /// It stays, and is read again only when its content has changed.
    Leave,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnExists {
    /// The new file gets a longer name.
    #[default]
    Suffix,
    /// The delivery fails.
    Fail,
    /// The new file takes its place.
    Replace,
    /// The output is added to its end.
    Append,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Readers {
    /// Mode 0600.
    Owner,
    /// Mode 0640.
    #[default]
    Group,
    /// Mode 0644.
    Everyone,
}

impl Readers {
    pub(super) fn file_mode(self) -> u32 {
        self.directory_mode() & !0o111
    }

    pub(super) fn directory_mode(self) -> u32 {
        match self {
            Self::Owner => 0o700,
            Self::Group => 0o750,
            Self::Everyone => 0o755,
        }
    }
}

impl SourceSettings {
    /// The checks that hold on any file system.
    pub(crate) fn check_files(&self, channel: ChannelFacts<'_>, findings: &mut Findings) {
        let (from, to) = (&self.directory, self.move_to.as_deref());
        check_timing(self.poll, self.schedule.as_ref(), findings);
        findings.fault_if(from.as_os_str().is_empty(), EMPTY_DIRECTORY);
        findings.fault_if(
            directory::is_dated(from) || directory::needs_a_message(from),
            "a source's `directory` is no template; name one directory",
        );
        findings.fault_if(
            to.is_some_and(directory::needs_a_message),
            "a file may hold many messages, so only {receivedAt} is filled in in `moveTo`",
        );
        findings.fault_if(
            to.is_some() && !self.may_move(),
            "`moveTo` needs `after: move`",
        );
        findings.fault_if(
            to.is_some_and(|to| plain(to) == plain(from)),
            MOVES_INTO_ITSELF,
        );
        findings.warn_if(
            self.settle.0.is_zero(),
            "with no time to `settle`, a file may be read while it is being written",
        );
        findings.warn_if(
            self.keeps_files() && channel.content == ContentPolicy::DropAfterDelivery,
            "its files stay in plain text despite `dropAfterDelivery`; \
             remove `after` and `moveTo` to have them deleted",
        );
    }

    /// Where files are moved to.
    pub(super) fn archive(&self) -> PathBuf {
        let done = || self.directory.join("done");
        self.move_to.clone().unwrap_or_else(done)
    }

    /// `None` leaves it to the channel's content policy, which a reload may change.
    fn chosen_after(&self) -> Option<After> {
        self.after.or(self.move_to.as_ref().map(|_| After::Move))
    }

    pub(super) fn may_move(&self) -> bool {
        matches!(self.after, None | Some(After::Move))
    }

    pub(super) fn leaves_files(&self) -> bool {
        self.after == Some(After::Leave)
    }

    /// Whether the settings ask for files to stay, whatever the content policy.
    fn keeps_files(&self) -> bool {
        matches!(self.chosen_after(), Some(After::Move | After::Leave))
    }

    /// Whether files in the archive would be left from before the channel dropped content. They may
    /// be the last copies of their messages, so they are pointed out and not removed.
    pub(super) fn has_unwanted_archive(&self, policy: ContentPolicy) -> bool {
        policy == ContentPolicy::DropAfterDelivery && !self.keeps_files()
    }

    /// Whether a file that is put away is deleted, rather than moved.
    pub(super) fn deletes_files(&self, policy: ContentPolicy) -> bool {
        match self.chosen_after() {
            Some(After::Move) => false,
            Some(After::Delete) => true,
            Some(After::Leave) | None => policy == ContentPolicy::DropAfterDelivery,
        }
    }
}

impl DestinationSettings {
    /// The checks that hold on any file system.
    pub(crate) fn check_files(&self, format: Option<Format>, findings: &mut Findings) {
        findings.fault_if(self.directory.as_os_str().is_empty(), EMPTY_DIRECTORY);
        let bad_name = self.file_name.as_ref().and_then(name::check);
        findings.faults.extend(bad_name.map(str::to_owned));
        if let Err(fault) = directory::template(&self.directory) {
            findings
                .faults
                .push(format!("`directory` is a template: {fault}"));
        }
        for (key, template) in self.templates() {
            for path in template.paths() {
                if let Some(Err(fault)) = format.map(|format| path.check(format)) {
                    let text = format!(
                        "{{{path}}}: {fault}; or write {{{{ and }}}} for braces themselves"
                    );
                    findings.faults_at_keys.push((key, text));
                }
            }
        }
        findings.warn_if(
            self.readable_by == Readers::Everyone,
            "with `readableBy: everyone`, any account on the machine can read the messages",
        );
    }

    /// Whether `directory` or `fileName` holds a path into a message.
    pub(crate) fn has_paths(&self) -> bool {
        self.templates().any(|(_, template)| template.has_paths())
    }

    /// A batch is always a new file.
    pub(crate) fn file_batching(&self) -> Option<Batching> {
        let mut placeholders = Vec::new();
        for (key, template) in self.templates() {
            placeholders.extend(template.names().map(|name| (key, name)));
        }
        matches!(self.on_exists, OnExists::Suffix | OnExists::Fail).then_some(Batching {
            is_request: false,
            charset: self.charset,
            placeholders,
        })
    }

    /// The templates of a file's path, each with its key.
    fn templates(&self) -> impl Iterator<Item = (&'static str, Template)> {
        let directory = directory::template(&self.directory).ok();
        let directory = directory.map(|template| ("directory", template));
        let name = self.file_name.clone().map(|name| ("fileName", name));
        directory.into_iter().chain(name)
    }
}

/// The path without `.` and `..`.
pub(super) fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
