//! Imported channels at work, against real peers.

use serde_json::json;

use super::export::*;
use crate::harness::*;

const AFTER_SOURCE: &str = "Auto-generate (After source transformer)";

fn listening(response: &str) -> (u16, Connector) {
    let port = free_port();
    (port, Connector::listener("TCP Listener", port, response))
}

#[test]
fn the_sender_gets_mirths_one_ack_and_the_receiver_the_bytes_whatever_msh_18_says() {
    let (lab, (port, source)) = (MllpReceiver::accepting(), listening(AFTER_SOURCE));
    let source = source
        .rule("return msg.MSH['MSH.10']['MSH.10.1'] != 'SKIP';")
        .step("if (msg.MSH['MSH.10']['MSH.10.1'] == 'BAD') throw 'no';");
    let export = channel(
        "a",
        source,
        &[Connector::mllp_sender("Lab", lab.port())],
        "",
    );
    let project = live(Project::new(), &[&export]);
    let _engine = project.start();

    let message =
        |id| hl7("ADT^A01", id, &["PID|1||||Müller\\T\\"]).replace("|2.5", "|2.5|||AL|AL||8859/1");
    let mut sender = MllpClient::connect(port);
    let acks = ["SKIP", "BAD", "OK"].map(|id| sender.send(message(id)));
    assert_eq!(acks.each_ref().map(|it| &*it.code), ["AR", "AE", "AA"]);
    assert_eq!(field(&acks[0].text, "MSA-3"), "Message Rejected.");
    assert_eq!(lab.wait_for(1), [message("OK")]);
    project.wait_for_states(&["filtered", "failed", "delivered"]);
}

#[test]
fn a_chain_shares_its_map_and_stops_at_an_error_that_other_chains_survive() {
    let (port, source) = listening(AFTER_SOURCE);
    let writer = |name| Connector::file_writer(name, "${way};");
    let destinations = [
        writer("first").step("$c('way', $('way') + '-first');"),
        writer("second"),
        writer("broken").step("null.x;"),
        writer("never"),
        writer("other").in_new_chain(),
        writer("removed"),
    ];
    let source = source.step("$c('way', 'source'); destinationSet.remove('removed');");
    let project = live(Project::new(), &[&channel("a", source, &destinations, "")]);
    let _engine = project.start();
    MllpClient::connect(port).send(adt("1"));
    wait_for_file(&project, "first", "source-first;");
    wait_for_file(&project, "second", "source-first;");
    wait_for_file(&project, "other", "source;");
    project.wait_for_states(&["failed"]);
    assert_eq!(
        project.file_names("out"),
        ["first.txt", "other.txt", "second.txt"]
    );
}

#[test]
fn global_maps_start_from_the_deploy_script_and_outlast_a_restart() {
    let (port, source) = listening(AFTER_SOURCE);
    let deploy = "$gc('n', 10); $g('seen', new java.util.ArrayList()); $g('f', function () { return 'f'; });";
    let step = "$gc('n', $gc('n') + 1); $g('seen').add('x'); $c('made', $g('f')());";
    let writer = Connector::file_writer("count", "${n} ${seen} ${made};");
    let export = channel(
        "a",
        source.step(step),
        &[writer],
        &text("deployScript", deploy),
    );
    let project = live(Project::new(), &[&export]);
    for expected in ["11.0 [x] f;", "11.0 [x] f;12.0 [x, x] f;"] {
        let mut engine = project.start();
        MllpClient::connect(port).send(adt("1"));
        wait_for_file(&project, "count", expected);
        engine.stop();
    }
}

#[test]
fn channel_writers_and_the_router_reach_other_channels_with_their_source_maps() {
    let (port, source) = listening(AFTER_SOURCE);
    let source =
        source.step("$c('ward', 'ICU'); router.routeMessage(msg ? 'c' : 'b', 'routed é');");
    let writer = Connector::channel_writer("Next", "id-b")
        .with("<mapVariables><string>ward</string></mapVariables>");
    let exports = [
        channel("a", source, &[writer], ""),
        channel(
            "b",
            Connector::reader(),
            &[Connector::file_writer("b", "${ward} ${sourceChannelId}")],
            "",
        ),
        channel(
            "c",
            listening("None").1.raw(),
            &[Connector::file_writer("c", ENCODED).raw()],
            "",
        ),
    ];
    let project = live(Project::new(), &exports.each_ref().map(String::as_str));
    let _engine = project.start();
    MllpClient::connect(port).send(adt("1"));
    wait_for_file(&project, "b", "ICU id-a");
    wait_for_file(&project, "c", "routed é");
}

