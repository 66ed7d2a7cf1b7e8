//! The cases for a look-up. Its channel takes messages by MLLP, and posts each answer.

use serde_json::Value;

use super::fixture::*;
use super::site::Site;
use crate::harness::*;

macro_rules! tests {
    ($peer:ty) => {
        crate::conformance::lookup::tests!($peer:
            each_message_gets_its_own_answer_in_order
            messages_wait_for_a_peer_that_is_down
            slow_peer_is_an_outage_and_its_late_answer_goes_to_nobody
            wrong_credentials_are_named_and_lose_no_message
            question_that_can_never_be_answered_fails_only_its_message
        );
    };
    ($peer:ty: $($case:ident)*) => {
        $(#[test]
        fn $case() {
            crate::conformance::lookup::$case::<$peer>();
        })*
    };
}
pub(super) use tests;

const CONNECTION_TEST: &[&str] = &["lookup", "test", "feed/peer"];
/// Every argument starts so, which lets one search find a leak of any.
const KEY: &str = "SECRETKEY";
const TRANSFORM: &str = r#"
export default async (message, context) => {
  const key = message.get("PID-3") || undefined;
  return { key, answer: await context.lookup("peer", { key }) };
}"#;

struct Asking<P> {
    site: Site<P>,
    lab: HttpReceiver,
}

impl<P: LookupPeer> Asking<P> {
    fn new() -> Self {
        let (site, lab) = (Site::<P>::new(), HttpReceiver::accepting());
        site.project.write("ask.js", TRANSFORM);
        Self { site, lab }
    }

    /// `more` holds further keys of the look-up.
    fn configure(&self, credentials: Credentials, more: &str) {
        let source = format!("type: mllp, listen: {}", self.site.port);
        let destination = format!("type: http, url: '{}'", self.lab.url("/"));
        let lookup = self.site.peer.lookup(credentials);
        let rest = format!("transform: ask.js\nlookups: {{ peer: {{ {lookup}, {more} }} }}");
        self.site.write_channel(&source, &destination, &rest);
    }

    fn start(&self, credentials: Credentials, more: &str) -> Engine {
        self.configure(credentials, more);
        self.site.project.start()
    }

    #[track_caller]
    fn send(&self, keys: &[String]) {
        let mut sender = MllpClient::connect(self.site.port);
        for key in keys {
            let message = hl7("ADT^A08", "ID", &[&format!("PID|1||{key}")]);
            assert_eq!(sender.send(message).code, "AA");
        }
    }

    #[track_caller]
    fn assert_answered(&self, keys: &[String]) {
        let posted = self.lab.wait_for(keys.len());
        assert_eq!(posted.len(), keys.len());
        for (request, key) in posted.iter().zip(keys) {
            let output = request.json();
            assert_eq!(output["key"], *key, "out of order");
            assert!(output["answer"].to_string().contains(key), "{output}");
        }
    }

    #[track_caller]
    fn assert_no_argument_is_shown(&self, engine: &Engine) {
        let listed = self.site.project.run(&["messages", "--json"]).text();
        let health = engine.health().to_string();
        for shown in [listed, health, engine.metrics(), engine.log()] {
            assert!(!shown.contains(KEY), "an argument is in:\n{shown}");
        }
    }
}

fn keys(count: usize) -> Vec<String> {
    Vec::from_iter((1..=count).map(|number| format!("{KEY}{number:02}")))
}

fn outage(engine: &Engine) -> Value {
    engine.channel("feed")["lookups"][0]["outage"].clone()
}

#[track_caller]
fn wait_for_outage(engine: &Engine) {
    eventually("health says why", || !outage(engine).is_null());
}

pub fn each_message_gets_its_own_answer_in_order<P: LookupPeer>() {
    let asking = Asking::<P>::new();
    let engine = asking.start(Credentials::Right, "concurrency: 4");
    let project = &asking.site.project;
    project.run(CONNECTION_TEST).succeeds().says("passed");
    let mut keys = keys(20);
    keys[1] += " Åström 'said' 100%; --";
    asking.send(&keys);
    asking.assert_answered(&keys);
    asking.site.assert_not_told_of_wrong_credentials(&engine);
}

pub fn messages_wait_for_a_peer_that_is_down<P: LookupPeer>() {
    let asking = Asking::<P>::new();
    let (site, keys) = (&asking.site, keys(3));
    let engine = asking.start(Credentials::Right, "");
    asking.send(&keys[..1]);
    asking.assert_answered(&keys[..1]);

    site.set_reachable(false);
    asking.send(&keys[1..]);
    wait_for_outage(&engine);
    site.project.run(CONNECTION_TEST).exits(1);
    site.assert_secret_is_not_shown(&engine);
    asking.assert_no_argument_is_shown(&engine);

    site.set_reachable(true);
    asking.assert_answered(&keys);
    eventually_eq(|| outage(&engine), Value::Null);
}

pub fn slow_peer_is_an_outage_and_its_late_answer_goes_to_nobody<P: LookupPeer>() {
    let (asking, keys) = (Asking::<P>::new(), keys(3));
    let engine = asking.start(Credentials::Right, "timeout: 1s");
    asking.send(&keys[..1]);
    asking.assert_answered(&keys[..1]);

    let gate = asking.site.peer.proxy().expect("a proxy").gate();
    asking.send(&keys[1..]);
    wait_for_outage(&engine);
    drop(gate);
    asking.assert_answered(&keys);
}

pub fn wrong_credentials_are_named_and_lose_no_message<P: LookupPeer>() {
    if !applies::<P>(Case::Credentials) {
        return;
    }
    let (asking, keys) = (Asking::<P>::new(), keys(2));
    let engine = asking.start(Credentials::Wrong, "");
    asking.send(&keys);
    asking.site.wait_until_told_of_wrong_credentials(&engine);
    asking.site.assert_secret_is_not_shown(&engine);
    let tested = asking.site.project.run(CONNECTION_TEST);
    tested.never_says(&asking.site.peer.secret());

    asking.configure(Credentials::Right, "");
    engine.reload();
    asking.assert_answered(&keys);
}

pub fn question_that_can_never_be_answered_fails_only_its_message<P: LookupPeer>() {
    let asking = Asking::<P>::new();
    let engine = asking.start(Credentials::Right, "maxSize: 2KiB, concurrency: 1");
    let (oversize, missing, good) = (KEY.repeat(1000), String::new(), keys(1));
    asking.send(&[oversize, missing, good[0].clone()]);
    asking.assert_answered(&good);

    let project = &asking.site.project;
    project.wait_for_states(&["failed", "failed", "delivered"]);
    for (id, words) in [("1", "is over 2KiB"), ("2", "`key` is missing")] {
        let shown = project.run(&["messages", "show", id]);
        shown.says("look-up \"peer\"").says(words);
    }
    assert_eq!(outage(&engine), Value::Null);
    asking.assert_no_argument_is_shown(&engine);
}
