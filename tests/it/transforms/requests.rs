//! A script's state, and how it rejects a message or answers its sender.

use serde_json::json;

use super::trial::*;
use crate::harness::*;

fn asynchronous(body: &str) -> String {
    format!("return (async () => {{ const {{ state, sharedState }} = context; {body} }})();")
}

fn assert_async_failures(code: &str, cases: &[(&str, &str)]) {
    let bodies = Vec::from_iter(cases.iter().map(|case| asynchronous(case.0)));
    let cases = bodies.iter().zip(cases);
    let cases = Vec::from_iter(cases.map(|(body, case)| (body.as_str(), case.1)));
    assert_failures(&adt("ID1"), code, &cases);
}

#[test]
fn script_reads_its_own_writes_with_every_digit() {
    let body = asynchronous(
        "const before = await state.get('k');
        await state.set('k', { value: decimal('1.50') }, { keep: '30d' });
        await state.set(7, null);
        const seen = [await state.get('k'), await state.get('7'), await sharedState.get('k')];
        await state.delete('k');
        const numbers = [await state.increment('k'), await state.increment('k')];
        return { before, seen: seen.map((value) => String(JSON.stringify(value))), numbers };",
    );
    let seen = [r#"{"value":1.50}"#, "null", "undefined"];
    assert_eq!(
        json_of(&each(&adt("ID1"), &[body])[0]),
        json!({ "seen": seen, "numbers": [1, 2] })
    );
}

#[test]
fn misused_request_throws_and_says_what_is_expected() {
    let cases = [
        ("await state.get('');", "not empty"),
        ("await state.get(undefined);", "not empty"),
        ("return { n: state.increment('n') };", "without await"),
        ("return `${state.get('n')}`;", "without await"),
        ("const { placer } = state.get('order');", "without await"),
        (
            "await state.set('k', { seen: new Set([1]) });",
            "a Map or a Set",
        ),
        ("await state.set('k', undefined);", "use delete()"),
        ("await state.set('k', 1, { keep: 30 });", "30d"),
        ("await state.set('k', 1, { ttl: '1d' });", "{ keep }"),
        (
            "await context.lookup(message.get('PID-5'), 'P1');",
            "object of arguments",
        ),
        ("return reject('no', { code: 'AA' });", "AE, AR"),
        ("return reject('no', { status: 200 });", "400 to 599"),
        ("reject('no'); return message;", "not returned"),
        ("context.respond('x', { status: 99 });", "200 to 599"),
        (
            "context.respond('x', { headers: { a: 'b\\r\\nc: d' } });",
            "one line",
        ),
        ("context.respond(new Map());", "respond() takes"),
    ];
    assert_async_failures("thrown", &cases);
}

#[test]
fn state_has_limits_that_a_script_cannot_catch() {
    let cases = [
        ("await state.get('k'.repeat(1025)).catch(() => {});", "1KiB"),
        ("await state.set('k', 'v'.repeat(1 << 20));", "1MiB"),
    ];
    assert_async_failures("state-limit", &cases);
    let text = "await state.set('k', 'text'); await state.increment('k');";
    assert_async_failures("not-a-counter", &[(text, "whole number")]);
}

#[test]
fn rejected_message_goes_nowhere_whether_that_is_returned_or_thrown() {
    let bodies = [
        "return reject('no');".to_owned(),
        "throw reject('no');".to_owned(),
        "return [message, reject('no')];".to_owned(),
        asynchronous("await state.get('k'); throw reject('no');"),
    ];
    for trial in each(&adt("ID1"), &bodies) {
        assert_eq!(sent_to("lab", &trial), [""; 0]);
    }
}

#[test]
fn only_the_channels_transform_answers_the_sender() {
    let yaml = "source: { type: channel }
destinations: [{ name: lab, type: discard, transform: lab.js }]";
    let project = Project::new().channel("adt", yaml);
    let project = project.file("lab.js", "export default () => reject('no');");
    let error = &trials(&project, adt("ID1"))[0]["errors"][0];
    assert_eq!(error["code"], "invalid-output");
}
