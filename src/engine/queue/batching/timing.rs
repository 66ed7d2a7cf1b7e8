//! When a queue's outputs are due, and for which day their batch is named.

use std::time::Duration;

use anyhow::Result;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::config::BatchSettings;
use pathways_connector::Schedule;
use pathways_model::{BatchPlan, DeliveryId, DueOutputs, QueueName};
use pathways_store::Transaction;

/// How long a scheduled time waits for what was queued just before it to be committed.
const GRACE: SignedDuration = SignedDuration::from_millis(250);
/// A time that is further ahead was stored before the clock was set back.
const MAX_SKEW: SignedDuration = SignedDuration::from_mins(5);

/// What the plan is now. Nothing becomes due in a queue that is stopped.
pub fn plan(
    transaction: &mut Transaction,
    queue: &QueueName,
    settings: &BatchSettings,
    before: BatchPlan,
    is_active: bool,
) -> Result<BatchPlan> {
    let now = transaction.now();
    let last_run = before.last_run.filter(|run| *run < now + MAX_SKEW);
    // An output that joins its queue late, as one with `after` may, waits for the next time.
    let run_after = |time: Timestamp| {
        let schedule = settings.schedule.as_ref()?;
        schedule.next_after(last_run.map_or(time, |last| last.max(time)))
    };
    let mut plan = BatchPlan {
        due_at: None,
        due: None,
        last_run,
    };
    let Some((first, queued_at)) = transaction.queued_at_place(queue, 0)? else {
        plan.due_at = run_after(now);
        return Ok(plan);
    };
    if before.due.is_some_and(|due| first <= due.through) {
        return Ok(before);
    }
    let run = run_after(queued_at.min(now));
    let waited = match queued_at < now + MAX_SKEW {
        true => settings.longest_wait().map(|wait| queued_at + wait.0),
        false => Some(now),
    };
    plan.due_at = run.into_iter().chain(waited).min();
    if !is_active {
        return Ok(plan);
    }
    let through = if let Some(run) = run.filter(|run| *run + GRACE <= now) {
        plan.last_run = Some(run);
        transaction.last_queued_before(queue, run)?
    } else if waited.is_some_and(|time| time <= now) {
        transaction.last_queued_before(queue, Timestamp::MAX)?
    } else {
        let asked = transaction.batch_asked(queue)?.filter(|it| first <= *it);
        asked.or(last_of_a_full_batch(transaction, queue, settings)?)
    };
    if let Some(through) = through {
        let day = match settings.schedule.as_ref().zip(run) {
            Some((schedule, run)) => day_of_run(schedule, run),
            None => queued_at.to_zoned_datetime(TimeZone::UTC).date(),
        };
        plan.due = Some(DueOutputs { through, day });
        plan.due_at = Some(plan.due_at.map_or(now, |at| at.min(now)));
    }
    Ok(plan)
}

fn last_of_a_full_batch(
    transaction: &mut Transaction,
    queue: &QueueName,
    settings: &BatchSettings,
) -> Result<Option<DeliveryId>> {
    let Some(size) = settings.size.map(|size| u64::from(size.get())) else {
        return Ok(None);
    };
    if transaction.queue_length(queue)? < size {
        return Ok(None);
    }
    let last = transaction.queued_at_place(queue, size - 1)?;
    Ok(last.map(|(id, _)| id))
}

/// How long to wait before the plan is made again.
pub fn time_left(due_at: Timestamp, now: Timestamp) -> Duration {
    let left = due_at.duration_since(now);
    let left = if left.is_positive() { left } else { GRACE };
    left.unsigned_abs()
}

/// A day's first run names the day before if it comes before noon, since it holds mostly that day.
fn day_of_run(schedule: &Schedule, run: Timestamp) -> Date {
    let local = run.to_zoned_datetime(schedule.zone());
    let first_of_day = local.start_of_day().ok().and_then(|midnight| {
        schedule.next_after(midnight.timestamp() - SignedDuration::from_secs(1))
    });
    match local.hour() < 12 && first_of_day == Some(run) {
        true => local.date().yesterday().unwrap_or(local.date()),
        false => local.date(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day_named(cron: &str, after: &str) -> String {
        let schedule = serde_json::json!({ "cron": cron, "timeZone": "America/Chicago" });
        let schedule: Schedule = serde_json::from_value(schedule).unwrap();
        let run = schedule.next_after(after.parse().unwrap()).unwrap();
        day_of_run(&schedule, run).to_string()
    }

    #[test]
    fn a_run_is_named_for_the_day_that_it_closes() {
        for (cron, queued_at, day) in [
            ("0 0 * * *", "2025-01-02T23:59:59-06:00", "2025-01-02"),
            ("0 0 * * *", "2025-01-03T00:00:00-06:00", "2025-01-03"),
            ("30 2 * * *", "2025-01-03T01:00:00-06:00", "2025-01-02"),
            ("0 23 * * *", "2025-01-02T09:00:00-06:00", "2025-01-02"),
            ("0 * * * *", "2025-01-02T23:30:00-06:00", "2025-01-02"),
            ("0 * * * *", "2025-01-03T00:30:00-06:00", "2025-01-03"),
            // The clocks skip 02:30 on the first of these nights, and repeat 01:30 on the second.
            ("30 2 * * *", "2025-03-08T12:00:00-06:00", "2025-03-08"),
            ("30 1 * * *", "2025-11-01T12:00:00-05:00", "2025-11-01"),
            ("30 1 * * *", "2025-11-02T01:45:00-05:00", "2025-11-02"),
        ] {
            assert_eq!(day_named(cron, queued_at), day, "{cron} after {queued_at}");
        }
    }
}
