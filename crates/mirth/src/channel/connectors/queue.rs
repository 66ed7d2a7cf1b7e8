//! What every destination has: its queue, its retries, and how its receiver's ACK is judged.

use serde_json::json;

use super::{Connector, duration};
use crate::channel::{Draft, Keys};
use crate::settings::Setting;

const ACK_CODES: [&str; 6] = ["AA", "CA", "AE", "CE", "AR", "CR"];

pub fn carry_over(draft: &mut Draft<'_>, connector: Setting<'_>, destination: &mut Connector) {
    let properties = connector.get("properties");
    let queue = properties.get_or("destinationConnectorProperties", "queueConnectorProperties");
    queue.ignore(&[
        "includeFilterTransformer",
        "threadAssignmentVariable",
        "resourceIds",
        "queueBufferSize",
        "reattachAttachments",
    ]);
    let (is_queued, tries_first) = (
        queue.get("queueEnabled").is_on(),
        queue.get("sendFirst").is_on(),
    );
    destination.is_queued = is_queued && !tries_first;
    let retries = queue.get("retryCount").number().unwrap_or(0).min(1_000_000);
    let delay = duration(queue.get("retryIntervalMillis").number().unwrap_or(10_000));
    let retry = match (is_queued, retries) {
        (true, _) => json!({ "delay": delay, "maxDelay": delay }),
        (false, 0) => json!({ "attempts": 1 }),
        (false, _) => json!({ "attempts": retries + 1, "delay": delay, "maxDelay": delay }),
    };
    // In Mirth, a channel that runs always takes a message. Here it may be reloading.
    if !matches!(destination.kind(), "discard" | "channel") {
        destination.set("retry", retry);
    }
    note_differences(
        draft,
        queue,
        is_queued,
        destination.runs_script && (is_queued || retries > 0),
    );

    let validates = [
        queue.get("validateResponse"),
        properties.get("processHL7ACK"),
    ]
    .map(Setting::is_on);
    let response = connector.get("responseTransformer");
    let validates = validates.contains(&true) && response.get("inboundDataType").text() == "HL7V2";
    match destination.kind() {
        "mllp" | "http" if validates && destination.is_answered => {
            judge_acks(
                draft,
                response
                    .get("inboundProperties")
                    .get("responseValidationProperties"),
                destination,
            );
        }
        // Mirth looks only at the status.
        "http" => destination.set("outcomes", json!({ "200": "deliver" })),
        _ => {}
    }
}

fn note_differences(
    draft: &mut Draft<'_>,
    queue: Setting<'_>,
    is_queued: bool,
    retries_script: bool,
) {
    let [rotates, threads, regenerates] =
        ["rotate", "threadCount", "regenerateTemplate"].map(|it| queue.get(it));
    let mut note = |applies: bool, setting: Setting<'_>, problem: &str, remedy: &str| {
        if applies {
            draft.findings.note(&setting.place(), problem, remedy);
        }
    };
    note(
        is_queued && rotates.is_on(),
        rotates,
        "The queue keeps its order, so a message that is being retried holds up those behind it.",
        "Set `retry.attempts`, or `concurrency` to let other patients' messages pass.",
    );
    note(
        is_queued && threads.number().is_some_and(|count| count > 1),
        threads,
        "The queue sends one message at a time, in order.",
        "If that is too slow, set `concurrency`.",
    );
    note(
        is_queued && regenerates.is_on(),
        regenerates,
        "A retry sends the same bytes again, where Mirth filled the template anew.",
        "Use `pathways replay` to have a message transformed again.",
    );
    note(
        retries_script,
        queue,
        "The script runs once. If it fails or returns QUEUED, the delivery fails.",
        "Use `pathways replay` to run it again.",
    );
}

fn judge_acks(draft: &mut Draft<'_>, properties: Setting<'_>, destination: &mut Connector) {
    let codes = |name: &str, default: &'static str| {
        let setting = properties.get(name);
        let text = if setting.exists() {
            setting.text().to_owned()
        } else {
            default.to_owned()
        };
        Vec::from_iter(text.split(',').map(str::to_owned))
    };
    let accepted = codes("successfulACKCode", "AA,CA");
    let refused = [
        codes("errorACKCode", "AE,CE"),
        codes("rejectedACKCode", "AR,CR"),
    ]
    .concat();
    let mut outcomes = Keys::new();
    for (code, usual) in ACK_CODES
        .into_iter()
        .zip(["deliver", "deliver", "fail", "retry", "retry", "fail"])
    {
        let has = |codes: &[String]| codes.iter().any(|it| it == code);
        let outcome = if has(&refused) {
            "fail"
        } else if has(&accepted) {
            "deliver"
        } else {
            "retry"
        };
        outcomes.extend((outcome != usual).then(|| (code.to_owned(), outcome.into())));
    }
    if destination.kind() == "mllp" {
        destination.set("ack", "always");
    }
    destination.set("outcomes", outcomes);
    destination.described.flag("validatesReply", true);

    let checks_id = properties.get("validateMessageControlId");
    let is_own_id = properties.get("originalMessageControlId").text() != "Map_Variable";
    if checks_id.is_off() || !is_own_id {
        draft.findings.note(
            &checks_id.place(),
            "An ACK counts only if its MSA-2 is empty or is the MSH-10 that was sent.",
            "If the receiver answers with another id, set `ack: any`.",
        );
    }
}
