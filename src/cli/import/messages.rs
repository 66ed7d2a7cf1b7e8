//! `pathways import mirth --messages`: writes a test case for each message of Mirth's export.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};
use serde::Serialize;

use crate::cli::develop::test::FIXTURES;
use crate::cli::output::counted;
use pathways_mirth::messages::{self, Case, ExportedMessage, Unusable};
use pathways_mirth::project::Manifest;

/// Mirth puts this note beside every export.
const README: &str = "EXPORTREADME.txt";

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// How many cases each channel got.
    pub cases: BTreeMap<String, u64>,
    /// How many messages gave no case, by the reason.
    left_out: BTreeMap<&'static str, u64>,
}

pub struct CaseWriter<'a> {
    project: &'a Path,
    manifest: &'a Manifest,
    charset: Option<&'a str>,
    pub summary: Summary,
}

impl<'a> CaseWriter<'a> {
    pub fn new(project: &'a Path, manifest: &'a Manifest, charset: Option<&'a str>) -> Self {
        Self {
            project,
            manifest,
            charset,
            summary: Summary::default(),
        }
    }

    /// Reads a file of messages or an archive of such files, without holding it in memory.
    pub fn read(&mut self, path: &Path, name: &str) -> Result<(), String> {
        if path.ends_with(README) {
            return Ok(());
        }
        let cannot_read = |error| format!("cannot read {name}: {error}");
        let mut file = BufReader::new(File::open(path).map_err(cannot_read)?);
        match file.fill_buf().map_err(cannot_read)? {
            // The lowest bit of an entry's flags says that it is encrypted.
            [b'P', b'K', 3, 4, _, _, flags, ..] if flags & 1 == 1 => Err(needs_unpacking(name)),
            [b'P', b'K', 3 | 5, ..] => self.read_zip(file.into_inner(), name),
            [0x1f, 0x8b, ..] => self.read_stream(flate2::bufread::MultiGzDecoder::new(file), name),
            [b'B', b'Z', b'h', ..] => {
                self.read_stream(bzip2::bufread::MultiBzDecoder::new(file), name)
            }
            _ => self.read_stream(file, name),
        }
    }

    fn read_zip(&mut self, file: File, name: &str) -> Result<(), String> {
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_file(file, &mut buffer).map_err(|_| damaged(name))?;
        let mut headers = archive.entries(&mut buffer);
        while let Some(header) = headers.next_entry().map_err(|_| damaged(name))? {
            let entry = (archive.get_entry(header.wayfinder())).map_err(|_| damaged(name))?;
            let content: Box<dyn Read + '_> = match header.compression_method() {
                CompressionMethod::Store => Box::new(entry.reader()),
                CompressionMethod::Deflate => Box::new(DeflateDecoder::new(entry.reader())),
                _ => return Err(needs_unpacking(name)),
            };
            let own = String::from_utf8_lossy(header.file_path().as_ref()).into_owned();
            self.read_entry(entry.verifying_reader(content), Path::new(&own), name)?;
        }
        Ok(())
    }

    /// Messages, or a tar archive of them.
    fn read_stream(&mut self, mut stream: impl Read, name: &str) -> Result<(), String> {
        let mut header = Vec::new();
        (stream.by_ref().take(512).read_to_end(&mut header)).map_err(|_| damaged(name))?;
        let is_tar = header.get(257..262) == Some(b"ustar");
        let stream = header.as_slice().chain(stream);
        if !is_tar {
            return self.read_messages(stream, name);
        }
        let mut archive = tar::Archive::new(stream);
        for entry in archive.entries().map_err(|_| damaged(name))? {
            let entry = entry.map_err(|_| damaged(name))?;
            let own = entry.path().map_err(|_| damaged(name))?.into_owned();
            self.read_entry(entry, &own, name)?;
        }
        Ok(())
    }

    /// An entry's name may be made of a message's content, so no error shows it.
    fn read_entry(&mut self, entry: impl Read, own: &Path, archive: &str) -> Result<(), String> {
        let is_hidden = (own.file_name()).is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        if is_hidden || own.ends_with(README) {
            return Ok(());
        }
        self.read_messages(entry, &format!("a file in {archive}"))
    }

    fn read_messages(&mut self, input: impl Read, name: &str) -> Result<(), String> {
        let charset = self.charset;
        messages::read(BufReader::new(input), charset, &mut |it| self.take(&it))
            .map_err(|why| format!("{name} {why}"))
    }

    fn take(&mut self, message: &ExportedMessage) -> Result<(), String> {
        let mut channels = self.manifest.channels.iter();
        let channel = channels.find(|(_, it)| it.mirth.id == message.channel_id());
        let found = (channel.ok_or(Unusable::UnknownChannel))
            .and_then(|(name, it)| Ok((name, message.case(&it.destinations)?)));
        match found {
            Ok((name, case)) => {
                let folder = self
                    .project
                    .join(FIXTURES)
                    .join(name)
                    .join(messages::FOLDER);
                write(&folder, &case).map_err(|error| {
                    format!("cannot be written to {}: {error}", folder.display())
                })?;
                *self.summary.cases.entry(name.clone()).or_default() += 1;
            }
            Err(why) => *self.summary.left_out.entry(why.explanation()).or_default() += 1,
        }
        Ok(())
    }
}

fn needs_unpacking(name: &str) -> String {
    format!("{name} has a password or an unusual compression; unpack it, and give the folder")
}

fn damaged(name: &str) -> String {
    format!("{name} is a damaged archive; export it again")
}

/// The cases hold patient data, so only their owner can read them, and Git leaves them alone.
fn write(folder: &Path, case: &Case) -> std::io::Result<()> {
    if !folder.is_dir() {
        fs::create_dir_all(folder.parent().unwrap_or(folder))?;
        DirBuilder::new().mode(0o700).create(folder)?;
        fs::write(
            folder.join(".gitignore"),
            "# These files hold patient data.\n*\n",
        )?;
    }
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true).mode(0o600);
    let mut file = options.open(folder.join(format!("{}.json", case.id)))?;
    file.write_all((serde_json::to_string_pretty(case)? + "\n").as_bytes())
}

impl Summary {
    pub fn lines(&self) -> Vec<String> {
        let written = self.cases.iter().map(|(channel, count)| {
            let (cases, folder) = (counted(*count, "test case"), messages::FOLDER);
            format!("Wrote {cases} into {FIXTURES}/{channel}/{folder}.")
        });
        let left_out = (self.left_out.iter())
            .map(|(why, count)| format!("Left out {}: {why}.", counted(*count, "message")));
        let advice = "The cases hold patient data. Run `pathways test`, and then delete them.";
        let advice = (!self.cases.is_empty()).then(|| advice.to_owned());
        written.chain(left_out).chain(advice).collect()
    }
}