#[test]
fn a_later_destination_gets_what_the_response_transformer_took_from_the_reply() {
    let registry =
        HttpReceiver::scripted(|_, _| Response::status(201).json(&json!({ "id": "E7" })));
    let (port, source) = listening(AFTER_SOURCE);
    let sender =
        Connector::http_sender("Registry", &registry.url("/patients/${mrn}"), "mrn=${mrn}")
            .with(&format!(
                "<headers>{}</headers>",
                entry("X-Mrn", "m ${mrn}")
            ))
            .response_step("$c('id', JSON.parse(msg).id + $('responseStatusCode'));");
    let destinations = [
        sender,
        Connector::file_writer("id", "${mrn} ${id} ${d1.status}"),
    ];
    let source = source.step("$c('mrn', msg.PID['PID.3']['PID.3.1'].toString());");
    let project = live(Project::new(), &[&channel("a", source, &destinations, "")]);
    let _engine = project.start();
    MllpClient::connect(port).send(adt("1"));
    wait_for_file(&project, "id", "P1 E7201 SENT");
    let request = registry.wait_for(1).remove(0);
    assert_eq!(
        (&*request.target, &*request.text()),
        ("/patients/P1", "mrn=P1")
    );
    assert_eq!(request.header("x-mrn"), Some("m P1"));
    assert_eq!(
        request.header("content-type"),
        Some("text/plain; charset=UTF-8")
    );
}

#[test]
fn a_response_transformer_can_fail_a_delivery_that_the_receiver_took() {
    let (lab, (port, source)) = (MllpReceiver::accepting(), listening(AFTER_SOURCE));
    let step = "if (msg.indexOf('MSA|AA|BAD') >= 0) responseStatus = ERROR;";
    let sender = Connector::mllp_sender("Lab", lab.port()).response_step(step);
    let project = live(Project::new(), &[&channel("a", source, &[sender], "")]);
    let _engine = project.start();
    for id in ["BAD", "OK"] {
        MllpClient::connect(port).send(adt(id));
    }
    project.wait_for_states(&["failed", "delivered"]);
}

#[test]
fn an_http_listener_answers_a_get_with_what_a_javascript_writer_returns() {
    let port = free_port();
    let answer = texts(&[
        ("contextPath", "api"),
        ("responseStatusCode", "${code}"),
        ("responseContentType", "text/csv"),
    ]);
    let source = Connector::listener("HTTP Listener", port, "d1")
        .with(&answer)
        .raw();
    let script = "$c('code', '201');\nreturn [$('method'), $('parameters').getParameter('q'), $('headers').getHeader('X-Site')].join();";
    let writer = Connector::new("JavaScript Writer", "Answer", &[("script", script)]).raw();
    let project = live(Project::new(), &[&channel("a", source, &[writer], "")]);
    let _engine = project.start();
    let request = http_client().get(format!("http://127.0.0.1:{port}/api/x?q=a+b"));
    let response = request.header("x-site", "north").send().unwrap();
    assert_eq!(response.status(), 201);
    assert_eq!(
        response.headers()["content-type"],
        "text/csv; charset=UTF-8"
    );
    assert_eq!(response.text().unwrap(), "GET,a b,north");
}

#[test]
fn a_file_is_read_whole_and_written_in_the_writers_character_set_over_the_last_one() {
    let folder = [
        ("scheme", "FILE"),
        ("host", "in"),
        ("fileFilter", "*.txt"),
        ("afterProcessingAction", "DELETE"),
    ];
    let timing = "<pollConnectorProperties><pollingFrequency>50</pollingFrequency></pollConnectorProperties>";
    let age = texts(&[("checkFileAge", "true"), ("fileAge", "10")]);
    let source = Connector::new("File Reader", "sourceConnector", &folder)
        .with(timing)
        .with(&age);
    let place = [
        ("scheme", "FILE"),
        ("host", "out"),
        ("outputPattern", "${originalFilename}"),
    ];
    let content = texts(&[("template", ENCODED), ("charsetEncoding", "ISO-8859-1")]);
    let writer = Connector::new("File Writer", "Copy", &place).with(&content);
    let project = live(
        Project::new(),
        &[&channel("a", source.raw(), &[writer.raw()], "")],
    );
    project.write("out/a.txt", "older");
    project.write("in/a.txt", "é€\nsecond\n");
    let _engine = project.start();
    project.wait_for_states(&["delivered"]);
    assert_eq!(
        std::fs::read(project.path("out/a.txt")).unwrap(),
        b"\xE9?\nsecond\n"
    );
}

