//! The allow-list for HL7: what belongs in each field of a segment and each component of a type.
//!
//! A name in capitals is a type, one in lower case is a kind of value, and `-` is left empty. So is
//! all that comes after the end of a list, and every field of a segment that has none.

const SEGMENTS: &[(&str, &str)] = &[
    ("ACC", "time CWE - state code code XCN"),
    (
        "AIG",
        "n code CWE CWE CWE n UNIT time n UNIT n UNIT code CWE",
    ),
    ("AIL", "n code PL CWE CWE time n UNIT n UNIT code CWE"),
    ("AIP", "n code XCN CWE CWE time n UNIT n UNIT code CWE"),
    ("AIS", "n code CWE time n UNIT n UNIT code CWE"),
    ("AL1", "n CWE CWE CWE - time"),
    ("ARV", "n CWE CWE CWE - DR"),
    ("BLG", "code code CX"),
    ("CTD", "CWE XPN XAD PL XTN CWE"),
    ("DB1", "n code CX code time time time time"),
    (
        "DG1",
        "n code CWE - time code CWE CWE code code CWE n n - n XCN code code time EI code",
    ),
    ("ERR", "- - CWE code CWE"),
    ("EVN", "event time time CWE XCN time HD"),
    (
        "FT1",
        "n id id DR time code CWE - - n MO MO CWE CWE MO PL code code CWE XCN XCN MO EI XCN \
        CWE CWE",
    ),
    (
        "GT1",
        "n CX XPN XPN XAD XTN XTN time code code CWE id time time n XPN XAD XTN CX code XON",
    ),
    (
        "IAM",
        "n CWE CWE CWE - CWE EI - CWE CWE time - time XPN CWE",
    ),
    (
        "IN1",
        "n CX CX XON XAD XPN XTN id XON CX XON time time id code XPN CWE time XAD code code \
        code code time code time code id time XCN code code n n code id MO MO n MO MO CWE code \
        XAD code code code code CX",
    ),
    ("IN2", "CX id XCN - code id XPN id XPN id"),
    ("MFE", "code id time CWE code"),
    ("MFI", "CWE HD code time time code"),
    ("MRG", "CX CX CX CX CX CX XPN"),
    ("MSA", "code id - n"),
    (
        "MSH",
        "- - HD HD HD HD time - MSG id PT version - - code code state charset CWE",
    ),
    (
        "NK1",
        "n XPN CWE XAD XTN XTN CWE time time - - CX XON CWE code time code code CWE CWE - - \
        - - - XPN - - - XPN XTN XAD CX - - - id",
    ),
    ("NTE", "n code - CWE"),
    (
        "OBR",
        "n EI EI CWE code time time time CQ XCN code CWE - time SPS XCN XTN id id id id time \
        - code code - TQ XCN EIP code CWE NDL NDL NDL NDL time n - - - - - - CWE CWE",
    ),
    (
        "OBX",
        "n type CWE SUB value UNIT result CWE n code code time - time CWE XCN CWE EI time CWE \
        EI - XON XAD XCN",
    ),
    (
        "ORC",
        "code EI EI EI code code TQ EIP time XCN XCN XCN PL XTN time CWE CWE - XCN CWE XON \
        XAD XTN XAD CWE - time CWE CWE",
    ),
    (
        "PD1",
        "code code XON XCN code code code code code CX CWE code time - CWE code time time",
    ),
    ("PDA", "CWE PL code time XCN code DR XCN code"),
    (
        "PID",
        "n CX CX CX XPN XPN time code XPN CWE XAD - XTN XTN CWE CWE CWE CX id DLN CX CWE - \
        code n CWE CWE CWE time code code code time HD",
    ),
    (
        "PR1",
        "n code CWE - time code n XCN code n XCN XCN CWE n CWE CWE - - EI",
    ),
    (
        "PRB",
        "code time CWE EI EI n time time time CWE CWE CWE CWE CWE time time",
    ),
    ("PRD", "CWE XPN XAD PL XTN CWE id time time"),
    (
        "PRT",
        "EI code CWE CWE XCN CWE CWE XON PL EI time time - XAD XTN",
    ),
    (
        "PV1",
        "n code PL code CX PL XCN XCN XCN code PL code code code code - XCN code CX code code \
        code code code time n n code code time - n n code time code - CWE code code code PL PL \
        time time n n n n CX code XCN",
    ),
    (
        "PV2",
        "PL CWE CWE CWE - - code time time n n - XCN time code code time code code n code \
        code XON code code",
    ),
    ("QAK", "id code CWE n n n"),
    ("QPD", "CWE id CX"),
    ("QRD", "time code code id code time CQ XCN CWE CWE"),
    ("RCP", "code CQ CWE"),
    ("RF1", "CWE CWE CWE CWE CWE EI time time time CWE EI"),
    ("RGS", "n code CWE"),
    ("ROL", "EI code CWE XCN time time CWE CWE CWE CWE XAD XTN"),
    (
        "RXA",
        "n n time time CWE n UNIT CWE CWE XCN PL - n UNIT id time CWE CWE CWE code code time",
    ),
    ("RXC", "code CWE n UNIT n UNIT"),
    ("RXD", "n CWE time n UNIT CWE id n - XCN code"),
    (
        "RXE",
        "TQ CWE n n UNIT CWE - PL code n UNIT n XCN XCN id n n time",
    ),
    ("RXG", "n n TQ CWE n n UNIT CWE"),
    (
        "RXO",
        "CWE n n UNIT CWE - - PL code CWE n UNIT n XCN XCN code",
    ),
    ("RXR", "CWE CWE CWE CWE"),
    ("SAC", "EI EI EI EI EI SPS time CWE"),
    (
        "SCH",
        "EI EI n EI CWE CWE CWE CWE n UNIT TQ XCN XTN XAD PL XCN XTN XAD PL XCN XTN PL EI EI \
        CWE EI EI",
    ),
    ("SFT", "XON version organization id - time"),
    (
        "SPM",
        "n EIP EIP CWE CWE CWE CWE CWE CWE CWE CWE CQ n - CWE CWE DR time time code CWE CWE \
        CWE CWE CQ n CWE",
    ),
    ("TQ1", "n CQ code - CQ CQ time time CWE - - code CQ n"),
    (
        "TXA",
        "n CWE code time XCN time time time XCN XCN XCN EI EI EI EI - code code code code - \
        XCN XCN",
    ),
];

