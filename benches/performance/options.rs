//! What to measure, how often, and at what size.

use std::num::NonZeroUsize;
use std::path::{self, PathBuf};
use std::{env, fmt};

use crate::Result;
use crate::table::{self, Row};

pub const USAGE: &str = "\
Usage: make bench BENCH='[WORD...] [FLAGS]'

  WORD             only the rows with this in their name
  --rounds N       how often each is measured; the median counts (3)
  --scale-down N   divides every count and size by N, for a quick look (1)
  --dir DIR        where the stores go: a real disk with 30 GB free (/var/tmp)
  --against FILE   another executable, such as the last release, for the rows named against-

PATHWAYS_BENCH_BINARY names another executable to measure.
";

pub struct Options {
    pub binary: PathBuf,
    pub against: Option<PathBuf>,
    pub folder: PathBuf,
    pub rounds: usize,
    scale_down: usize,
    words: Vec<String>,
}

impl Options {
    pub fn parse(arguments: Vec<String>) -> Result<Self> {
        let built = option_env!("CARGO_BIN_EXE_pathways").map(Into::into);
        let binary = env::var_os("PATHWAYS_BENCH_BINARY").or(built);
        let mut options = Self {
            binary: path::absolute(binary.ok_or("PATHWAYS_BENCH_BINARY is not set")?)?,
            against: None,
            // Not /tmp, which is often in memory, where a sync costs nothing.
            folder: "/var/tmp".into(),
            rounds: 3,
            scale_down: 1,
            words: Vec::new(),
        };
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
            match argument.as_str() {
                "--rounds" => options.rounds = count(&value()?)?,
                "--scale-down" => options.scale_down = count(&value()?)?,
                "--dir" => options.folder = path::absolute(value()?)?,
                "--against" => options.against = Some(path::absolute(value()?)?),
                // Cargo adds it.
                "--bench" => {}
                word if table::ALL.iter().any(|row| row.name.contains(word)) => {
                    options.words.push(argument);
                }
                _ => return Err(format!("{argument} is no flag, and in no row's name").into()),
            }
        }
        Ok(options)
    }

    pub fn wants(&self, rows: &[Row]) -> bool {
        let is_named = |row: &Row| self.words.iter().any(|word| row.name.contains(word));
        let can_run = |row: &&Row| self.against.is_some() || !row.name.starts_with("against-");
        (rows.iter().filter(can_run)).any(|row| self.words.is_empty() || is_named(row))
    }

    pub fn scaled(&self, full_size: usize) -> usize {
        full_size.div_ceil(self.scale_down)
    }
}

fn count(text: &str) -> Result<usize> {
    let number = text.parse().map(NonZeroUsize::get);
    Ok(number.map_err(|_| format!("{text} is not a number above 0"))?)
}

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, rounds: {}", self.binary.display(), self.rounds)?;
        match self.scale_down {
            1 => Ok(()),
            factor => write!(f, ", SCALED DOWN {factor} times"),
        }
    }
}