#[test]
fn a_scripts_query_is_a_look_up_and_a_database_writer_keeps_an_empty_value() {
    let database = Cluster::shared().database();
    let session = database.session();
    session.execute(
        "create table wards (mrn text, ward text); insert into wards values ('P1', 'ICU')",
    );
    let (port, source) = listening(AFTER_SOURCE);
    let step = "var db = DatabaseConnectionFactory.createDatabaseConnection('org.postgresql.Driver', 'jdbc:postgresql://db.test/a', 'ann', 'hush');
        try {
          var rows = db.executeCachedQuery('select ward from wards where mrn = ?', [msg.PID['PID.3']['PID.3.1'].toString()]);
          $c('ward', rows.next() ? rows.getString(1) : 'none');
        } catch (e) { $c('ward', 'caught'); } finally { db.close(); }
        db.executeCachedQuery(\"select 1 from wards where ward = '\" + $('ward') + \"'\").next() || null.x;
        $c('empty', '');";
    let properties = [
        ("url", "jdbc:postgresql://db.test/a"),
        ("query", "insert into wards values (${empty}, ${ward})"),
    ];
    let writer = Connector::new("Database Writer", "Db", &properties);
    let project = (Project::new().env("A__PASSWORD", "unused"))
        .env("A__DATABASE_URL", &database.url())
        .env("A__DB_URL", &database.url());
    let project = live(project, &[&channel("a", source.step(step), &[writer], "")]);
    let _engine = project.start();
    MllpClient::connect(port).send(adt("1"));
    eventually_eq(
        || session.texts("select ward from wards where mrn = ''"),
        ["ICU"],
    );
}

#[test]
fn a_database_reader_gives_each_row_as_mirths_xml_and_marks_it() {
    let database = Cluster::shared().database();
    let session = database.session();
    session.execute(
        "create table orders (id int, note text, at timestamp, gone text, sent bool default false);
         insert into orders values (7, 'a<b', '2025-01-02 03:04:05')",
    );
    let properties = [
        ("url", "jdbc:postgresql://db.test/a"),
        (
            "select",
            "select id, note, at, gone from orders where not sent",
        ),
        ("update", "update orders set sent = true where id = ${id}"),
        ("updateMode", "3"),
    ];
    let source = Connector::new("Database Reader", "sourceConnector", &properties).raw();
    let export = channel(
        "a",
        source,
        &[Connector::file_writer("rows", ENCODED).raw()],
        "",
    );
    let project = live(
        Project::new().env("A__SOURCE_URL", &database.url()),
        &[&export],
    );
    let _engine = project.start();
    let expected = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"no\"?>\n<result>\n    <id>7</id>\n    \
                    <note>a&lt;b</note>\n    <at>2025-01-02 03:04:05.0</at>\n</result>\n";
    wait_for_file(&project, "rows", expected);
    eventually_eq(|| session.count("orders where sent"), 1);
}

#[test]
fn delimited_batches_are_split_by_record_or_by_a_column() {
    let by_record = [("splitType", "Record"), ("batchSkipRecords", "1")];
    let by_column = [
        ("splitType", "Grouping_Column"),
        ("batchGroupingColumn", "column2"),
    ];
    let cases = [
        (by_record, json!(["1,a\n", "\"2\n\",a\n", "3,b"])),
        (by_column, json!(["n,k\n", "1,a\n\"2\n\",a\n", "3,b"])),
    ];
    for (settings, expected) in cases {
        let writer = Connector::channel_writer("Out", "none").raw();
        let export = channel(
            "a",
            Connector::reader().in_batches(&settings),
            &[writer],
            "",
        );
        let project =
            live(Project::new(), &[&export]).file("batch", "n,k\r\n1,a\r\n\"2\n\",a\n3,b");
        let tried = project.json(&["try", "a", "batch"]);
        let outputs = tried["messages"][0]["outputs"].as_array().unwrap();
        assert_eq!(
            json!(Vec::from_iter(outputs.iter().map(|it| &it["body"]))),
            expected
        );
    }
}

#[test]
fn scripts_get_the_very_text_that_was_sent() {
    let (port, source) = listening("None");
    let latin_1 = text("charsetEncoding", "ISO-8859-1");
    let writer = Connector::file_writer("raw", "${raw}").with(&latin_1);
    let source = source
        .with(&latin_1)
        .step("$c('raw', connectorMessage.getRawData());");
    let project = live(Project::new(), &[&channel("a", source, &[writer], "")]);
    let _engine = project.start();
    let sent = [
        &b"\n"[..],
        adt("1").replace('\r', "\n").as_bytes(),
        b"NTE|\x80\xE9 ",
    ]
    .concat();
    MllpClient::connect(port).write(frame(&sent));
    project.wait_for_states(&["delivered"]);
    assert_eq!(std::fs::read(project.path("out/raw.txt")).unwrap(), sent);
}
