//! HL7's XML encoding, both ways.

use super::*;

const RESULT: [&str; 5] = [
    "PID|1||P1^^^NORTH&1.2.3&ISO^MR~~P2||O\\T\\Sample^Pat||19700101",
    "OBR|1|||CBC",
    "OBX|1|CE|HGB||H^High \\S\\ <1>||||||F",
    "NTE|1||one\\.br\\two \\H\\bold\\N\\ \\X0D\\ \"\"",
    "ZDS|a^b&c|\"\"",
];

#[test]
fn elements_are_named_after_groups_fields_and_data_types() {
    let xml = evaluated(
        "return String(message.toXml())",
        &hl7("ORU^R01", "M1", &RESULT),
    );
    for part in [
        "<ORU_R01 xmlns=\"urn:hl7-org:v2xml\"><MSH><MSH.1>|</MSH.1><MSH.2>^~\\&amp;</MSH.2><MSH.3><HD.1>LAB</HD.1></MSH.3>",
        "<ORU_R01.PATIENT_RESULT><ORU_R01.PATIENT><PID><PID.1>1</PID.1><PID.3><CX.1>P1</CX.1><CX.4><HD.1>NORTH</HD.1><HD.2>1.2.3</HD.2>",
        "<PID.5><XPN.1><FN.1>O&amp;Sample</FN.1></XPN.1><XPN.2>Pat</XPN.2></PID.5><PID.7><TS.1>19700101</TS.1></PID.7>",
        "<OBX.5><CE.1>H</CE.1><CE.2>High ^ &lt;1&gt;</CE.2></OBX.5>",
        "<NTE.3>one<escape V=\".br\"/>two ",
    ] {
        assert!(
            xml.as_str().unwrap().contains(part),
            "{part} is not in {xml}"
        );
    }
}

#[test]
fn message_comes_back_from_xml_as_it_was() {
    let message = hl7("ORU^R01", "M1", &RESULT);
    let other_delimiters = message.replace('|', "#").replace('^', "*");
    let waveform = format!("{message}OBX|2|NA|ECG||{}\r", ["1"; 500].join("^"));
    for message in [message, other_delimiters, waveform] {
        assert_eq!(
            evaluated(
                "return String(Hl7Message.fromXml(message.toXml()))",
                &message
            ),
            message
        );
    }
}

#[test]
fn xml_of_other_systems_is_read_and_what_is_not_hl7_is_refused() {
    let read = |xml: &str| {
        let body = format!(
            "try {{ return String(Hl7Message.fromXml({xml:?})) }} catch (error) {{ return error.message }}"
        );
        evaluated(&body, &adt("M1")).as_str().unwrap().to_owned()
    };
    let pretty = "<v:ACK xmlns:v='urn:hl7-org:v2xml'>\n <v:MSH>\n <v:MSH.10>a|b</v:MSH.10>\n <v:MSH.9>\n <v:MSG.1>ACK</v:MSG.1>\n </v:MSH.9>\n </v:MSH>\n <v:MSA><v:MSA.3>x\ny</v:MSA.3></v:MSA></v:ACK>";
    assert_eq!(
        read(pretty),
        "MSH|^~\\&|||||||ACK|a\\F\\b\rMSA|||x\\X0A\\y\r"
    );
    for (inner, why) in [
        ("<PID/>", "first segment is not MSH"),
        ("<MSH><MSH.x>x</MSH.x></MSH>", "not named like"),
        ("<MSH><MSH.99999>x</MSH.99999></MSH>", "far above"),
        ("<MSH/><Note>lost</Note>", "text outside the fields"),
        ("<MSH><MSH.3><escape V='a|b'/></MSH.3></MSH>", "no usable V"),
    ] {
        assert!(read(&format!("<A>{inner}</A>")).contains(why), "{inner}");
    }
}
