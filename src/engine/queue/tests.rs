//! The order in which the claimed window lets deliveries go.

use super::lanes::Lanes;
use super::window::{Claim, Window};
use crate::pipeline::lane::Lane;
use pathways_model::{DeliveryId, Ending, MessageId};

/// Claims with the ids 1, 2 and so on. One without any lane must wait for all lanes.
fn claims(lanes: &[&[Lane]]) -> Vec<Claim> {
    let claim = |(&lanes, id): (&&[Lane], i64)| Claim {
        id: DeliveryId(id),
        message: MessageId(id),
        attempt: 1,
        lanes: match lanes {
            [] => Lanes::All,
            _ => Lanes::Only(lanes.into()),
        },
        bytes: 10,
        prepared: Some(Err(Ending::Done)),
    };
    lanes.iter().zip(1..).map(claim).collect()
}

fn window(lanes: &[&[Lane]]) -> Window {
    let mut window = Window::new(lanes.len());
    window.admit(claims(lanes));
    window
}

/// Finishes these deliveries, and then starts all that may go.
fn start_after(window: &mut Window, finished: &[i64]) -> Vec<i64> {
    for &id in finished {
        window.finish(DeliveryId(id)).unwrap();
    }
    std::iter::from_fn(|| window.start_next().map(|(claim, ..)| claim.id.0)).collect()
}

#[test]
fn lanes_go_side_by_side_and_each_stays_in_order() {
    let mut window = window(&[&[7], &[8], &[7], &[8]]);
    assert_eq!(window.lanes(), 2);
    assert_eq!(start_after(&mut window, &[]), [1, 2]);
    assert_eq!(start_after(&mut window, &[2]), [4]);
    assert_eq!(start_after(&mut window, &[1]), [3]);
}

#[test]
fn delivery_in_two_lanes_waits_for_both_and_holds_both_back() {
    let mut window = window(&[&[7], &[7, 8], &[8], &[9]]);
    assert_eq!(start_after(&mut window, &[]), [1, 4]);
    assert_eq!(start_after(&mut window, &[1]), [2]);
    assert_eq!(start_after(&mut window, &[2]), [3]);
}

#[test]
fn delivery_without_a_lane_goes_alone() {
    let mut window = window(&[&[7], &[8], &[], &[9]]);
    assert_eq!(start_after(&mut window, &[]), [1, 2]);
    assert_eq!(start_after(&mut window, &[1]), [0; 0]);
    assert_eq!(start_after(&mut window, &[2]), [3]);
    assert_eq!(start_after(&mut window, &[3]), [4]);
}

#[test]
fn slot_is_free_again_only_once_its_outcome_is_recorded() {
    let mut window = Window::new(2);
    window.admit(claims(&[&[], &[], &[]]));
    assert_eq!((window.open(), window.open_bytes()), (2, 20));
    start_after(&mut window, &[]);
    let slot = window.finish(DeliveryId(1)).unwrap();
    assert_eq!(window.room(), 0);
    assert_eq!(window.recorded().unwrap().0, slot.0);
    assert_eq!(window.room(), 1);
}

#[test]
fn release_keeps_only_the_sends_in_flight() {
    let mut window = window(&[&[7], &[7], &[7]]);
    assert_eq!(start_after(&mut window, &[]), [1]);
    assert!(window.release_unsent());
    assert!(!window.release_unsent());
    assert_eq!((window.open(), window.room()), (1, 2));
    assert_eq!(start_after(&mut window, &[1]), [0; 0]);
}
