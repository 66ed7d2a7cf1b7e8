//! `pathways init`: writes the example project, which is the one at the root of this repository.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use serde::Serialize;

use super::{Context, Exit};
use crate::config::{self, PROJECT_FILE};

macro_rules! embedded {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../", $path))),)*]
    };
}

const EXAMPLE: &[(&str, &str)] = embedded![
    "pathways.yaml",
    "channels/adt-to-fhir.yaml",
    "channels/adt-to-lab.yaml",
    "channels/lab-receiver.yaml",
    "channels/samples.yaml",
    "transforms/adt-to-fhir.ts",
    "transforms/adt-to-lab.ts",
    "fixtures/adt-to-fhir/admit.hl7",
    "fixtures/adt-to-fhir/admit.hl7.expected.yaml",
    "fixtures/adt-to-lab/admit.hl7",
    "fixtures/adt-to-lab/admit.hl7.expected.yaml",
    "fixtures/adt-to-lab/result.hl7",
    "fixtures/adt-to-lab/result.hl7.expected.yaml",
    "fixtures/adt-to-lab/update.hl7",
    "fixtures/adt-to-lab/update.hl7.expected.yaml",
    "tsconfig.json",
];

const GITIGNORE: &str = "\
# Messages and keys never belong in a repository.
/data
/secrets
/out
";

#[derive(clap::Args)]
pub struct Args {
    /// Where to make the project [default: the current folder]
    dir: Option<PathBuf>,

    /// Only bring the files for editors up to date: the .d.ts files, and the schemas in .pathways/
    #[arg(long)]
    refresh: bool,
}

#[derive(Default, Serialize)]
struct Report {
    directory: String,
    written: Vec<&'static str>,
    /// Those that were there already.
    kept: Vec<&'static str>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let folder = args
        .dir
        .map_or_else(|| PathBuf::from("."), |dir| context.file(&dir));
    let for_editors = files_for_editors();
    let mut files = Vec::from_iter(
        for_editors
            .iter()
            .map(|(name, text)| (*name, text.as_str())),
    );
    if !args.refresh {
        if folder.join(PROJECT_FILE).exists() {
            let folder = folder.display();
            bail!("{folder} holds a project already; nothing was changed");
        }
        files.push((".gitignore", GITIGNORE));
        files.extend_from_slice(EXAMPLE);
    }
    let mut report = Report {
        directory: std::path::absolute(&folder)?.display().to_string(),
        ..Report::default()
    };
    for (name, text) in files {
        let path = folder.join(name);
        let written = write(&path, text, args.refresh);
        match written.with_context(|| format!("cannot write {}", path.display()))? {
            true => report.written.push(name),
            false => report.kept.push(name),
        }
    }
    context.report(&report, report.text(args.refresh));
    Ok(Exit::Done)
}

fn files_for_editors() -> [(&'static str, String); 4] {
    [
        (
            "pathways.d.ts",
            include_str!("../../pathways.d.ts").to_owned(),
        ),
        (
            "hl7-fields.d.ts",
            include_str!("../../hl7-fields.d.ts").to_owned(),
        ),
        (
            ".pathways/project.schema.json",
            format!("{:#}\n", config::project_schema()),
        ),
        (
            ".pathways/channel.schema.json",
            format!("{:#}\n", config::channel_schema()),
        ),
    ]
}

/// Gives a project that was made in another way the files that every project has, if it lacks them.
pub(super) fn complete(folder: &Path) -> anyhow::Result<()> {
    let gitignore = (".gitignore", format!("{GITIGNORE}/.env\n"));
    for (name, text) in files_for_editors().into_iter().chain([gitignore]) {
        let path = folder.join(name);
        write(&path, &text, false).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// Whether the file was written. One that would not change is left alone.
fn write(path: &Path, text: &str, replace: bool) -> io::Result<bool> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match File::create_new(path) {
        Ok(mut file) => file.write_all(text.as_bytes())?,
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        Err(_) if replace && fs::read(path)? != text.as_bytes() => fs::write(path, text)?,
        Err(_) => return Ok(false),
    }
    Ok(true)
}

impl Report {
    fn text(&self, refreshed: bool) -> String {
        if refreshed {
            return "The files for editors are up to date.".to_owned();
        }
        let mut lines = vec![format!("Made a project in {}.", self.directory)];
        for name in &self.kept {
            lines.push(format!("Kept your own {name}."));
        }
        if self.kept.contains(&".gitignore") {
            lines.push(
                "Add /data, /secrets and /out to .gitignore: they will hold messages and keys."
                    .to_owned(),
            );
        }
        lines.push(NEXT_STEPS.to_owned());
        lines.join("\n")
    }
}

const NEXT_STEPS: &str = "
In that folder:
  pathways start       runs the example; its messages arrive in out/lab/
  pathways try adt-to-lab fixtures/adt-to-lab/admit.hl7
                       shows what a transform makes of one message
  pathways test        compares every fixture with its expected outputs";
