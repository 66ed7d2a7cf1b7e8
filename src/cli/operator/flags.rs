//! The flags that operator commands share.

use std::fmt::Display;

use anyhow::{Result, ensure};

use crate::cli::Context;
use crate::operations::environment;
use crate::operations::operator::{Operator, Refusal};
use crate::operations::page::DEFAULT_PAGE;
use crate::operations::replay::Revisions;
pub use pathways_model::moment;
use pathways_model::{MessageId, Private};

/// `--reason`. Flatten it into every command that is audited.
#[derive(Default, clap::Args)]
pub struct Reason {
    /// Why you are doing this, for the audit log
    #[arg(long, value_name = "TEXT", global = true, display_order = 90)]
    reason: Option<String>,
}

impl Reason {
    /// A blank reason is none.
    pub fn text(self) -> Option<Private<String>> {
        let given = self.reason.filter(|reason| !reason.trim().is_empty());
        given.map(Private)
    }

    /// Opens the project's database as the operating-system user.
    pub fn operator(self) -> Result<Operator> {
        let (store, project) = environment::open_project()?;
        Ok(Operator::local(store, project).with_reason(self.text()))
    }
}

/// Parses one of an enum's names, and lists them in the help and in the error.
pub fn one_of<T>() -> impl clap::builder::TypedValueParser<Value = T>
where
    T: strum::VariantArray + Copy + Into<&'static str> + Send + Sync,
    T: std::str::FromStr<Err = strum::ParseError>,
{
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    let names = T::VARIANTS.iter().map(|&variant| variant.into());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

/// Parses `--where NAME=VALUE`.
pub fn term(text: &str) -> Result<(String, String), &'static str> {
    // An XML path may hold one too, as in `//id[@root='1.2']/@extension`.
    let is_outside_brackets = |at: usize| text[..at].rfind('[') <= text[..at].rfind(']');
    let mut signs = text.match_indices('=').map(|(at, _)| at);
    let sign = signs.find(|&at| is_outside_brackets(at));
    let sign = sign.ok_or("expected NAME=VALUE, such as mrn=12345")?;
    let (name, value) = (&text[..sign], &text[sign + 1..]);
    if name.is_empty() || value.is_empty() {
        return Err("expected a name and a value, such as mrn=12345");
    }
    Ok((name.to_owned(), value.to_owned()))
}

/// `--if-revision`, for a command that takes messages' ids.
#[derive(clap::Args)]
pub struct IfRevision {
    /// Refuse a message that has changed since `messages show` gave this; once for each id
    #[arg(long, value_name = "REVISION", requires = "ids")]
    if_revision: Vec<String>,
}

impl IfRevision {
    pub fn of(self, ids: &[MessageId]) -> Result<Revisions> {
        ensure!(
            self.if_revision.is_empty() || self.if_revision.len() == ids.len(),
            Refusal::invalid("give --if-revision once for each id, in the same order")
        );
        let ids = ids.iter().map(|id| id.0);
        Ok(Revisions(ids.zip(self.if_revision).collect()))
    }
}

/// `--limit` and `--before`, for a listing that comes newest first.
#[derive(clap::Args)]
pub struct Paging {
    /// How many to list, up to 1000
    #[arg(long, default_value_t = DEFAULT_PAGE, value_name = "N", display_order = 80)]
    pub limit: usize,

    /// Only those with a lower id, as the last line of a full page gives it
    #[arg(long, value_name = "ID", display_order = 81)]
    pub before: Option<i64>,
}

impl Paging {
    /// Prints the last line of a page that is not the last.
    pub fn say_next(context: &Context, next_before: Option<impl Display>) {
        if let Some(id) = next_before.filter(|_| !context.json) {
            context.say(format_args!("Next page: --before {id}"));
        }
    }
}
