//! When a polling source polls.

use serde_json::json;

use super::{Connector, duration, refuse_if};
use crate::channel::Draft;
use crate::settings::Setting;

/// In the order in which Quartz counts them, from 1.
const WEEKDAYS: [&str; 7] = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];

/// Sets `schedule`, or the key that the source has for an interval.
pub fn carry_over(
    draft: &mut Draft<'_>,
    properties: Setting<'_>,
    interval_key: &str,
    source: &mut Connector,
) {
    let poll = properties.get("pollConnectorProperties");
    poll.ignore(&[
        "pollOnStart",
        "pollingFrequency",
        "pollingHour",
        "pollingMinute",
        "cronJobs",
    ]);
    let advanced = poll.get_or("pollConnectorPropertiesAdvanced", "advanced");
    advanced.whole();
    let (kind, days) = (poll.get("pollingType"), days(advanced));
    let interval = poll.get("pollingFrequency").number().unwrap_or(5000);
    let cron = match kind.text().to_uppercase().as_str() {
        "TIME" => {
            let [hour, minute] =
                ["pollingHour", "pollingMinute"].map(|it| poll.get(it).number().unwrap_or(0));
            Some(format!("{} {} {days}", minute % 60, hour % 24))
        }
        "CRON" => cron_line(draft, poll.get("cronJobs")),
        _ if days == "* * *" && !advanced.get("allDay").is_off() => None,
        _ => {
            let line = within_hours(interval, advanced).map(|times| format!("{times} {days}"));
            let remedy = "The source polls at all hours. Write the times as a `schedule`.";
            refuse_if(draft, line.is_none(), advanced, remedy);
            line
        }
    };
    let Some(cron) = cron else {
        return source.set(interval_key, duration(interval.max(10)));
    };
    source.set(
        "schedule",
        json!({ "cron": cron, "timeZone": draft.server.options.time_zone() }),
    );
    source.usage.clock = Some(kind.place());
}

/// The seconds, minutes and hours of a cron line, if those can say what the interval and its hours do.
fn within_hours(milliseconds: u64, advanced: Setting<'_>) -> Option<String> {
    let number = |name| advanced.get(name).number();
    let hours = match advanced.get("allDay").is_off() {
        true => {
            let (first, end) = (number("startingHour")?, number("endingHour")?);
            let are_whole = number("startingMinute")? == 0 && number("endingMinute")? == 0;
            (are_whole && first < end && end <= 24).then(|| format!("{first}-{}", end - 1))?
        }
        false => "*".to_owned(),
    };
    let divides_60 = |count: &u64| (1..60).contains(count) && 60 % count == 0;
    let every = |unit: u64| {
        milliseconds
            .is_multiple_of(unit)
            .then_some(milliseconds / unit)
            .filter(divides_60)
    };
    match (every(1000), every(60_000)) {
        (Some(seconds), _) => Some(format!("*/{seconds} * {hours}")),
        (_, Some(minutes)) => Some(format!("0 */{minutes} {hours}")),
        _ => (milliseconds == 3_600_000).then(|| format!("0 0 {hours}")),
    }
}

/// The last three fields of a cron line.
fn days(advanced: Setting<'_>) -> String {
    if advanced.get("weekly").is_off() {
        return format!(
            "{} * *",
            advanced
                .get("dayOfMonth")
                .number()
                .unwrap_or(1)
                .clamp(1, 31)
        );
    }
    // The list starts with an entry that stands for no day.
    let inactive = advanced.get("inactiveDays").texts();
    let days = WEEKDAYS
        .iter()
        .zip(1..)
        .filter(|(_, at)| inactive.get(*at) != Some(&"true"));
    match Vec::from_iter(days.map(|(day, _): (_, usize)| *day)) {
        active if active.len() % WEEKDAYS.len() == 0 => "* * *".to_owned(),
        active => format!("* * {}", active.join(",")),
    }
}

fn cron_line(draft: &mut Draft<'_>, jobs: Setting<'_>) -> Option<String> {
    let line = match jobs.items()[..] {
        [only] => with_named_weekdays(only.get("expression").text()),
        _ => None,
    };
    refuse_if(
        draft,
        line.is_none(),
        jobs,
        "A source has one `schedule`. Write one cron line for these times.",
    );
    line
}

fn with_named_weekdays(line: &str) -> Option<String> {
    let mut fields = Vec::from_iter(line.split_whitespace().map(str::to_owned));
    let is_plain = line
        .chars()
        .all(|sign| sign.is_ascii_alphanumeric() || " *?/,-#".contains(sign));
    let weekdays = fields.get_mut(5).filter(|_| is_plain)?;
    let end = weekdays.find(['#', '/']).unwrap_or(weekdays.len());
    let named = weekdays[..end].chars().map(|sign| match sign.to_digit(8) {
        Some(number @ 1..) => WEEKDAYS[number as usize - 1].to_owned(),
        _ => sign.to_string(),
    });
    *weekdays = String::from_iter(named) + &weekdays[end..];
    (fields.len() <= 7).then(|| fields.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartz_counts_weekdays_from_sunday() {
        assert_eq!(
            with_named_weekdays("0 0 8 ? * 2-6").unwrap(),
            "0 0 8 ? * MON-FRI"
        );
        assert_eq!(
            with_named_weekdays("0 0 8 ? * 6#3").unwrap(),
            "0 0 8 ? * FRI#3"
        );
    }
}
