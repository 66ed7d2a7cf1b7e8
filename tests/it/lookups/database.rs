use super::*;

fn asking(database: &PostgresDatabase, query: &str) -> Site {
    let url = database.url();
    Site::new(&format!(
        "type: postgres, url: '{url}', query: {}, parameters: ['{{key}}']",
        json!(query)
    ))
}

#[test]
fn rows_keep_their_order_their_digits_and_their_times() {
    let database = Cluster::shared().database();
    database.session().execute(
        "CREATE TABLE doses (mrn text, id bigint, dose numeric, at timestamp, scan bytea);
         INSERT INTO doses VALUES ('P1', 1, NULL, NULL, NULL),
           ('P1', 9007199254740993, 1.500, '2025-01-02 03:04:05.678901', 'abc')",
    );
    let query = "SELECT id, dose, at, scan FROM doses WHERE mrn = $1 ORDER BY id DESC;";
    let site = asking(&database, query);
    let _engine = site.project.start();
    let rows = r#"{"answer":[
        {"id":9007199254740993,"dose":1.500,"at":"2025-01-02T03:04:05.678901","scan":"YWJj"},
        {"id":1,"dose":null,"at":null,"scan":null}]}"#;
    let rows = String::from_iter(rows.split_whitespace());
    assert_eq!(site.output_for(json!({ "key": "P1" })), rows);
    for nobody in [json!("' OR '1'='1"), json!(null), json!("")] {
        assert_eq!(site.answer_to(json!({ "key": nobody })), json!([]));
    }
}

#[test]
fn rejected_value_or_too_many_rows_fail_one_message_and_the_servers_words_are_sealed() {
    let database = Cluster::shared().database();
    let site = asking(&database, "SELECT generate_series(1, $1::int) AS n");
    let engine = site.project.start();
    let error = site.failure_of(json!({ "key": "Sample" }));
    assert_says(&error, "a value does not fit its type");
    assert!(!(error + &engine.log()).contains("Sample"));
    let shown = site.project.show_content(1);
    assert_says(
        &shown["content"]["error"].to_string(),
        "invalid input syntax",
    );

    assert_says(&site.failure_of(json!({ "key": 200_000 })), "over 1MiB");
    assert_eq!(site.answer_to(json!({ "key": 1 })), json!([{ "n": 1 }]));
}

#[test]
fn query_that_does_not_fit_is_an_outage_and_none_can_write() {
    let database = Cluster::shared().database();
    let site = asking(&database, "SELECT next_id($1)");
    let engine = site.project.start();
    let tested = site.project.run(&["lookup", "test", "feed/peer"]);
    tested.exits(1).says("next_id").says("does not exist");
    site.send(json!({ "key": 1 }));
    wait_for_outage(&engine, "does not accept `query`");

    let session = database.session();
    let define = |body: &str| {
        let head = "CREATE OR REPLACE FUNCTION next_id(int) RETURNS bigint LANGUAGE sql";
        session.execute(&format!("{head} AS $$ {body} $$"));
    };
    session.execute("CREATE SEQUENCE ids");
    define("SELECT nextval('ids')");
    wait_for_outage(&engine, "may only read");
    define("SELECT 7::bigint");
    assert_eq!(site.lab.wait_for(1)[0].json()["answer"][0]["next_id"], 7);
}

#[test]
fn connection_is_reused_and_one_that_the_server_ended_costs_no_outage() {
    let database = Cluster::shared().database();
    let site = asking(&database, "SELECT pg_backend_pid() AS pid, $1::int AS key");
    let engine = site.project.start();
    let pid = |key: u32| site.answer_to(json!({ "key": key }))[0]["pid"].clone();
    let first = pid(1);
    assert_eq!(pid(2), first);
    let end = format!("SELECT pg_terminate_backend({first}, 60000)");
    database.session().execute(&end);
    assert_ne!(pid(3), first);
    let outages = engine.metric("pathways_lookups_total", &["outcome=\"outage\""]);
    assert_eq!(outages, 0.0);
}
