use super::*;

fn asking(server: &MllpReceiver, more: &str) -> Site {
    let message = json!("MSH|^~\\&|HUB||MPI||||QBP^Q22||P|2.5\nQPD|Q22|T1|@PID.3.1^{key}\nRCP|I\n");
    let address = server.address();
    Site::new(&format!(
        "type: mllp, address: '{address}', message: {message}, {more}"
    ))
}

fn response(code: &str, control_id: &str, name: &str) -> String {
    let segments = [
        format!("MSA|{code}|{control_id}"),
        format!("PID|||1||{name}"),
    ];
    hl7("RSP^K22", "R1", &[&segments[0], &segments[1]])
}

#[test]
fn argument_stays_one_value_and_each_query_has_its_own_control_id() {
    let server = MllpReceiver::scripted(|_, _| Reply::Code("AE"));
    let site = asking(&server, "");
    let _engine = site.project.start();
    assert_eq!(
        site.answer_to(json!({ "key": "1|^~&\rZZZ\u{1c}" }))["code"],
        "AE"
    );
    site.answer_to(json!({ "key": 2 }));
    let query = &server.messages()[0];
    let (header, rest) = query.split_once('\r').unwrap();
    let escaped = "1\\F\\\\S\\\\R\\\\T\\\\X0D\\ZZZ\\X1C\\";
    assert_eq!(rest, format!("QPD|Q22|T1|@PID.3.1^{escaped}\rRCP|I\r"));
    assert_eq!(field(header, "MSH-7").len(), 19);
    let ids = server.control_ids();
    assert!(ids[0].len() == 20 && ids[0] != ids[1]);
    assert_eq!(server.server.connections(), 1);
}

#[test]
fn only_the_response_that_names_the_query_is_its_answer() {
    let server = MllpReceiver::scripted(|query, before| {
        let id = field(query, "MSH-10");
        match before {
            0 => Reply::Message(response("AA", "ANOTHER", "Wrong")),
            1 => Reply::Code("AR"),
            _ => Reply::Pieces(vec![
                frame(ack("CA", &id)),
                frame(response("AA", &id, "Right")),
            ]),
        }
    });
    let site = asking(&server, "");
    let _engine = site.project.start();
    let answer = site.answer_to(json!({ "key": 1 }));
    assert_eq!(field(answer["body"].as_str().unwrap(), "PID-5"), "Right");
}

#[test]
fn charset_applies_both_ways_and_a_listed_code_is_an_answer() {
    let server = MllpReceiver::scripted(|query, _| {
        let text = response("AR", &field(query, "MSH-10"), "Åse");
        Reply::Pieces(vec![frame(Vec::from_iter(text.chars().map(|it| it as u8)))])
    });
    let site = asking(&server, "charset: iso-8859-1, answers: [AR]");
    let _engine = site.project.start();
    let answer = site.answer_to(json!({ "key": "Ø" }));
    assert_eq!(answer["code"], "AR");
    assert_eq!(field(answer["body"].as_str().unwrap(), "PID-5"), "Åse");
    assert!(server.bytes()[0].contains(&0xd8));
    assert_says(&site.failure_of(json!({ "key": "王" })), "lookup-argument");
}

#[test]
fn query_with_no_value_at_all_is_not_sent() {
    let server = MllpReceiver::accepting();
    let site = asking(&server, "");
    let _engine = site.project.start();
    assert_says(&site.failure_of(json!({ "key": "" })), "would widen");
    assert!(server.messages().is_empty());
}
