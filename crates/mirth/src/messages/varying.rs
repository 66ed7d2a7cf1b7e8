//! Tells the times and random ids in an output from the rest, by what changes from run to run.

/// Our output, with Mirth's own time or id wherever ours is one too.
///
/// `later` is our output with the clock at the end of Mirth's work, and `reseeded` is ours with other
/// random numbers. A word that is the same in all three is left as it is, and so must equal Mirth's.
pub fn with_varying_parts_of(mirth: &str, ours: &str, later: &str, reseeded: &str) -> String {
    let [mirth, words, later, reseeded] = [mirth, ours, later, reseeded].map(words_of);
    if [&later, &reseeded].iter().any(|it| it.len() != words.len()) {
        return ours.to_owned();
    }
    let chosen = words.iter().enumerate().map(|(at, &word)| {
        let theirs = mirth.get(at).copied().unwrap_or_default();
        let is_random = word != reseeded[at] && is_same_kind(word, theirs);
        match is_random || is_time_between(theirs, word, later[at]) {
            true => theirs,
            false => word,
        }
    });
    chosen.collect()
}

fn is_same_kind(a: &str, b: &str) -> bool {
    let is_word = |text: &str| text.starts_with(|c: char| c.is_ascii_alphanumeric());
    is_word(a) && is_word(b) && starts_with_uuid(a) == starts_with_uuid(b)
}

/// Whatever the first and the last time start with, such as the hour, one between them does too.
fn is_time_between(word: &str, first: &str, last: &str) -> bool {
    let same = first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b);
    let start = &first.as_bytes()[..same.count()];
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    // A pattern such as `S` or `s` writes no leading zeros.
    let is_short_number = [word, first]
        .iter()
        .all(|it| is_number(it) && it.len() <= 3);
    first != last
        && (is_short_number || (word.as_bytes().starts_with(start) && shape(word) == shape(first)))
}

/// UUIDs, runs of ASCII letters and digits, and each other character.
fn words_of(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let length = match starts_with_uuid(text) {
            true => UUID.len(),
            false => run.max(first.len_utf8()),
        };
        let (word, rest) = text.split_at(length);
        words.push(word);
        text = rest;
    }
    words
}

const UUID: &str = "00000000-0000-0000-0000-000000000000";

fn starts_with_uuid(text: &str) -> bool {
    let fits = |(byte, model): (u8, u8)| match model {
        b'-' => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    text.len() >= UUID.len() && text.bytes().zip(UUID.bytes()).all(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_may_differ_only_in_what_changed_while_mirth_worked() {
        let (ours, later) = ("at|20240102030405|7", "at|20240102030407|7");
        let taken = |mirth| with_varying_parts_of(mirth, ours, later, ours);
        assert_eq!(taken("at|20240102030406|7"), "at|20240102030406|7");
        assert_eq!(taken("at|20240102080406|7"), ours);
        assert_eq!(taken("at|20240102030405|8"), ours);
    }

    #[test]
    fn random_id_must_be_one_in_mirth_too() {
        let [ours, other, mirth] = ["1", "2", "3"].map(|digit| UUID.replace('0', digit));
        assert_eq!(with_varying_parts_of(&mirth, &ours, &ours, &other), mirth);
        assert_eq!(with_varying_parts_of("none", &ours, &ours, &other), ours);
    }
}
