//! What the primitive data types allow.

use crate::formats::hl7::time::Time;

/// What a value of this type must look like, if this one does not.
pub fn expected_instead(value: &str, data_type: &str) -> Option<&'static str> {
    let is_time = |text: &str| text.parse::<Time>().is_ok();
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (fits, expected) = match data_type {
        "NM" => (is_number(value), "a number"),
        "SI" => (is_digits(value), "a whole number"),
        "DT" => (
            value.len() <= 8 && is_digits(value) && is_time(value),
            "a date, YYYY[MM[DD]]",
        ),
        "TM" => (
            is_time(&format!("20000101{value}")),
            "a time of day, HH[MM[SS]]",
        ),
        "DTM" | "TS" => (is_time(value), "a time, YYYY[MM[DD[HH[MM[SS]]]]][+ZZZZ]"),
        _ => return None,
    };
    (!fits).then_some(expected)
}

fn is_number(value: &str) -> bool {
    let unsigned = value.strip_prefix(['+', '-']).unwrap_or(value);
    let digits = unsigned.replacen('.', "", 1);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_fit_their_types_or_not() {
        for (data_type, good, bad) in [
            ("NM", "1 -0.50 +.5 7.", "<5 1,5 1e3 . - 1.2.3"),
            ("SI", "0 12", "-1 1.0"),
            (
                "DT",
                "2024 202402 20240229",
                "20230229 2024-02-01 202402011200",
            ),
            ("TM", "08 0830 083059.12+0100", "24 830 08:30"),
            ("TS", "2024 20240229235959.1234-0500", "20241301 x"),
        ] {
            for value in good.split(' ') {
                assert_eq!(expected_instead(value, data_type), None, "{value}");
            }
            for value in bad.split(' ') {
                assert!(expected_instead(value, data_type).is_some(), "{value}");
            }
        }
    }
}
