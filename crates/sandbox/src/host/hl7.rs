//! The HL7 messages of one call. They stay on the host, and a script holds only their handles.

use std::sync::Arc;

use serde_json::json;

use super::{UNKNOWN, unreadable};
use crate::abi::{Answer, Arguments, Refusal, Reply};
use crate::budget::Budget;
use crate::cost;
use pathways_format::hl7::{self, Message, Path, Profile};
use pathways_model::{Format, Violation};

/// What the host needs for each value in a list of them.
const LISTED_VALUE: usize = 40;
/// And to sort a segment into its groups.
const GROUPED_SEGMENT: usize = 400;
/// And for the tags around a value.
const XML_ELEMENT: usize = 64;

const NO_PROFILE: &str =
    "validate() takes a profile as an object, with the keys of a profile's file";

#[derive(Default)]
pub struct Messages {
    all: Vec<Message>,
    /// That of the channel, if the script is given the message as it was received.
    pub profile: Option<Arc<Profile>>,
}

impl From<hl7::Error> for Refusal {
    fn from(error: hl7::Error) -> Self {
        Self::Misuse(error.to_string())
    }
}

impl Messages {
    /// Keeps a message, and gives its handle.
    pub fn add(&mut self, message: Message) -> Reply {
        self.all.push(message);
        number(self.all.len() - 1)
    }

    pub fn get(&mut self, arguments: &mut Arguments) -> Answer<&mut Message> {
        let message = self.all.get_mut(arguments.index()?);
        Ok(message.ok_or("there is no such message")?)
    }

    pub fn answer(&mut self, name: &str, mut arguments: Arguments, budget: &mut Budget) -> Answer {
        let message = match name {
            "parse" => {
                let text = arguments.text()?;
                budget.afford(text.len() + cost::of_reading(text.as_bytes(), Format::Hl7v2))?;
                Message::parse(text).map_err(unreadable)?
            }
            "fromXml" => {
                let xml = arguments.text()?;
                budget.afford(2 * xml.len() + cost::of_reading(xml.as_bytes(), Format::Xml))?;
                Message::from_xml(xml).map_err(unreadable)?
            }
            "validate" => return self.validate(arguments, budget),
            "clone" => {
                let original = self.get(&mut arguments)?;
                budget.afford(original.size())?;
                original.clone()
            }
            _ => {
                let message = self.get(&mut arguments)?;
                let before = message.size();
                let answer = operate(message, name, &mut arguments, budget);
                budget.release(before.saturating_sub(message.size()));
                budget.hold(message.size().saturating_sub(before))?;
                return answer;
            }
        };
        budget.hold(size_of::<Message>() + message.size())?;
        Ok(self.add(message))
    }

    fn validate(&mut self, mut arguments: Arguments, budget: &Budget) -> Answer {
        let channels = self.profile.clone().unwrap_or_default();
        let message = self.get(&mut arguments)?;
        let profile = match arguments.optional(Arguments::text)? {
            Some(text) => Arc::new(serde_json::from_str(text).map_err(|_| NO_PROFILE)?),
            None => channels,
        };
        budget.afford(message.segment_count() * GROUPED_SEGMENT)?;
        let shown =
            |it: Violation| json!({ "path": it.path(), "check": it.check, "text": it.to_string() });
        json(
            budget,
            &Vec::from_iter(message.violations(&profile).into_iter().map(shown)),
        )
    }
}

fn operate(
    message: &mut Message,
    name: &str,
    arguments: &mut Arguments,
    budget: &Budget,
) -> Answer {
    Ok(match name {
        "get" => Reply::Text(message.get(&path(arguments)?).into_owned()),
        "raw" => Reply::Text(message.raw(&path(arguments)?).to_owned()),
        "getAll" => json(
            budget,
            &message.all(&listed_path(message, arguments, budget)?),
        )?,
        "count" => number(message.count(&listed_path(message, arguments, budget)?)),
        "position" => message
            .position(&path(arguments)?)
            .map_or(Reply::Nothing, number),
        "names" => json(
            budget,
            &Vec::from_iter(message.segments().map(|(name, _)| name)),
        )?,
        "groups" => {
            let size = message.segment_count() * GROUPED_SEGMENT;
            budget.afford(size)?;
            Reply::Json(cost::json_within(budget, size, &message.groups())?)
        }
        "toXml" => {
            let text = message.to_text();
            let marks = text
                .bytes()
                .filter(|it| !it.is_ascii_alphanumeric() && *it != b' ')
                .count();
            budget.afford(3 * text.len() + marks * XML_ELEMENT)?;
            Reply::Text(message.to_xml()?)
        }
        "text" => Reply::Text(message.to_text()),
        "insertSegment" => {
            let position = arguments.optional(Arguments::index)?;
            let position = position.unwrap_or(message.segment_count());
            number(message.insert_segment(position, written(arguments, budget)?)?)
        }
        "moveSegment" => {
            let (from, to) = (arguments.index()?, arguments.index()?);
            message.move_segment(from, to)?;
            number(message.occurrence_at(to))
        }
        _ => {
            change(message, name, arguments, budget)?;
            Reply::Nothing
        }
    })
}

fn change(
    message: &mut Message,
    name: &str,
    arguments: &mut Arguments,
    budget: &Budget,
) -> Answer<()> {
    let target = path(arguments)?;
    match name {
        "set" => message.set(&target, written(arguments, budget)?)?,
        "setRaw" => message.set_raw(&target, written(arguments, budget)?)?,
        "copy" => message.copy(&target, &path(arguments)?)?,
        "remove" => {
            afford_listing(message, &target, budget)?;
            message.remove(&target)?;
        }
        "removeSegments" => drop(message.remove_segments(&target)?),
        _ => Err(UNKNOWN)?,
    }
    Ok(())
}

fn path(arguments: &mut Arguments) -> Answer<Path> {
    let text = arguments.text().map_err(|_| hl7::Error::BadPath)?;
    Ok(text.parse()?)
}

/// A path whose repetitions are about to be listed.
fn listed_path(message: &Message, arguments: &mut Arguments, budget: &Budget) -> Answer<Path> {
    let path = path(arguments)?;
    afford_listing(message, &path, budget)?;
    Ok(path)
}

fn afford_listing(message: &Message, path: &Path, budget: &Budget) -> Answer<()> {
    Ok(budget.afford(message.most_repetitions(path) * LISTED_VALUE)?)
}

/// Text that is about to be written into a message.
fn written<'a>(arguments: &mut Arguments<'a>, budget: &Budget) -> Answer<&'a str> {
    let text = arguments.text()?;
    budget.afford(cost::of_escaping_hl7(text))?;
    Ok(text)
}

fn number(count: usize) -> Reply {
    Reply::Number(count as f64)
}

fn json(budget: &Budget, texts: &[impl serde::Serialize]) -> Answer {
    let list_size = texts.len() * LISTED_VALUE;
    Ok(Reply::Json(cost::json_within(budget, list_size, &texts)?))
}