const TYPES: &[(&str, &str)] = &[
    ("CQ", "n UNIT"),
    ("CWE", "coded - code coded - code"),
    ("CX", "id - - HD code HD time time"),
    ("DLN", "id state time"),
    ("DR", "time time"),
    ("EI", "id code code code"),
    ("EIP", "EI EI"),
    ("HD", "code code code"),
    ("MO", "n code"),
    ("MSG", "event event event"),
    ("NDL", "XCN time time"),
    ("PL", "code id id HD code code"),
    ("PT", "code code"),
    ("SN", "sign amount sign amount"),
    ("SPS", "CWE CWE - CWE CWE"),
    ("SUB", "version"),
    ("TQ", "CQ code code time time code"),
    ("UNIT", "unit unit code"),
    ("XAD", "street - name state zip state code"),
    ("XCN", "id name name name - - - - HD code - - code"),
    ("XON", "organization code id - - HD code - - id"),
    ("XPN", "name name name - - - code"),
    ("XTN", "contact code code contact - area local"),
];

/// What OBX-5 holds, by the type in OBX-2. Reports and attachments are left empty.
const VALUES: &[(&str, &str)] = &[
    ("AD", "XAD"),
    ("CE", "CWE"),
    ("CNE", "CWE"),
    ("CWE", "CWE"),
    ("CX", "CX"),
    ("DR", "DR"),
    ("DT", "time"),
    ("DTM", "time"),
    ("ED", "-"),
    ("EI", "EI"),
    ("FT", "-"),
    ("HD", "HD"),
    ("ID", "code"),
    ("IS", "code"),
    ("NM", "amount"),
    ("PN", "XPN"),
    ("RP", "-"),
    ("SN", "SN"),
    ("ST", "finding"),
    ("TM", "-"),
    ("TN", "XTN"),
    ("TS", "time"),
    ("TX", "-"),
    ("XAD", "XAD"),
    ("XCN", "XCN"),
    ("XON", "XON"),
    ("XPN", "XPN"),
    ("XTN", "XTN"),
];

pub fn of_segment(name: &str) -> Option<&'static str> {
    find(SEGMENTS, name)
}

pub fn of_type(name: &str) -> Option<&'static str> {
    find(TYPES, name)
}

pub fn of_value(value_type: &str) -> Option<&'static str> {
    find(VALUES, value_type)
}

/// Each table is in order of name.
fn find(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let place = table.binary_search_by(|(listed, _)| listed.cmp(&name));
    place.ok().map(|place| table[place].1)
}

#[cfg(test)]
pub fn segment_names() -> impl Iterator<Item = &'static str> {
    SEGMENTS.iter().map(|(name, _)| *name)
}

#[cfg(test)]
#[test]
fn tables_are_in_order_of_name() {
    for table in [SEGMENTS, TYPES, VALUES] {
        assert!(table.is_sorted());
    }
}
