use super::*;

fn at_port(port: u16) -> String {
    format!("type: http, url: 'http://127.0.0.1:{port}/{{key}}'")
}

fn alerting(hook: &HttpReceiver, rule: &str) -> String {
    let recipient = format!("{{ name: hook, type: webhook, url: '{}' }}", hook.url("/"));
    format!("alerts: {{ recipients: [{recipient}], rules: [{{ {rule} }}] }}")
}

#[test]
fn status_metrics_and_the_rules_for_queues_name_a_look_up_that_is_down() {
    let (hook, port) = (HttpReceiver::accepting(), free_port());
    let project = Project::new().settings(&alerting(&hook, "queueAge: 1s, queueDepth: 2"));
    let site = Site::in_project(project, &at_port(port));
    let engine = site.project.start();
    site.send(json!({ "key": 1 }));
    site.send(json!({ "key": 2 }));
    wait_for_outage(&engine, "nothing listens");
    assert_eq!(engine.health()["status"], "degraded");
    assert_eq!(engine.metric("pathways_lookup_up", &["peer"]), 0.0);
    (site.project.run(&["status"]))
        .says("feed: messages wait for look-up \"peer\": nothing listens")
        .says("pathways lookup test feed/peer");
    let mut kinds = Vec::new();
    for notice in hook.wait_for(2) {
        let alert = notice.json()["data"].take();
        assert_says(&alert["summary"].to_string(), "the look-up peer");
        assert_says(&alert["hint"].to_string(), "pathways lookup test feed/peer");
        kinds.push(alert["kind"].as_str().unwrap().to_owned());
    }
    kinds.sort();
    assert_eq!(kinds, ["lookupDown", "queueDepth"]);

    let _server = HttpReceiver::accepting_at(Endpoint::port(port));
    site.lab.wait_for(2);
    eventually_eq(|| engine.health()["status"].clone(), "ok");
    assert_eq!(engine.metric("pathways_lookup_up", &["peer"]), 1.0);
    let notices = hook.wait_for(4);
    assert!(
        notices[2..]
            .iter()
            .all(|it| it.json()["type"] == "alert.ended")
    );
}

#[test]
fn every_node_knows_of_the_outage_that_one_has() {
    let hook = HttpReceiver::accepting();
    let project = Project::on_postgres(&Cluster::shared());
    let project = project.settings(&alerting(&hook, "lookupDown: 1s"));
    let site = Site::in_project(project, &at_port(free_port()));
    let other_port = free_port().to_string();
    let nodes = [
        site.project.start_node("a", &[]),
        site.project.start_node("b", &[("PORT", &other_port)]),
    ];
    site.send(json!({ "key": 1 }));
    for node in &nodes {
        wait_for_outage(node, "nothing listens");
    }
    (site.project.run(&["status"])).says("feed: messages wait on node ");
    assert_says(&hook.wait_for(1)[0].text(), "Cause: on node ");
}

#[test]
fn server_that_hangs_is_reported_although_the_sender_gives_up_before_the_timeout() {
    let server = MllpReceiver::scripted(|_, _| Reply::Silence);
    let (port, address) = (free_port(), server.address());
    let channel = format!(
        "source: {{ type: mllp, listen: {port}, respond: transform, respondTimeout: 3s }}
lookups: {{ peer: {{ type: mllp, address: '{address}', message: 'MSH|^~\\&|||||||QBP', timeout: 1m }} }}
transform: ask.js
destinations: []"
    );
    let script = r#"export default (_, context) => context.lookup("peer")"#;
    let project = Project::new().file("ask.js", script);
    let project = project.channel("feed", &channel);
    let engine = project.start();
    assert_eq!(MllpClient::connect(port).send(adt("ID1")).code, "AR");
    wait_for_outage(&engine, "no answer came");
}

#[test]
fn sender_that_awaits_a_destinations_reply_is_told_to_send_again() {
    let (port, lab) = (free_port(), MllpReceiver::accepting());
    let channel = format!(
        "source: {{ type: mllp, listen: {port}, respond: lab }}
lookups: {{ peer: {{ {} }} }}
transform: ask.js
destinations: [{{ name: lab, type: mllp, address: '{}', timeout: 1s }}]",
        at_port(free_port()),
        lab.address()
    );
    let script = r#"export default async (message, context) =>
        await context.lookup("peer", { key: 1 }) && message"#;
    let project = Project::new().file("ask.js", script);
    let project = project.channel("feed", &channel);
    let _engine = project.start();
    assert_eq!(MllpClient::connect(port).send(adt("ID1")).code, "AR");
    let failure = &project.json(&["failures", "list"])["failures"][0];
    assert_eq!(failure["reason"], "not-answered");
    assert_eq!(failure["replay"], "owner-managed");
}
