//! Plain text. It may turn out to be in another format, as a batch that a script has put together
//! is, and is then redacted and converted by that format's rules.

use super::join::{Fit, Join, JoinSettings, text_of};
use super::syntax::{Declaration, Input, Parsed, Properties, Syntax};
use super::{Body, all, syntax_of};
use crate::text::without_bom;
use crate::{Charset, Path};
use pathways_model::{Fault, Format, Payload};

pub(super) struct PlainText;

fn other_formats() -> impl Iterator<Item = &'static dyn Syntax> {
    all()
        .filter(|&format| format != Format::Text)
        .map(syntax_of)
}

fn format_within(text: &str) -> Option<&'static dyn Syntax> {
    other_formats().find(|syntax| syntax.starts(text))
}

impl Syntax for PlainText {
    fn properties(&self) -> &'static Properties {
        &Properties::TEXT
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Parsed>, Fault> {
        Ok(Box::new(Text(without_bom(&input.text).to_owned())))
    }

    fn join(&self, settings: &JoinSettings) -> Option<Box<dyn Join>> {
        Some(Box::new(Lines(settings.clone())))
    }

    fn redact(&self, input: &Input, paths: &[Path]) -> Result<(String, Charset), Fault> {
        match format_within(&input.text) {
            Some(syntax) => syntax.redact(input, paths),
            None => Err(input.no_such_path(&paths[0])),
        }
    }

    fn declaration(&self) -> &dyn Declaration {
        self
    }

    fn has_media_type(&self, media_type: &str) -> bool {
        let is_text = media_type.is_empty() || media_type.starts_with("text/");
        is_text && !other_formats().any(|syntax| syntax.has_media_type(media_type))
    }

    fn may_hold_several(&self, payload: &Payload) -> bool {
        other_formats().any(|syntax| syntax.may_hold_several(payload))
    }
}

impl Declaration for PlainText {
    fn converted(&self, text: &str, from: Charset, to: Charset) -> Result<String, Fault> {
        match format_within(text) {
            Some(syntax) => syntax.declaration().converted(text, from, to),
            None => Ok(text.to_owned()),
        }
    }

    fn corrected(&self, text: &str, charset: Charset) -> Option<String> {
        format_within(text)?.declaration().corrected(text, charset)
    }
}

/// A batch in which each output starts on a line of its own.
struct Lines(JoinSettings);

impl Join for Lines {
    fn admit(&mut self, output: &Payload) -> Result<Fit, Fault> {
        self.piece(0, output).map(|_| Fit::Joined)
    }

    fn piece(&self, _: usize, output: &Payload) -> Result<Vec<u8>, Fault> {
        let mut text = text_of(output)?.into_owned();
        if !text.ends_with(['\r', '\n']) {
            text.push('\n');
        }
        self.0.encode(text)
    }

    fn charset(&self) -> Option<Charset> {
        Some(self.0.text_charset())
    }
}

struct Text(String);

impl Parsed for Text {
    fn into_body(self: Box<Self>) -> Body {
        Body::Text(self.0)
    }

    fn fields(&self) -> Option<Vec<(String, String)>> {
        let named = |(number, line): (usize, &str)| (format!("line {number}"), line.to_owned());
        Some((1..).zip(self.0.lines()).map(named).collect())
    }
}
