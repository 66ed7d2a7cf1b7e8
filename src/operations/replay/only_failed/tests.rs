use super::*;
use DeliveryState::{Delivered, Failed};
use pathways_model::{Content, ContentPolicy, EventId, Format, Payload, Private};

fn output(text: &str) -> Output {
    Output {
        payload: Payload::new(Content::new(text.to_owned()), Format::Text),
        meta: Private::default(),
        event: Private(None),
    }
}

/// Which of the `fresh` outputs are sent, after one destination has had the `stored` ones.
fn sent_again(stored: &[(&str, DeliveryState)], fresh: &[&str]) -> Vec<String> {
    let delivery = |(&(_, state), place): (&(&str, DeliveryState), u32)| CurrentDelivery {
        id: DeliveryId(place.into()),
        destination: "lab".to_owned(),
        place,
        event_id: EventId(String::new()),
        state,
    };
    let deliveries = Vec::from_iter(stored.iter().zip(0..).map(delivery));
    let planned = |(text, place): (&&str, u32)| {
        let planned = Planned {
            destination: "lab".to_owned(),
            place,
            output: Ok(output(text)),
            dry_run: false,
            waits_for: None,
        };
        (planned, EventId((*text).to_owned()))
    };
    let mut requeue = Requeue {
        replaced: deliveries.iter().map(|delivery| delivery.id).collect(),
        deliveries: fresh.iter().zip(0..).map(planned).collect(),
        skipped: None,
        own_fault: None,
        is_rejected: false,
        content: ContentPolicy::Keep,
    };
    let outputs = stored.iter().map(|(text, _)| Some(output(text)));
    leave_out_delivered(deliveries.iter().zip(outputs), &mut requeue);
    requeue.deliveries.into_iter().map(|(_, id)| id.0).collect()
}

#[test]
fn delivered_output_is_recognised_by_its_bytes_wherever_it_has_moved() {
    let stored = [("bad", Failed), ("good", Delivered)];
    assert_eq!(sent_again(&stored, &["bad", "good"]), ["bad"]);
    assert_eq!(sent_again(&stored, &["good", "mended"]), ["mended"]);
    assert_eq!(sent_again(&stored, &["new", "bad", "good"]), ["new", "bad"]);
}

#[test]
fn changed_output_is_recognised_by_its_place_if_none_has_moved() {
    let stored = [("good", Delivered), ("bad", Failed)];
    assert_eq!(sent_again(&stored, &["changed", "mended"]), ["mended"]);
}

#[test]
fn changed_output_is_sent_if_the_number_or_order_of_outputs_has_changed() {
    let stored = [("good", Delivered), ("bad", Failed)];
    assert_eq!(sent_again(&stored, &["changed"]), ["changed"]);
    assert_eq!(sent_again(&stored, &["bad", "changed"]), ["bad", "changed"]);
}

#[test]
fn of_two_equal_outputs_only_one_counts_as_delivered() {
    let stored = [("same", Delivered), ("same", Failed)];
    assert_eq!(sent_again(&stored, &["same", "same"]), ["same"]);
}
