use super::*;

const SCRIPT: &str = r#"
export default async function ({ key }, context) {
  const { body } = await context.lookup("peer", { key });
  console.warn("told", body.name, "\nlook-up forged: \u001b[2J");
  context.table("wards").get("nowhere");
  await context.sharedState.increment("count");
  await context.state.set("last", key, { keep: "30d" });
  if (key === "throw") throw new Error("no");
  return key === "reject" ? reject("Unknown patient", { status: 409 }) : body;
}"#;

fn site(server: &HttpReceiver) -> Site {
    let site = Site::new(&by_key(server, ""));
    site.project.write("ask.js", SCRIPT);
    site.project
        .write("tables/wards.csv", "code,name\n4W,West\n");
    site
}

fn index() -> HttpReceiver {
    HttpReceiver::scripted(|_, before| {
        Response::status(200).body(format!(r#"{{"name":"Sample{before}","dose":1.50}}"#))
    })
}

#[test]
fn record_is_shown_only_with_content_and_a_fresh_replay_adds_to_it() {
    let server = index();
    let site = site(&server);
    let (project, engine) = (&site.project, site.project.start());
    site.output_for(json!({ "key": "P1" }));
    project.wait_for_states(&["delivered"]);
    let shown = project.run(&["messages", "show", "1", "--json"]);
    shown.never_says("Sample").never_says("P1");
    assert!(!engine.log().contains("Sample"));

    project.run(&["replay", "1", "--fresh"]).succeeds();
    let shown = project.run(&["messages", "show", "1", "--content"]);
    (shown.succeeds().says("\nrecord when received, at "))
        .says("\n  transform\n    look-up peer {\"key\":\"P1\"}:")
        .says(r#""body":{"name":"Sample0","dose":1.50}"#)
        .says("\n    log warn:\n      told Sample0 \n      look-up forged")
        .says("\n    table wards \"nowhere\" (not found)\n")
        .says("\n    sharedState.increment \"count\": 1\n")
        .says("\n    state.set \"last\" (kept for 30d): \"P1\"\n")
        .says(", asking anew, at ")
        .says("\"count\" (done in an earlier run, and not again): 1")
        .never_says("\u{1b}");

    let content = project.show_content(1)["content"].take();
    let asked = |run: usize| &content["record"][run]["calls"][0]["entries"][0];
    assert_eq!(asked(0)["kind"], "lookup");
    assert_says(asked(0)["value"].as_str().unwrap(), "Sample0");
    assert_says(asked(1)["value"].as_str().unwrap(), "Sample1");
    assert_eq!(content["logs"][0]["level"], "warn");
    assert_says(content["logs"][1]["text"].as_str().unwrap(), "told Sample1");
    let views = project.json(&["audit", "--action", "view-content"]);
    assert_eq!(views["entries"].as_array().unwrap().len(), 2);
}

#[test]
fn record_shows_why_a_message_failed_or_was_rejected() {
    let server = index();
    let site = site(&server);
    let _engine = site.project.start();
    site.send(json!({ "key": "throw" }));
    site.send(json!({ "key": "reject" }));
    site.project.wait_for_states(&["failed", "rejected"]);
    let show = |id| site.project.run(&["messages", "show", id, "--content"]);
    show("1").says("transform (failed, so it").says("Sample");
    show("2").says("rejection 409: Unknown patient");
}
