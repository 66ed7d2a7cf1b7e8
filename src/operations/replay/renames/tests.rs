use super::*;
use DeliveryState::{Delivered, Failed};
use pathways_model::{DeliveryId, EventId, MessageId};
use pathways_store::replay::CurrentDelivery;

fn message(deliveries: &[(&str, DeliveryState)]) -> MessageSnapshot {
    let delivery = |&(name, state): &(&str, DeliveryState)| CurrentDelivery {
        id: DeliveryId(1),
        destination: name.to_owned(),
        place: 0,
        event_id: EventId(String::new()),
        state,
    };
    MessageSnapshot {
        id: MessageId(1),
        channel: "adt".to_owned(),
        state: MessageState::Failed,
        version: 0,
        own_error: None,
        skipped: Vec::new(),
        skipped_for: None,
        content_dropped: false,
        compacted: false,
        corrected_by: None,
        deliveries: deliveries.iter().map(delivery).collect(),
    }
}

/// The renames that are found, as `OLD>NEW`. The names are separated by spaces.
fn detected(message: &MessageSnapshot, configured: &str, to: &str, is_resend: bool) -> Vec<String> {
    let names = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
    let targets = Targets {
        to: names(to),
        only_failed: true,
    };
    let renames = Renames::default().detect(message, &names(configured), &targets, is_resend);
    let pairs = renames.unwrap().new_names.into_iter();
    pairs.map(|(old, new)| format!("{old}>{new}")).collect()
}

#[test]
fn only_new_destination_replaces_the_one_that_failed() {
    let message = message(&[("lab", Failed), ("ehr", Delivered)]);
    assert_eq!(detected(&message, "ehr lis", "", false), ["lab>lis"]);
    assert_eq!(detected(&message, "ehr", "", false), [""; 0]);
    assert_eq!(detected(&message, "ehr lis billing", "", false), [""; 0]);
}

#[test]
fn operator_must_name_the_successor_if_another_receiver_may_have_the_message() {
    let message = message(&[("lab", Failed), ("ehr", Delivered)]);
    assert_eq!(detected(&message, "chart", "", false), [""; 0]);
    assert_eq!(detected(&message, "chart lis", "lis", false), ["lab>lis"]);
}

#[test]
fn stored_output_goes_only_to_a_successor_that_the_operator_names() {
    let message = message(&[("lab", Failed)]);
    assert_eq!(detected(&message, "lis", "", true), [""; 0]);
    assert_eq!(detected(&message, "lis", "lis", true), ["lab>lis"]);
}

#[test]
fn second_rename_carries_the_first_along() {
    let mut renames = Renames::default();
    renames.add("lab".to_owned(), "lis".to_owned());
    renames.add("lis".to_owned(), "core".to_owned());
    let renamed = renames.applied_to(&message(&[("lab", Delivered), ("lis", Failed)]));
    assert!(renamed.deliveries.iter().all(|it| it.destination == "core"));
}
