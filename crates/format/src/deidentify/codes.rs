//! Which codes, units and names of code systems are known to say nothing of who a patient is.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Words that HL7 and FHIR use as codes, and that laboratories use as results.
const WORDS: &str = "abnormal absent accepted active add address-use admitting allergy amended \
    ambulatory anonymous appended arrived asap authored available batch batch-response billing \
    biologic booked both cancelled canceled checked-in claim collection complete completed \
    confirmed corrected critical current delete deprecated detected differential directive \
    discharged document draft email encounter-diagnosis entered-in-error environment equivocal \
    error exam false fatal fatal-error fax female filler-order final finished food free fulfilled \
    high history home imaging in-progress inactive inconclusive indeterminate information inpatient \
    instance instance-order internet intolerance invalid kind laboratory low maiden male match \
    medication message mild mobile moderate needs-action negative nickname non-reactive none \
    nonreactive normal noshow not-done official ok old on-hold onleave option optional order \
    original-order other outpatient pager partial pending phone physical plan planned positive \
    postal preliminary preparation present primary problem-list-item procedure proposal proposed \
    provisional queued reactive ready received recurrence refer reflex-order refuted registered \
    rejected relapse remission replaced-by replaces requested required resolved revision revoked \
    routine searchset secondary seealso severe sms social-history source stat stopped superseded \
    survey suspended temp tentative therapy trace transaction transaction-response \
    transient-error triaged true unable-to-assess unavailable unconfirmed undetected unknown \
    unsatisfactory urgent url usual vital-signs waitlist warning work yes declined busy alternate \
    en-us eng english spa spanish application/pdf application/json application/xml text/plain \
    text/html text/xml text/rtf image/jpeg image/png ucum snomed snomedct loinc rxnorm cdcrec \
    icd10 icd-10 icd10cm icd-10-cm icd9 icd-9 i9cdx hcpcs iso+ ans+ nullfl cdcphinvs iso3166 \
    iso639 obsenc prenc nonac acute patient author performer enterer self spouse child parent \
    group professional institutional submitted benefit eligible";

const STATES: &str = "Alabama,Alaska,Arizona,Arkansas,California,Colorado,Connecticut,Delaware,\
    Florida,Georgia,Hawaii,Idaho,Illinois,Indiana,Iowa,Kansas,Kentucky,Louisiana,Maine,Maryland,\
    Massachusetts,Michigan,Minnesota,Mississippi,Missouri,Montana,Nebraska,Nevada,New Hampshire,\
    New Jersey,New Mexico,New York,North Carolina,North Dakota,Ohio,Oklahoma,Oregon,Pennsylvania,\
    Rhode Island,South Carolina,South Dakota,Tennessee,Texas,Utah,Vermont,Virginia,Washington,\
    West Virginia,Wisconsin,Wyoming,United States";

const UNIT_PREFIXES: [&str; 11] = ["", "k", "d", "c", "m", "u", "µ", "mc", "n", "p", "f"];
const UNITS: &str = "g l m s u iu eq mol osm pa cal bq gy v hz hg mhg h hr min sec d wk mo a y yr \
    yrs day days week weeks month months year years hour hours lb lbs av oz in i ft cel c f degf \
    degc bpm beats breaths cells copies hpf lpf x e tab tablet cap dose doses unit units ratio \
    titer score percent index";

/// The addresses under which standards bodies publish their code systems.
const PUBLISHERS: [&str; 9] = [
    "http://terminology.hl7.org/CodeSystem",
    "http://hl7.org/fhir",
    "http://loinc.org",
    "http://snomed.info/sct",
    "http://unitsofmeasure.org",
    "http://www.nlm.nih.gov/research/umls/rxnorm",
    "http://www.ama-assn.org/go/cpt",
    "http://dicom.nema.org/resources/ontology/DCM",
    "urn:ietf",
];
/// The code systems for race and ethnicity, countries and currencies.
const STANDARD_URNS: &str = "urn:oid:2.16.840.1.113883.6.238 urn:iso:std:iso:3166 \
    urn:iso:std:iso:4217";

/// Whether the word is in a list that is parted by spaces, in any case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

pub fn is_word(value: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| WORDS.split(' ').collect());
    KNOWN.contains(value.to_ascii_lowercase().as_str())
        || value.eq_ignore_ascii_case("not detected")
}

/// `system` is HL7's name or FHIR's address of the code's system, and may be empty.
pub fn is_code(value: &str, system: &str) -> bool {
    let table = value.strip_prefix("HL7");
    let is_table = table.is_some_and(|number| has_shape(number, "9999"));
    is_short(value) || is_table || is_loinc(value) || is_word(value) || is_in_system(value, system)
}

