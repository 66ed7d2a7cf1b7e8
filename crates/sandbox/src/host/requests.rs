//! Passes a script's requests and log lines to the engine.

use super::{Host, UNKNOWN};
use crate::abi::{Answer, Arguments, Reply};
use crate::requests::{Request, ResponseOptions};
use pathways_model::record::Told;

impl Host {
    pub(super) fn answer_request(&mut self, name: &str, mut arguments: Arguments) -> Answer {
        let request = match name {
            // Tables are read in loops, so this one is spared the JSON.
            "table" => Request::Table {
                name: arguments.text()?.to_owned(),
                key: arguments.text()?.to_owned(),
            },
            "json" => {
                let json = arguments.text()?;
                self.budget.afford(json.len() * 2)?;
                Request::read(json)?
            }
            _ => Err(UNKNOWN)?,
        };
        self.pass_on(request)
    }

    pub(super) fn answer_response(&mut self, kind: &str, mut arguments: Arguments) -> Answer {
        if kind == "unusable" {
            return Err(
                "respond() takes a message, a string, bytes, an XML element or data".into(),
            );
        }
        let options = ResponseOptions::read(arguments.text()?)?;
        let body = self.payload(kind, options.format, &mut arguments)?;
        self.pass_on(options.with_body(body)?)
    }

    pub(super) fn answer_console(&mut self, name: &str, mut arguments: Arguments) -> Answer {
        let Some(requests) = &self.input.requests else {
            return Ok(Reply::Nothing);
        };
        if name == "print" {
            let level = arguments.text()?.parse().or(Err(UNKNOWN))?;
            requests.log(level, &String::from_utf8_lossy(arguments.bytes()?));
        }
        Ok(Reply::Number(requests.has_room_for_logs().into()))
    }

    pub(super) fn note_time_if_waiting(&mut self) {
        if let Some(requests) = self.input.requests.as_ref().filter(|_| self.is_waiting) {
            requests.note_time(self.budget.time_used());
        }
    }

    /// A look-up always has an answer, so there `undefined` means that it has yet to be fetched.
    fn pass_on(&mut self, request: Request) -> Answer {
        let requests = self.input.requests.as_ref();
        let requests = requests.ok_or("top-level code has no message to ask or answer for")?;
        Ok(match requests.answer(request)? {
            Told::Answer(Some(answer)) => Reply::Json(answer.text().to_owned()),
            Told::Answer(None) => Reply::Nothing,
            Told::Later => {
                self.is_waiting = true;
                Reply::Nothing
            }
        })
    }
}
