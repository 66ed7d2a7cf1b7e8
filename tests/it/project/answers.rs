//! `try` and `test` with scripts that ask, remember and answer.

use serde_json::{Value, json};

use crate::harness::*;

const FIXTURE: &str = "fixtures/adt/a.hl7";
const ANSWERS: &str = "fixtures/adt/a.hl7.answers.json";

const ENRICH: &str = "export default async (message, context) => {
  const { body } = await context.lookup('patient', { mrn: message.get('PID-3') });
  console.log('found', body.id);
  return { id: body.id, weight: body.weight, n: await context.state.increment('n') };
};";

/// A patient index that knows everybody.
fn index() -> HttpReceiver {
    HttpReceiver::scripted(|_, _| {
        let answer = Response::status(200).header("content-type", "application/json");
        answer.body(r#"{"id":"E7","weight":70.50}"#)
    })
}

fn asking(index: &HttpReceiver, script: &str, keys: &str) -> Project {
    let yaml = format!(
        "source: {{ type: channel }}
lookups: {{ patient: {{ type: http, url: '{}' }} }}
transform: main.js
destinations: [{{ name: lab, type: discard }}]
{keys}",
        index.url("/Patient?mrn={mrn}")
    );
    let project = Project::new().channel("adt", &yaml).file("main.js", script);
    project.file(FIXTURE, admission("ID1", "P7"))
}

fn tried(project: &Project) -> Value {
    project.run(&["try", "adt", FIXTURE, "--json"]).json()["messages"][0].clone()
}

#[test]
fn try_asks_the_real_look_up_and_shows_each_step_once() {
    let index = index();
    let project = asking(&index, ENRICH, "");
    let shown = project.run(&["try", "adt", FIXTURE]).succeeds();
    let shown = shown
        .says(r#"look-up patient {"mrn":"P7"}"#)
        .says(r#"state.increment "n": 1"#)
        .says(r#"{"id":"E7","weight":70.50,"n":1}"#);
    assert_eq!(shown.text().matches("found E7").count(), 1);
    assert_eq!(index.requests().len(), 1);
    assert!(!project.path("data").exists());
}

#[test]
fn try_reads_the_stored_state_and_leaves_it_as_it_was() {
    let index = index();
    let project = asking(&index, ENRICH, "");
    project
        .run(&["state", "set", "--channel", "adt", "n", "41"])
        .succeeds();
    project.write(FIXTURE, adt("ID1") + &adt("ID2"));
    for _ in 0..2 {
        let shown = project.run(&["try", "adt", FIXTURE]).succeeds();
        shown.says(r#""n":42"#).says(r#""n":43"#);
    }
}

#[test]
fn script_cannot_tell_that_an_answer_has_yet_to_come() {
    let script = "export default async (message, context) => {
      const asked = [1, 2].map((mrn) => context.lookup('patient', { mrn }));
      for (let turn = 0; turn < 20; turn++) await null;
      try {
        const first = await Promise.race([...asked, 'missed']);
        if (first === 'missed') throw new Error('missed');
        return first.body.id;
      } finally {
        await context.state.increment('runs');
      }
    };";
    let index = index();
    let tried = tried(&asking(&index, script, ""));
    assert_eq!(tried["outputs"][0]["body"], "E7", "{tried}");
    assert_eq!(tried["record"][0]["entries"][2]["value"], "1");
    assert_eq!(index.requests().len(), 2);
}

#[test]
fn endless_asking_is_stopped_by_the_count_or_by_the_time_of_all_runs() {
    let asking_after = |work: &str, limits: &str| {
        let script = format!(
            "export default async (message, context) => {{
              {work}
              for (let mrn = 0; ; mrn++) await context.lookup('patient', {{ mrn }});
            }};"
        );
        tried(&asking(&index(), &script, limits))["errors"][0].clone()
    };
    let error = asking_after("", "limits: { lookups: 3 }");
    assert_eq!(error["code"], "lookup-limit");
    let work = "for (let n = 0; n < 1e5; n++);";
    let error = asking_after(work, "limits: { time: 200ms, lookups: 10000 }");
    assert_eq!(error["code"], "time-limit");
}

#[test]
fn test_names_the_missing_answer_records_it_and_then_asks_nobody() {
    let index = index();
    let project = asking(&index, ENRICH, "");
    let failed = project.run(&["test", "--update"]).exits(1);
    failed
        .says(r#"the look-up "patient" has no answer for {"mrn":"P7"}"#)
        .says(ANSWERS);
    assert_eq!(index.requests().len(), 0);

    project.run(&["test", "--record", "--update"]).succeeds();
    assert!(project.read(ANSWERS).contains("70.50"));
    project.run(&["test"]).succeeds().says("1 passed, 0 failed");
    assert_eq!(index.requests().len(), 1);

    let lookups = json!([{ "name": "patient", "answer": { "body": { "id": "E7" } } }]);
    let answers = json!({ "lookups": lookups, "state": { "n": 41 } });
    project.write(ANSWERS, format!("\u{feff}{answers}"));
    let failed = project.run(&["test"]).exits(1);
    failed.says("effects: expected").says(r#"\"n\" 42"#);
}

#[test]
fn test_names_a_key_of_the_state_that_the_fixture_lacks() {
    let script = "export default async (_, { state, sharedState }) =>
      ({ n: await state.increment('n'), isNew: await sharedState.get('order') === undefined });";
    let project = asking(&index(), script, "");
    let failed = project.run(&["test", "--update"]).exits(1);
    failed.says(r#"`state` has no value for "n""#).says(ANSWERS);

    project.write(ANSWERS, r#"{ "state": { "n": null } }"#);
    let failed = project.run(&["test", "--update"]).exits(1);
    failed.says(r#"`sharedState` has no value for "order""#);

    project.run(&["test", "--record", "--update"]).succeeds();
    project.run(&["test"]).succeeds();
    let tried = project.run(&["try", "adt", FIXTURE, "--answers", ANSWERS]);
    tried.says(r#"{"n":1,"isNew":true}"#);
}

#[test]
fn test_holds_a_script_to_its_rejection_and_its_response() {
    let script = |status: u16, reason: &str| {
        format!(
            "export default (message, context) => {{
              context.respond({{ ok: false }}, {{ status: {status} }});
              return reject('{reason}', {{ code: 'AR' }});
            }};"
        )
    };
    let project = asking(&index(), &script(409, "Unknown"), "");
    project
        .run(&["try", "adt", FIXTURE])
        .succeeds()
        .says("rejected");
    project.run(&["test", "--update"]).succeeds();
    project.run(&["test"]).succeeds();
    project.write("main.js", script(410, "Gone"));
    project
        .run(&["test"])
        .exits(1)
        .says(r#"response status: expected "409", got "410""#)
        .says("rejection AR Gone");
}

#[test]
fn reply_comes_from_the_fixture_to_on_reply_and_to_the_next_destination() {
    let registry = HttpReceiver::accepting();
    let yaml = format!(
        "source: {{ type: channel }}
destinations:
  - {{ name: lab, type: discard, after: [registry], transform: lab.js }}
  - {{ name: registry, type: http, url: '{}', onReply: judge.js }}",
        registry.url("/")
    );
    let judge = "export default ({ body }) => body.busy && { outcome: 'retry', reason: 'busy' };";
    let project = Project::new()
        .channel("adt", &yaml)
        .file(
            "lab.js",
            "export default (m, c) => c.replies.registry.headers.location;",
        )
        .file("judge.js", judge)
        .file(FIXTURE, adt("ID1"));
    project
        .run(&["try", "adt", FIXTURE])
        .succeeds()
        .says("lab: blocked");
    let failed = project.run(&["test", "--update"]).exits(1);
    failed.says("reads the reply of registry");

    let with_reply = |reply: Value| {
        project.write(
            ANSWERS,
            json!({ "replies": { "registry": reply } }).to_string(),
        );
        project
            .run(&["try", "adt", FIXTURE, "--answers", ANSWERS])
            .succeeds()
    };
    with_reply(json!({ "status": 200, "body": { "busy": true } }))
        .says("registry: onReply says retry: busy")
        .says("lab: blocked");
    with_reply(json!({ "status": 422 }))
        .says("registry: the outcome table says failed")
        .says("lab: blocked");
    with_reply(json!({ "status": 200, "code": "AR" })).says("the outcome table says retry");
    with_reply(json!({ "status": 201, "headers": { "Location": "Patient/7" } }))
        .says("lab (text):\n  Patient/7");
    project.run(&["test", "--update"]).succeeds();
    assert_eq!(registry.requests().len(), 0);
}
