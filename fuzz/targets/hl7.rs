//! The HL7 parser. The input is a path, a tab, a value, a tab, and a message.

#![no_main]

use bytes::Bytes;
use libfuzzer_sys::fuzz_target;
use pathways_fuzz::format::hl7::ack::Reply;
use pathways_fuzz::format::hl7::time::Time;
use pathways_fuzz::format::hl7::{Error, Header, Message, Path, with_cr_endings};
use pathways_fuzz::format::{
    self, Acknowledge, Body, Charset, Document, Outcome, Reading, Verdict,
};
use pathways_fuzz::model::{AckCode, Format};
use pathways_fuzz::{argument, payload};

fuzz_target!(|input: &[u8]| {
    check(input);
});

fn check(input: &[u8]) -> Option<()> {
    let (path, rest) = argument(input)?;
    let (value, bytes) = argument(rest)?;
    let _ = format::split(Bytes::copy_from_slice(bytes), &Reading::default());
    let _ = value.parse::<Time>().map(|time| time.to_iso());
    anything_can_be_acknowledged(bytes);

    let message = read(bytes)?;
    it_survives_a_round_trip(&message, bytes);
    // A change can give stray text, or an ADD, a segment to continue.
    let has_loose_text = message
        .segments()
        .any(|(name, _)| matches!(name, "" | "ADD"));
    if has_loose_text || path.starts_with("ADD") || value.starts_with("ADD") {
        return None;
    }
    let path = path.parse().ok()?;
    what_is_set_is_what_is_read(&message, &path, value);
    change(&message, |it| it.set_raw(&path, value));
    change(&message, |it| it.insert_segment(1, value).map(drop));
    change(&message, |it| it.move_segment(1, it.segment_count() - 1));
    change(&message, |it| it.remove(&path));
    Some(())
}

fn read(bytes: &[u8]) -> Option<Message> {
    let document = Document::read(&payload(bytes, Format::Hl7v2), &Reading::default());
    let Body::Hl7(message) = document.ok()?.into_body() else {
        panic!("it is read as HL7");
    };
    Some(message)
}

fn names(message: &Message) -> Vec<(&str, usize)> {
    message.segments().collect()
}

fn anything_can_be_acknowledged(bytes: &[u8]) {
    let header = Header::read(bytes);
    let refused = Outcome::default().with(Verdict::Refused, "a reason, with |^~\\& in it");
    let sent = [(&payload(bytes, Format::Hl7v2), &refused)];
    let acks = format::acknowledgements(Format::Hl7v2);
    let Some(ack) = acks.answers(None, &sent, Acknowledge::AsResponse).pop() else {
        return assert!(acks.is_acknowledgement(bytes));
    };
    let reply = Reply::read(&ack).expect("the acknowledgement is readable");
    assert!(matches!(reply.code, AckCode::AE | AckCode::CR));
    assert!(header.is_none_or(|header| reply.control_id == header.control_id().trim_ascii()));
    let _ = Reply::read(bytes);
}

fn it_survives_a_round_trip(message: &Message, bytes: &[u8]) {
    let written = message.to_payload().expect("it can be written");
    assert_eq!(&written.content[..], bytes);
    let text = message.to_text();
    let again = Message::parse(&text).expect("its text is readable");
    assert_eq!((&again.to_text(), names(&again)), (&text, names(message)));

    let sent = with_cr_endings(&Bytes::from(text));
    let sent = Message::parse(&String::from_utf8_lossy(&sent)).expect("it is readable as sent");
    assert_eq!(names(&sent), names(message));
    let _ = format::transcode(&written, Charset::UTF_8);
}

fn what_is_set_is_what_is_read(message: &Message, path: &Path, value: &str) {
    if let Some((changed, again)) = change(message, |it| it.set(path, value)) {
        assert_eq!(changed.get(path), value);
        assert_eq!(again.get(path), value);
    }
}

/// A refused change leaves the message as it was. After any other, a reader of its text finds the
/// same segments. Returns the changed message, and what that reader has.
fn change(
    message: &Message,
    edit: impl Fn(&mut Message) -> Result<(), Error>,
) -> Option<(Message, Message)> {
    let mut changed = message.clone();
    if edit(&mut changed).is_err() {
        assert_eq!(changed.to_text(), message.to_text());
        return None;
    }
    let _ = changed.to_payload();
    let again = Message::parse(&changed.to_text()).expect("it is still readable");
    assert_eq!(names(&again), names(&changed));
    Some((changed, again))
}
