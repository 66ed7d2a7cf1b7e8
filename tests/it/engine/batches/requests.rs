//! Batches over HTTP, and replies that answer each output apart.

use serde_json::json;

use super::*;

fn to(receiver: &HttpReceiver, size: usize) -> String {
    let url = receiver.url("/in/{batchId}");
    format!("type: http, url: '{url}', batch: {{ size: {size} }}")
}

fn entries(request: &Request) -> Vec<Value> {
    request.json()["entry"].as_array().unwrap().clone()
}

/// Answers each entry of a Bundle with a status, and a location that ends in its resource's id.
fn response_to(request: &Request, status_of: impl Fn(&str) -> &'static str) -> Response {
    let answer = |entry: &Value| {
        let id = entry["resource"]["id"].as_str().unwrap();
        json!({ "response": { "status": status_of(id), "location": format!("at/{id}") } })
    };
    let kind = format!("{}-response", request.json()["type"].as_str().unwrap());
    let answers = Vec::from_iter(entries(request).iter().map(answer));
    Response::status(200).json(&json!({ "resourceType": "Bundle", "type": kind, "entry": answers }))
}

fn ids_in(request: &Request) -> Vec<String> {
    let id = |entry: &Value| entry["resource"]["id"].as_str().unwrap().to_owned();
    entries(request).iter().map(id).collect()
}

#[test]
fn a_retry_has_the_same_bytes_and_key_and_marks_every_member() {
    let receiver = HttpReceiver::scripted(|_, number| match number {
        0 => Response::close(),
        _ => Response::status(204),
    });
    let billing = Billing::transforming("return { id };", &to(&receiver, 2));
    let _engine = billing.start();
    billing.send(&["A", "B"]);
    billing.wait_for_states(&["delivered"; 2]);
    let requests = receiver.wait_for(2);
    for request in &requests {
        assert_eq!(request.target, "/in/1");
        assert_eq!(request.text(), "{\"id\":\"A\"}\n{\"id\":\"B\"}\n");
        assert!(
            request
                .header("content-type")
                .unwrap()
                .starts_with("application/x-ndjson")
        );
        let key = request.header("idempotency-key").unwrap();
        assert_eq!(billing.delivery(2)["batch"]["eventId"], key);
    }
    assert_eq!(billing.delivery(1)["possibleDuplicate"], true);
    assert_eq!(billing.delivery(2)["possibleDuplicate"], true);
}

#[test]
fn a_refusal_of_the_whole_fails_every_member() {
    let receiver = HttpReceiver::scripted(|_, _| Response::status(400).body("no"));
    let billing = Billing::new(&to(&receiver, 2));
    let _engine = billing.start();
    billing.send(&["A", "B"]);
    billing.wait_for_states(&["failed"; 2]);
    assert_eq!(receiver.requests().len(), 1);
    assert_eq!(
        billing.show_content(2)["content"]["outputs"][0]["reply"],
        "no"
    );
}

#[test]
fn a_batch_that_is_too_large_for_its_receiver_goes_in_halves() {
    let receiver = HttpReceiver::scripted(|request, _| match control_ids(&request.text()).len() {
        ..=2 => Response::status(200),
        _ => Response::status(413),
    });
    let billing = Billing::new(&to(&receiver, 4));
    let _engine = billing.start();
    billing.send(&["A", "B", "C", "D"]);
    billing.wait_for_states(&["delivered"; 4]);
    let sent = Vec::from_iter(receiver.requests().iter().map(|it| control_ids(&it.text())));
    assert_eq!(sent[1..], [["A", "B"], ["C", "D"]]);
}

