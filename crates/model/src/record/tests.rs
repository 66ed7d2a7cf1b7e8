use std::time::Duration;

use super::*;
use crate::{Content, Fault, Format, Limits, Payload, Private, Size, Span, Stage};

fn json(text: &str) -> Json {
    Json::parse(text).unwrap()
}

fn lookup(mrn: u32) -> Lookup {
    Lookup {
        name: "patient".to_owned(),
        arguments: json(&format!(r#"{{"mrn":{mrn}}}"#)),
    }
}

fn key() -> StateKey {
    StateKey {
        scope: Scope::Channel,
        key: Private("n".to_owned()),
    }
}

fn write(kind: WriteKind, value: Option<&str>) -> StateWrite {
    StateWrite {
        key: key(),
        kind,
        value: value.map(json),
        keep: None,
    }
}

fn lab() -> Caller {
    let name = "lab".to_owned();
    Caller::Destination { name, place: 0 }
}

fn thrown() -> Fault {
    Fault::new(Stage::Transform, "thrown").with_hint("no code")
}

fn start(records: &[&Effects], fresh: bool) -> Recorder {
    let known = Known::from_records(records.iter().map(|it| &it.record), fresh);
    Recorder::new(known, Limits::default())
}

fn finish(mut recorder: Recorder, mut fault: Option<Fault>) -> Effects {
    recorder.end(fault.as_mut());
    recorder.finish().1.unwrap()
}

/// The row that a script gets while the table holds `today`.
fn row(recorder: &mut Recorder, today: &str) -> String {
    let row = recorder.table_row("codes", "GLU", || Ok(Json::parse(today)));
    row.unwrap()
        .map_or(String::new(), |it| it.text().to_owned())
}

/// The number that a script gets while the store holds `stored`.
fn increment(recorder: &mut Recorder, stored: &str) -> String {
    let number = recorder.write(write(WriteKind::Increment, None), |_| {
        Ok(Json::parse(stored))
    });
    number.unwrap().unwrap().text().to_owned()
}

#[test]
fn replay_reuses_the_latest_answer_unless_it_is_fresh() {
    let mut recorder = start(&[], false);
    row(&mut recorder, "1");
    let first = finish(recorder, None);
    assert_eq!(row(&mut start(&[&first], false), "2"), "1");

    let mut recorder = start(&[&first], true);
    assert_eq!(row(&mut recorder, "2"), "2");
    let second = finish(recorder, None);
    assert_eq!(row(&mut start(&[&first, &second], false), "3"), "2");
}

#[test]
fn answer_belongs_to_its_caller() {
    let mut recorder = start(&[], false);
    row(&mut recorder, "1");
    let mut recorder = start(&[&finish(recorder, None)], false);
    recorder.begin(lab());
    assert_eq!(row(&mut recorder, "2"), "2");
}

#[test]
fn failed_call_writes_nothing_and_is_asked_anew() {
    let mut recorder = start(&[], false);
    row(&mut recorder, "");
    increment(&mut recorder, "");
    let failed = finish(recorder, Some(thrown()));
    assert_eq!(failed.record.calls[0].entries.len(), 2);
    assert!(failed.writes.is_empty());

    let mut recorder = start(&[&failed], false);
    assert_eq!(row(&mut recorder, "2"), "2");
    assert_eq!(increment(&mut recorder, "7"), "8");
    assert_eq!(finish(recorder, None).writes.len(), 1);
}

#[test]
fn failure_after_a_miss_names_the_table_and_not_the_key() {
    let (mut recorder, mut fault) = (start(&[], false), thrown());
    row(&mut recorder, "");
    recorder.end(Some(&mut fault));
    let expected = "no code (a key was not found in tables/codes.csv)";
    assert_eq!(fault.reason(), expected);
}

#[test]
fn write_is_applied_once_however_often_it_is_replayed() {
    let mut recorder = start(&[], false);
    assert_eq!(increment(&mut recorder, ""), "1");
    let first = finish(recorder, None);
    assert_eq!(first.reads, [(key(), None)]);

    let mut recorder = start(&[&first], true);
    assert_eq!(increment(&mut recorder, "50"), "1");
    assert_eq!(increment(&mut recorder, "50"), "51");
    let second = finish(recorder, None);
    assert_eq!(second.writes, [write(WriteKind::Increment, Some("51"))]);

    let mut recorder = start(&[&first, &second], false);
    assert_eq!(increment(&mut recorder, "90"), "1");
    assert_eq!(increment(&mut recorder, "90"), "51");
    assert!(finish(recorder, None).writes.is_empty());
}

#[test]
fn set_with_another_value_is_still_the_same_write() {
    let set = |records: &[&Effects], value| {
        let mut recorder = start(records, true);
        let write = write(WriteKind::Set, Some(value));
        recorder.write(write, |_| unreachable!()).unwrap();
        let seen = recorder.get(key(), |_| unreachable!()).unwrap();
        assert_eq!(seen, Some(json(value)));
        finish(recorder, None)
    };
    assert!(set(&[&set(&[], "1")], "2").writes.is_empty());
}

#[test]
fn fresh_replay_keeps_what_a_call_read_of_a_key_that_it_then_wrote() {
    let take = |records: &[&Effects], stored| {
        let mut recorder = start(records, true);
        let order = recorder.get(key(), |_| Ok(Json::parse(stored)));
        assert_eq!(order, Ok(Some(json("7"))));
        let delete = write(WriteKind::Delete, None);
        recorder.write(delete, |_| unreachable!()).unwrap();
        finish(recorder, None)
    };
    take(&[&take(&[], "7")], "");
}

#[test]
fn later_call_sees_the_writes_of_those_that_succeeded() {
    let mut recorder = start(&[], false);
    increment(&mut recorder, "");
    recorder.end(None);
    recorder.begin(lab());
    assert_eq!(increment(&mut recorder, ""), "2");
    recorder.end(Some(&mut thrown()));
    assert_eq!(increment(&mut recorder, ""), "2");
}

#[test]
fn run_with_an_open_question_counts_for_nothing_even_if_it_ended() {
    for mut fault in [None, Some(thrown())] {
        let mut recorder = start(&[], false);
        for mrn in [1, 2, 1] {
            assert_eq!(recorder.look_up(lookup(mrn)), Ok(Told::Later));
        }
        recorder.end(fault.as_mut());
        assert_eq!(recorder.finish().1, Err(vec![lookup(1), lookup(2)]));
    }
}

#[test]
fn time_adds_up_over_answers_but_not_over_an_outage() {
    let second = Duration::from_secs(1);
    let wait = |known, mrn| {
        let mut recorder = Recorder::new(known, Limits::default());
        let spent = recorder.begin(Caller::Channel);
        recorder.look_up(lookup(mrn)).unwrap();
        recorder.note_time(second);
        recorder.end(None);
        (recorder.finish().0, spent)
    };
    let (mut known, spent) = wait(wait(Known::default(), 1).0, 1);
    assert_eq!(spent, Duration::ZERO);
    known.learn(lookup(1), Ok(json("1")));
    assert_eq!(wait(known, 2).1, second);
}

#[test]
fn limits_count_each_question_once() {
    let limits = Limits {
        lookups: 1,
        record_size: Size(200),
        ..Limits::default()
    };
    let mut recorder = Recorder::new(Known::default(), limits);
    for _ in 0..10 {
        recorder.look_up(lookup(1)).unwrap();
        row(&mut recorder, "1");
    }
    let fault = recorder.look_up(lookup(2)).unwrap_err();
    assert_eq!(fault.summary.code, "lookup-limit");
    let fault = recorder.table_row("codes", &"K".repeat(200), || Ok(None));
    assert_eq!(fault.unwrap_err().summary.code, "record-limit");
}

#[test]
fn log_stops_at_its_limit_and_says_so() {
    let mut recorder = start(&[], false);
    recorder.log(LogLevel::Info, &"é".repeat(MAX_LOG.0));
    recorder.log(LogLevel::Info, "more");
    let record = finish(recorder, None).record;
    let lines = Vec::from_iter(record.logs().map(|(_, line)| line.text.as_str()));
    assert_eq!((lines.len(), lines[0].len()), (2, MAX_LOG.0));
    assert!(lines[1].starts_with("(no more is shown"));
}

#[test]
fn record_is_stored_without_loss() {
    let answer = |answer| Entry::Answer {
        question: Question::State(key()),
        answer,
    };
    let response = Response {
        body: Payload::new(Content::new(vec![0xff, 0]), Format::Binary),
        status: Some(201),
        headers: Private::default(),
    };
    let entries = vec![
        answer(None),
        answer(Some(json("null"))),
        answer(Some(json("1.50"))),
        Entry::Write(StateWrite {
            keep: Some(Span::days(30)),
            ..write(WriteKind::Set, Some("null"))
        }),
        Entry::Response(response),
    ];
    let (caller, failed) = (lab(), false);
    let calls = vec![CallRecord {
        caller,
        failed,
        entries,
    }];
    let record = Record { calls };
    let stored = serde_json::to_vec(&record).unwrap();
    assert_eq!(serde_json::from_slice::<Record>(&stored).unwrap(), record);
}

#[test]
fn only_a_write_that_builds_on_the_keys_value_has_counted() {
    let has_counted = |reads: bool, kind| {
        let mut recorder = start(&[], false);
        if reads {
            recorder.get(key(), |_| Ok(None)).unwrap();
        }
        recorder
            .write(write(kind, Some("1")), |_| Ok(None))
            .unwrap();
        finish(recorder, None).record.has_counted()
    };
    assert!(has_counted(false, WriteKind::Increment) && has_counted(true, WriteKind::Set));
    assert!(!has_counted(false, WriteKind::Set));
}
