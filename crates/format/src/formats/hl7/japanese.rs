//! Japanese HL7, which switches between ASCII and kanji within a message.
//!
//! Kanji are pairs of ASCII bytes, so they look like delimiters to whoever misses a switch. MSH-20
//! says how a switch is written: as ISO 2022 has it or, for `2.3`, as an HL7 escape.

const TO_ASCII: &str = "\x1b(B";
const TO_ROMAN: &str = "\x1b(J";
const TO_KANJI: &str = "\x1b$B";

/// Each switch in ISO 2022, and as an HL7 escape.
const SWITCHES: [(&str, &str); 6] = [
    (TO_ASCII, "\\C2842\\"),
    (TO_ROMAN, "\\C284A\\"),
    ("\x1b(I", "\\C2849\\"),
    (TO_KANJI, "\\M2442\\"),
    ("\x1b$@", "\\M2440\\"),
    ("\x1b$(D", "\\M242844\\"),
];

/// If the bytes start with a switch, whether delimiters are delimiters after it.
#[inline]
pub(super) fn switch_at(bytes: &[u8]) -> Option<bool> {
    if !matches!(bytes, [0x1B, ..] | [b'\\', b'C' | b'M', ..]) {
        return None;
    }
    let starts = |switch: &str| bytes.starts_with(switch.as_bytes());
    let mut switches = SWITCHES.into_iter();
    let (switch, _) = switches.find(|(iso, hl7)| starts(iso) || starts(hl7))?;
    Some(matches!(switch, TO_ASCII | TO_ROMAN))
}

pub(super) fn has_switch(bytes: &[u8]) -> bool {
    memchr::memchr2_iter(0x1B, b'\\', bytes).any(|at| switch_at(&bytes[at..]).is_some())
}

/// Whether the bytes themselves say that they are in ISO-2022-JP.
pub(crate) fn switches_to_kanji(bytes: &[u8]) -> bool {
    let mut escapes = memchr::memchr_iter(0x1B, bytes);
    escapes.any(|at| switch_at(&bytes[at..]) == Some(false)) && bytes.is_ascii()
}

/// The message as plain ISO-2022-JP.
pub(crate) fn to_iso_2022(message: &str) -> String {
    let mut text = message.to_owned();
    for (iso, hl7) in SWITCHES {
        text = text.replace(hl7, iso);
    }
    // The Roman set has ¥ and ‾ in the places of \ and ~, which are delimiters all the same.
    let text = text.replace(TO_ROMAN, TO_ASCII);
    // The decoder refuses a switch that nothing follows but the next.
    text.replace(&[TO_ASCII, TO_KANJI].concat(), TO_KANJI)
}

/// A message in plain ISO-2022-JP, with its switches written as HL7 escapes.
pub(super) fn with_hl7_escapes(message: &[u8]) -> Vec<u8> {
    let mut text = String::from_utf8_lossy(message).into_owned();
    for (iso, hl7) in SWITCHES {
        text = text.replace(iso, hl7);
    }
    text.into_bytes()
}