pub fn is_state(value: &str) -> bool {
    let is_abbreviation = has_shape(value, "AA") || has_shape(value, "AAA");
    is_abbreviation || STATES.split(',').any(|it| it.eq_ignore_ascii_case(value))
}

/// Whether it is made of known units, with small numbers and signs between them.
pub fn is_unit(value: &str) -> bool {
    let is_known = |word: &str| {
        let word = word.to_lowercase();
        let mut bare = UNIT_PREFIXES.iter().filter_map(|it| word.strip_prefix(it));
        word.is_empty() || bare.any(|unit| is_among(unit, UNITS))
    };
    let is_between = |c: char| c.is_ascii_digit() || " /.*^%[]{}()_".contains(c);
    value.len() <= 24 && digits_in(value) <= 4 && value.split(is_between).all(is_known)
}

/// Whether it is the address of a standard code system or kind of identifier.
pub fn is_standard_system(value: &str) -> bool {
    let is_path = |path: &str| {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-:".contains(c);
        let is_apart = path.is_empty() || path.starts_with(['/', ':']);
        is_apart && path.len() <= 48 && digits_in(path) <= 5 && path.chars().all(is_plain)
    };
    let mut paths = PUBLISHERS.iter().filter_map(|it| value.strip_prefix(it));
    paths.any(is_path) || is_among(value, STANDARD_URNS)
}

/// Whether each character fits its place: `9` is a digit, `A` a capital, and `X` either.
pub fn has_shape(value: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'A' => byte.is_ascii_uppercase(),
        b'X' => byte.is_ascii_digit() || byte.is_ascii_uppercase(),
        _ => byte == wanted,
    };
    value.len() == shape.len() && value.bytes().zip(shape.bytes()).all(fits)
}

/// Too short to single anybody out, as the codes in HL7's tables are.
fn is_short(value: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    match value.len() {
        ..=2 => value.is_ascii(),
        3 | 4 => value.bytes().all(is_plain) && digits_in(value) <= 3,
        _ => false,
    }
}

fn is_in_system(value: &str, system: &str) -> bool {
    let system = system.to_ascii_lowercase();
    let is = |names: &str| names.split(' ').any(|name| system.contains(name));
    let is_one_of = |shapes: &str| shapes.split(' ').any(|shape| has_shape(value, shape));
    let is_number = |most: usize| value.len() <= most && digits_in(value) == value.len();
    is_one_of("A9X.X A9X.XX A9X.XXX A9X.XXXX")
        || is("sct snomed snm") && is_number(18) && is_snomed(value)
        || is("icd i10") && is_one_of("A99XX A99XXA A99XXXA")
        || is("icd i9") && is_one_of("99.9 99.99 999.9 999.99 9999 99999")
        || is("cpt c4 hcpcs") && is_one_of("X999X")
        || is("rxn") && is_number(7)
        || is("ndc") && is_one_of("9999-9999-99 99999-999-99 99999-9999-9 99999-9999-99")
}

/// Up to six digits, a hyphen and a Luhn check digit. The codes for race have that form too.
fn is_loinc(value: &str) -> bool {
    let shapes = ["999-9", "9999-9", "99999-9", "999999-9"];
    let weighed = |(place, digit): (usize, usize)| match place % 2 {
        0 => digit,
        _ => digit * 2 / 10 + digit * 2 % 10,
    };
    let sum: usize = from_the_right(value).enumerate().map(weighed).sum();
    shapes.iter().any(|shape| has_shape(value, shape)) && sum.is_multiple_of(10)
}

/// The id of a concept ends in 00 or 10, and then a Verhoeff check digit.
fn is_snomed(digits: &str) -> bool {
    const PERMUTATION: [usize; 10] = [1, 5, 7, 6, 2, 8, 3, 0, 9, 4];
    let step = |check: usize, (place, digit): (usize, usize)| {
        let digit = (0..place % 8).fold(digit, |digit, _| PERMUTATION[digit]);
        let turned = if check < 5 {
            check + digit
        } else {
            check + 10 - digit
        };
        turned % 5 + 5 * usize::from((check < 5) != (digit < 5))
    };
    let is_concept = matches!(digits.as_bytes(), [_, _, _, .., b'0' | b'1', b'0', _]);
    is_concept && from_the_right(digits).enumerate().fold(0, step) == 0
}

fn from_the_right(value: &str) -> impl Iterator<Item = usize> {
    let digits = value.bytes().rev().filter(u8::is_ascii_digit);
    digits.map(|digit| usize::from(digit - b'0'))
}

fn digits_in(value: &str) -> usize {
    value.bytes().filter(u8::is_ascii_digit).count()
}
