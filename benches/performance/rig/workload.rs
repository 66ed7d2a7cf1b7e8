//! The message, its transform, and how to tell that the transform ran.

use super::mllp::field;

/// The transform, which runs `more` first.
pub fn script(more: &str) -> String {
    let kind = if more.contains("await") { "async " } else { "" };
    format!(
        r#"export default {kind}function (message, context) {{
  {more}
  if (message.get("MSH-9.1") !== "ADT") return null;
  message.set("MSH-5", "LAB");
  message.set("PID-5.1", message.get("PID-5.1").toUpperCase());
  message.set("PID-19", "");
  return message;
}}
"#
    )
}

/// An ADT^A01 of about 1 KB for patient number `n`.
pub fn admission(id: &str, n: usize) -> String {
    format!(
        "MSH|^~\\&|HIS|GENERAL|ENGINE|GENERAL|20260101120000||ADT^A01^ADT_A01|{id}|P|2.5.1\r\
         EVN|A01|20260101120000|||JDOE^Doe^Jane|20260101115500\r\
         PID|1||{n:08}^^^GENERAL^MR~999{n:06}^^^STATE^PI||Testperson^Alex^Q^^^^L||19700101|F||2106-3^White^CDCREC|12 Example Street^Apt 4^Springfield^IL^62701^USA^H||^PRN^PH^^^217^5550100|^WPN^PH^^^217^5550101|en^English^ISO639|M^Married^HL70002||AC{n:08}^^^GENERAL^AN|000-00-0000\r\
         NK1|1|Testperson^Sam|SPO^Spouse^HL70063|12 Example Street^Apt 4^Springfield^IL^62701^USA|^PRN^PH^^^217^5550102\r\
         PV1|1|I|4W^401^A^GENERAL|E|||1234^Example^Pat^^^Dr|5678^Sample^Lee^^^Dr||MED||||7|||1234^Example^Pat^^^Dr|IP|V{n:08}^^^GENERAL^VN|||||||||||||||||||||||||20260101115500\r\
         OBX|1|NM|29463-7^Body weight^LN||72.5|kg^kilogram^UCUM|||||F\r\
         AL1|1|DA|7980^Penicillin G^RXNORM|SV|Hives\r\
         DG1|1||J18.9^Pneumonia, unspecified organism^I10||20260101|A\r\
         IN1|1|PLAN1^Example Plan|INS1|Example Insurance|1 Cover Road^^Springfield^IL^62701|||G100\r"
    )
}

/// An ORU^R01 with 50 results for patient number `n`.
pub fn results(id: &str, n: usize) -> String {
    let result = |k| {
        format!(
            "OBX|{k}|NM|20{k}-7^Analyte {k}^LN||{k}.50|mg/dL^^UCUM|1.0-99.0|N|||F|||202601010700\r"
        )
    };
    format!(
        "MSH|^~\\&|LAB|GENERAL|ENGINE|GENERAL|20260101120000||ORU^R01^ORU_R01|{id}|P|2.5.1\r\
         PID|1||{n:08}^^^GENERAL^MR||Testperson^Alex^Q||19700101|F\r\
         ORC|RE|P{n}^HIS|F{n}^LAB\r\
         OBR|1|P{n}^HIS|F{n}^LAB|24323-8^Metabolic panel^LN|||202601010700|||||||||1234^Example^Pat||||||202601011130|||F\r{}",
        String::from_iter((1..=50).map(result))
    )
}

/// A segment that holds a document of so many bytes in base64.
pub fn attachment(bytes: usize) -> String {
    let document = "UGF0aHdheXMh".repeat(bytes.div_ceil(12));
    format!("OBX|2|ED|PDF^Report||^application^pdf^Base64^{document}||||||F\r")
}

pub fn is_transformed(message: &str) -> bool {
    field(message, "MSH", 5) == "LAB"
        && field(message, "PID", 5).starts_with("TESTPERSON^Alex")
        && field(message, "PID", 19).is_empty()
        && field(message, "IN1", 8) == "G100"
}
