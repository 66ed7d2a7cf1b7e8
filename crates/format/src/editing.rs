//! A message as a person edits it, and the way back to the bytes that its sender would have sent.

use std::collections::HashMap;

use crate::formats::encoded;
use crate::text::{BOM, without_bom};
use crate::{Charset, Reading, edited_text, properties, refusal};
use pathways_model::{Content, Fault, Payload};

/// What to put before an editor: UTF-8 with line feeds, or the bytes themselves if they cannot be
/// decoded. A binary format has nothing.
pub fn for_editing(payload: &Payload, reading: &Reading) -> Option<Vec<u8>> {
    if !properties(payload.format).is_text {
        return None;
    }
    let Ok((text, _)) = reading.decode(payload) else {
        return Some(payload.content.to_vec());
    };
    let lines = lines(without_bom(&text)).into_iter();
    Some(
        lines
            .flat_map(|(line, _)| [line, "\n"])
            .collect::<String>()
            .into(),
    )
}

/// The edited message, with the character set and the line ends of the original. `edited` is in
/// Unicode as editors save it, or else in the message's own character set.
pub fn as_edited(original: &Payload, edited: Vec<u8>, reading: &Reading) -> Result<Payload, Fault> {
    let holding = |bytes: Vec<u8>| Payload {
        content: Content::new(bytes),
        ..original.clone()
    };
    let saved = holding(edited);
    if !properties(original.format).is_text {
        return Ok(saved);
    }
    let new = match edited_text(&saved.content) {
        Ok(text) => text,
        Err(_) => reading.decode(&saved)?.0.into_owned(),
    };
    let (old, used) = match reading.decode(original) {
        Ok((text, charset)) => (text, Some(charset)),
        Err(_) => (String::from_utf8_lossy(&original.content), None),
    };
    let mut text = with_line_ends_of(without_bom(&old), without_bom(&new));
    if old.starts_with(BOM) {
        text.insert(0, BOM);
    }
    // The edit may have been to the character set that the message declares.
    let named_by = |text: &str| reading.charset(&holding(text.into()));
    let named = named_by(&text)?;
    let is_as_before = named_by(&old).is_ok_and(|before| before == named);
    let charset = used.filter(|_| is_as_before).unwrap_or(named);
    let payload = encoded(text, original.format, charset).ok_or_else(|| unencodable(charset))?;
    Ok(holding(payload.content.to_vec()))
}

fn unencodable(charset: Charset) -> Fault {
    let hint = format!("it holds a character that the message's character set, {charset}, lacks");
    refusal("unencodable", hint)
}

/// Each line with its end, up to the last that holds anything.
fn lines(text: &str) -> Vec<(&str, &str)> {
    let (mut lines, mut rest) = (Vec::new(), text);
    let last_ends = text.len() - text.trim_end_matches(['\r', '\n']).len();
    while !rest.is_empty() {
        let (line, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let length = match after {
            _ if after.len() == last_ends => last_ends,
            _ if after.starts_with("\r\n") => 2,
            _ => 1,
        };
        lines.push((line, &after[..length]));
        rest = &after[length..];
    }
    lines
}

/// An editor shows all line ends alike, but in HL7 a line feed may be part of a field. So each line
/// ends as it did before, and a new one as the first does.
fn with_line_ends_of(old: &str, new: &str) -> String {
    let (mut old, mut new) = (lines(old), lines(new));
    let last_end = old.last().map_or("", |(_, end)| end);
    let first_end = old.first().map(|(_, end)| *end);
    let usual = first_end.filter(|end| matches!(*end, "\r" | "\n" | "\r\n"));
    let (last, is_same_length) = (new.pop(), old.pop().is_some() && old.len() == new.len());
    let known: HashMap<&str, &str> = old.iter().rev().copied().collect();
    let mut text = String::new();
    for (place, (line, end)) in new.into_iter().enumerate() {
        text += line;
        text += match is_same_length {
            true => old[place].1,
            false => known.get(line).copied().or(usual).unwrap_or(end),
        };
    }
    text + last.map_or("", |(line, _)| line) + last_end
}

#[cfg(test)]
mod tests {
    use super::*;
    use pathways_model::Format;

    fn edit(original: &[u8], change: impl Fn(String) -> Vec<u8>) -> Result<Vec<u8>, Fault> {
        let original = Payload::new(Content::new(original.to_vec()), Format::Hl7v2);
        let reading = Reading::of(Format::Hl7v2);
        let shown = for_editing(&original, &reading).unwrap();
        let edited = change(String::from_utf8_lossy(&shown).into_owned());
        Ok(as_edited(&original, edited, &reading)?.content.to_vec())
    }

    #[test]
    fn saving_without_a_change_gives_the_same_bytes() {
        for original in [
            "A|1\rB|2\r",
            "A|1\r\nB|2",
            "\u{feff}A\nB\n\n",
            "A\rB|x\ny\r\rC\r",
            "A",
        ] {
            let windows = |text: String| format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
            let saved = edit(original.as_bytes(), |text| windows(text).into());
            assert_eq!(saved.unwrap(), original.as_bytes());
        }
    }

    #[test]
    fn line_feed_inside_a_field_stays_when_a_segment_is_added() {
        let added = edit(b"A\rB|x\ny\rC\r", |text| format!("{text}D").into());
        assert_eq!(added.unwrap(), b"A\rB|x\ny\rC\rD\r");
    }

    #[test]
    fn edit_is_written_in_the_character_set_that_the_message_declares() {
        let latin = b"MSH|^~\\&||||||||||||||||8859/1\rPID|\xe9\r";
        let replacing = |old, new| edit(latin, |text| text.replace(old, new).into());
        assert!(replacing("é", "ü").unwrap().ends_with(b"PID|\xfc\r"));
        assert!(
            replacing("8859/1", "UNICODE UTF-8")
                .unwrap()
                .ends_with("PID|é\r".as_bytes())
        );
        assert_eq!(
            replacing("é", "漢").unwrap_err().summary.code,
            "unencodable"
        );
        assert_eq!(edit(latin, |_| latin.to_vec()).unwrap(), latin);
    }
}