#[test]
fn each_hl7_message_gets_the_outcome_of_its_own_acknowledgement() {
    let receiver = HttpReceiver::scripted(|_, number| match number {
        0 => Response::status(200).body(ack("AE", "B") + &ack("AR", "C")),
        _ => Response::status(200).body(ack("AA", "C")),
    });
    let billing = Billing::new(&to(&receiver, 3));
    let _engine = billing.start();
    billing.send(&["A", "B", "C"]);
    billing.wait_for_states(&["delivered", "failed", "delivered"]);
    assert_eq!(control_ids(&receiver.requests()[1].text()), ["C"]);
    assert_eq!(billing.delivery(2)["lastError"]["reply"], "AE");
}

#[test]
fn each_fhir_resource_gets_its_own_outcome_and_only_its_own_part_of_the_reply() {
    let receiver = HttpReceiver::scripted(|request, _| {
        response_to(request, |id| if id == "B" { "422" } else { "201 Created" })
    });
    let transform = "return { resourceType: 'Patient', id };";
    let billing = Billing::transforming(transform, &to(&receiver, 3));
    let _engine = billing.start();
    billing.send(&["A", "B", "C"]);
    billing.wait_for_states(&["delivered", "failed", "delivered"]);
    let request = &receiver.requests()[0];
    assert_eq!(request.json()["type"], "batch");
    assert_eq!(
        entries(request)[0]["request"],
        json!({ "method": "PUT", "url": "Patient/A" })
    );
    let reply = billing.show_content(3)["content"]["outputs"][0]["reply"].to_string();
    assert!(reply.contains("at/C") && !reply.contains("at/A"));
}

/// A transaction with a practitioner that all share, and a patient under this `fullUrl`.
fn transaction(full_url: &str) -> String {
    format!(
        "const put = (type, id, fullUrl) => ({{
             fullUrl, resource: {{ resourceType: type, id }},
             request: {{ method: 'PUT', url: `${{type}}/${{id}}` }},
         }});
         const entry = [put('Practitioner', 'DR', 'urn:uuid:dr'), put('Patient', id, {full_url})];
         return {{ resourceType: 'Bundle', type: 'transaction', entry }};"
    )
}

#[test]
fn transactions_are_merged_and_one_that_is_refused_fails_alone() {
    let receiver =
        HttpReceiver::scripted(|request, _| match ids_in(request).contains(&"B".into()) {
            true => Response::status(400),
            false => response_to(request, |_| "200 OK"),
        });
    let billing = Billing::transforming(&transaction("`urn:uuid:${id}`"), &to(&receiver, 4));
    let _engine = billing.start();
    billing.send(&["A", "B", "C", "D"]);
    billing.wait_for_states(&["delivered", "failed", "delivered", "delivered"]);
    let requests = receiver.requests();
    assert_eq!(ids_in(&requests[0]), ["DR", "A", "B", "C", "D"]);
    assert_eq!(ids_in(requests.last().unwrap()), ["DR", "C", "D"]);
}

#[test]
fn transactions_that_use_one_full_url_for_two_patients_never_share_a_bundle() {
    let receiver = HttpReceiver::scripted(|request, _| response_to(request, |_| "200 OK"));
    let billing = Billing::transforming(&transaction("'urn:uuid:patient'"), &to(&receiver, 2));
    let _engine = billing.start();
    billing.send(&["A", "B"]);
    billing.wait_for_states(&["delivered"; 2]);
    let sent = Vec::from_iter(receiver.requests().iter().map(ids_in));
    assert_eq!(sent, [["DR", "A"], ["DR", "B"]]);
}

#[test]
fn on_reply_judges_each_member() {
    let receiver = HttpReceiver::scripted(|_, _| Response::status(200).body("bad: 2"));
    let billing = Billing::new(&format!("{}, onReply: judge.js", to(&receiver, 2)));
    billing.write(
        "judge.js",
        "export default (reply, context) =>
             reply.body === `bad: ${context.messageId}` ? { outcome: 'failed' } : undefined;",
    );
    let _engine = billing.start();
    billing.send(&["A", "B"]);
    billing.wait_for_states(&["delivered", "failed"]);
}
