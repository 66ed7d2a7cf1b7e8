//! Made-up values that stand for real ones. Each follows from a keyed hash of the real value.

const ID_CHARACTERS: &[u8] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const CONSONANTS: &[u8] = b"bdfgklmnprstvz";
const VOWELS: &[u8] = b"aeiou";

type KeyedHash = dyn Fn(&str, &str) -> [u8; 32] + Send;

pub struct Pseudonyms(pub Box<KeyedHash>);

impl Pseudonyms {
    pub fn hash(&self, purpose: &str, value: &str) -> [u8; 32] {
        (self.0)(purpose, value)
    }

    /// A number stays a number, and a UUID a UUID. All are long, so that no two patients share one.
    pub fn identifier(&self, value: &str) -> String {
        if has_groups(value, &[8, 4, 4, 4, 12], u8::is_ascii_hexdigit) {
            return self.uuid(value);
        }
        // A social security number is written both with and without its hyphens.
        if has_groups(value, &[3, 2, 4], u8::is_ascii_digit) {
            return self.identifier(&value.replace('-', ""));
        }
        let hash = self.hash("identifier", value);
        match value.bytes().all(|byte| byte.is_ascii_digit()) {
            true => format!("9{}", spell(&hash[..14], b"0123456789")),
            false => format!("X{}", spell(&hash[..11], ID_CHARACTERS)),
        }
    }

    pub fn uuid(&self, value: &str) -> String {
        let digits = hex::encode(self.hash("uuid", &value.to_lowercase()));
        let group = |start: usize, length: usize| &digits[start..start + length];
        let (first, second, last) = (group(0, 8), group(8, 4), group(18, 12));
        format!(
            "{first}-{second}-4{}-8{}-{last}",
            group(12, 3),
            group(15, 3)
        )
    }

    /// A word that can be pronounced, whatever the case of the real one.
    pub fn name(&self, value: &str) -> String {
        let hash = self.hash("name", &value.to_lowercase());
        let syllable = |pair: &[u8]| spell(&pair[..1], CONSONANTS) + &spell(&pair[1..], VOWELS);
        let mut word: String = hash[..8].chunks(2).map(syllable).collect();
        word[..1].make_ascii_uppercase();
        word
    }

    pub fn street(&self, value: &str) -> String {
        let number = u32::from(self.hash("street", &value.to_lowercase())[0]) + 1;
        format!("{number} {} St", self.name(value))
    }

    /// Seven digits. They follow from the last seven, which every way of writing a number has.
    pub fn local_number(&self, value: &str) -> String {
        let digits = Vec::from_iter(value.chars().filter(char::is_ascii_digit));
        let local = String::from_iter(&digits[digits.len().saturating_sub(7)..]);
        format!(
            "555{}",
            spell(&self.hash("phone", &local)[..4], b"0123456789")
        )
    }

    /// A telephone number in an area that does not exist, or an e-mail address.
    pub fn contact(&self, value: &str) -> String {
        match value.contains('@') {
            true => format!("{}@example.invalid", self.name(value).to_lowercase()),
            false => format!("555{}", self.local_number(value)),
        }
    }
}

fn spell(bytes: &[u8], alphabet: &[u8]) -> String {
    let letter = |byte: &u8| char::from(alphabet[usize::from(*byte) % alphabet.len()]);
    bytes.iter().map(letter).collect()
}

/// Whether the value is groups of these lengths, with hyphens between them.
pub fn has_groups(value: &str, lengths: &[usize], fits: fn(&u8) -> bool) -> bool {
    let groups = value.split('-').map(str::len);
    groups.eq(lengths.iter().copied()) && value.bytes().all(|byte| byte == b'-' || fits(&byte))
}
