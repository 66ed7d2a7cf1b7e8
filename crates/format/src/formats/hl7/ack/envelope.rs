//! The FHS and BHS segments around a batch, and the batch of acknowledgements that answers it.

use jiff::Timestamp;

use super::{as_value, segment, time_of};
use crate::formats::hl7::Header;
use crate::formats::hl7::lines::first_segment;

/// The headers that a batch opens with. Their first six fields are those of MSH.
pub(super) struct Envelope {
    file: Option<Header>,
    /// That of the file, if there is no BHS.
    batch: Header,
}

impl Envelope {
    /// `None` unless the bytes start with FHS or BHS.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let rest = &bytes[first_segment(bytes)..];
        if !rest.starts_with(b"FHS") && !rest.starts_with(b"BHS") {
            return None;
        }
        let header = |name: &[u8]| {
            let lines = rest.split(|byte| matches!(byte, b'\r' | b'\n'));
            let mut opening = lines.filter(|line| !line.is_empty()).take(2);
            let fields = opening.find_map(|line| line.strip_prefix(name))?;
            Header::read(&[&b"MSH"[..], fields].concat())
        };
        let file = header(b"FHS");
        let batch = header(b"BHS").or_else(|| file.clone())?;
        Some(Self { file, batch })
    }

    /// The acknowledgements in an envelope like this one. `comment` is for BTS-2.
    pub fn around(&self, acks: &[Vec<u8>], comment: &str) -> Vec<u8> {
        let at = Timestamp::now();
        let (count, comment) = (acks.len().to_string(), as_value(comment, &self.batch));
        let trailer = segment(&[b"BTS", count.as_bytes(), comment.as_bytes()], &self.batch);
        let batch = [opening(b"BHS", &self.batch, at), acks.concat(), trailer].concat();
        let Some(file) = &self.file else { return batch };
        let trailer = segment(&[b"FTS", b"1"], file);
        [opening(b"FHS", file, at), batch, trailer].concat()
    }
}

/// The receiver becomes the sender, and field 12 refers to the control id in field 11.
fn opening(name: &[u8], answered: &Header, at: Timestamp) -> Vec<u8> {
    let (time, own_id) = (time_of(at), at.as_microsecond().to_string());
    let mut fields = vec![name];
    fields.extend([2, 5, 6, 3, 4].map(|number| answered.field(number)));
    fields.extend([time.as_bytes(), b"", b"", b"", own_id.as_bytes()]);
    fields.push(answered.field(11));
    segment(&fields, answered)
}
