//! What a sender hears over MLLP.

use std::io::{BufReader, Write};
use std::net::TcpStream;
use std::thread;

use super::*;

#[test]
fn a_rejected_order_gets_ae_with_the_reason_and_good_ones_are_queued_in_order() {
    let desk = Desk::start("");
    let mut sender = desk.connect();
    let frames = ["ID1", "BAD2", "LATER3", "ID4"].map(|id| frame(order(id)));
    sender.write(frames.concat());
    let acks = [(); 4].map(|()| sender.read());
    let heard = acks.each_ref().map(|ack| (&*ack.code, &*ack.control_id));
    let expected = [
        ("AA", "ID1"),
        ("AE", "BAD2"),
        ("AR", "LATER3"),
        ("AA", "ID4"),
    ];
    assert_eq!(heard, expected);
    for path in ["MSA-3", "ERR-8"] {
        assert_eq!(field(&acks[1].text, path), "No provider for Quillfeather");
    }
    desk.wait_for_states(&["delivered", "rejected", "rejected", "delivered"]);
    assert_eq!(desk.lab.control_ids(), ["ID1", "ID4"]);
}

#[test]
fn the_reason_is_escaped_and_placed_as_the_senders_version_expects() {
    let script = r#"export default () => reject("a|b^c\rMSA|AA\x1c")"#;
    let desk = Desk::within(Project::new(), script, "respond: transform", "");
    let reason = r"a\F\b\S\c\X0D\MSA\F\AA\X1C\";
    let after_header = |version| {
        let ack = desk.connect().send(order_with("1", version, "X")).text;
        ack.split_once('\r').unwrap().1.to_owned()
    };
    assert_eq!(after_header("2.1"), format!("MSA|AE|1|{reason}\r"));
    let old = format!("MSA|AE|1|{reason}\rERR|^^^207&{reason}&HL70357\r");
    assert_eq!(after_header("2.3"), old);
    let new = format!("MSA|AE|1\rERR|||207^Application error^HL70357|E||||{reason}\r");
    assert_eq!(after_header("2.7"), new);
}

#[test]
fn a_reason_and_a_reply_are_in_the_senders_character_set() {
    let script = r#"export default (message, context) => {
        if (message.get("MSH-10") === "BAD") return reject("Müller 王");
        context.respond("MSH|^~\\&|||||||RSP^K22|R|P|2.5\rMSA|AA\rPID|1||||Müller\r");
    }"#;
    let desk = Desk::within(Project::new(), script, "respond: transform", "");
    let hears = |id, tail, expected: &[u8]| {
        let mut stream = TcpStream::connect(("127.0.0.1", desk.port)).unwrap();
        stream.write_all(&frame(order_with(id, tail, "X"))).unwrap();
        let answer = read_frame(&mut BufReader::new(stream)).unwrap();
        let holds = answer.windows(expected.len()).any(|it| it == expected);
        assert!(holds, "{}", answer.escape_ascii());
    };
    hears("BAD", "2.5||||||8859/1", b"|M\xFCller ?\r");
    hears("BAD", "2.5", "|Müller 王\r".as_bytes());
    hears(
        "Q",
        "2.5||||||8859/1",
        b"8859/1\rMSA|AA|Q\rPID|1||||M\xFCller\r",
    );
}

#[test]
fn a_reply_of_the_script_takes_the_place_of_the_ack_and_cannot_break_its_frame() {
    let script = r#"export default (message, context) => {
        const id = message.get("MSH-10");
        const rsp = (code) => `MSH|^~\\&|||||||RSP^K22|R|P|2.5\nMSA|${code}\n`;
        const replies = { QUERY: rsp("AA"), BAD: rsp("AE"), TEXT: "fine", BREAKS: "a\x1c\r\x0bb" };
        context.respond(replies[id]);
        return id === "BAD" ? reject("Unknown") : null;
    }"#;
    let desk = Desk::within(Project::new(), script, "respond: transform", "");
    let mut sender = desk.connect();
    let broken = sender.send(order("BREAKS"));
    assert_eq!((&*broken.code, &*broken.control_id), ("AA", "BREAKS"));
    let rsp = "MSH|^~\\&|||||||RSP^K22|R|P|2.5\rMSA|";
    assert_eq!(sender.send(order("QUERY")).text, format!("{rsp}AA|QUERY\r"));
    assert_eq!(sender.send(order("BAD")).text, format!("{rsp}AE|BAD\r"));
    assert_eq!(sender.send(order("TEXT")).text, "fine");
    desk.wait_for_states(&["filtered", "filtered", "rejected", "filtered"]);

    let batch = sender.send(["TEXT", "QUERY"].map(order).concat()).text;
    assert!(
        batch.ends_with(&format!("\rMSA|AA|TEXT\r{rsp}AA|QUERY\r")),
        "{batch}"
    );
}

#[test]
fn enhanced_mode_hears_of_a_rejection_in_whichever_ack_it_asks_for() {
    let desk = Desk::start("");
    let mut sender = desk.connect();
    for (id, asked, expected) in [
        ("BAD1", "AL|AL", &["CA", "AE"][..]),
        ("LATER2", "AL|ER", &["CA", "AR"]),
        ("BAD3", "NE|AL", &["AE"]),
        ("BAD4", "ER|ER", &["AE"]),
        ("BAD5", "AL|NE", &["CR"]),
        ("LATER6", "AL|SU", &["CE"]),
        ("BAD7", "NE|NE", &[]),
        ("COUNT8", "AL|AL", &["CA", "AA"]),
        ("ID9", "AL|AL", &["CA", "AA"]),
    ] {
        sender.write(frame(order_with(id, &format!("2.5|||{asked}"), "X")));
        for code in expected {
            let ack = sender.read();
            assert_eq!((&*ack.code, &*ack.control_id), (*code, id));
        }
    }
}

#[test]
fn a_sender_that_reads_one_ack_hears_of_a_rejection_in_that() {
    let desk = Desk::within(Project::new(), SCRIPT, "respond: transform, ack: once", "");
    let answer = desk.connect().send(order_with("BAD1", "2.5|||AL|AL", "X"));
    assert_eq!(answer.code, "CR");
}

#[test]
fn each_message_of_a_batch_has_its_own_answer() {
    let desk = Desk::start(SKIP);
    let orders = ["ID1", "BAD2", "COUNT3", "BAD2"].map(order).concat();
    let answer = desk.connect().send(format!("BHS|^~\\&\r{orders}BTS|4\r"));
    let msas = answer.text.split('\r').filter(|it| it.starts_with("MSA"));
    let rejected = "MSA|AE|BAD2|No provider for Quillfeather";
    let expected = ["MSA|AA|ID1", rejected, "MSA|AA|COUNT3|1", rejected];
    assert_eq!(Vec::from_iter(msas), expected);
    desk.wait_for_states(&["delivered", "rejected", "delivered", "filtered"]);
}

#[test]
fn a_skipped_repeat_gets_the_first_answer_unless_that_asked_for_it() {
    let desk = Desk::start(SKIP);
    let mut sender = desk.connect();
    let first = sender.send(order("COUNT1")).text;
    assert_eq!(sender.send(order("COUNT1")).text, first);
    let codes = desk.codes(&["BAD", "BAD", "LATER", "LATER", "THROWS", "THROWS"]);
    assert_eq!(codes, ["AE", "AE", "AR", "AR", "AE", "AE"]);
    let corrected = sender.send(order_with("BAD", "2.5", "Other"));
    assert_eq!(field(corrected.text, "MSA-3"), "No provider for Other");
    assert_eq!(sender.send(order_with("COUNT1", "2.5", "Other")).code, "AE");
    let states =
        "delivered filtered rejected filtered rejected rejected failed failed rejected failed";
    desk.wait_for_states(&Vec::from_iter(states.split(' ')));
}

#[test]
fn senders_on_several_nodes_each_get_a_number_of_their_own() {
    let cluster = Cluster::shared();
    let channel = "source: { type: mllp, listen: '${PORT}', respond: transform }\n\
                   transform: t.js\ndestinations: []";
    let project = Project::on_postgres(&cluster);
    let project = project.file("t.js", SCRIPT).channel("adt", channel);
    let ports = [free_port(), free_port()];
    let start = |port: u16| project.start_node(&format!("n{port}"), &[("PORT", &port.to_string())]);
    let _nodes = ports.map(start);
    let send_five = |port: u16| {
        let mut sender = MllpClient::connect(port);
        [(); 5].map(|()| {
            field(sender.send(order("COUNT")).text, "MSA-3")
                .parse::<u32>()
                .unwrap()
        })
    };
    let mut numbers = thread::scope(|scope| {
        let senders = [0, 1, 0, 1].map(|node| scope.spawn(move || send_five(ports[node])));
        senders.map(|sender| sender.join().unwrap()).concat()
    });
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(1..=20));
}

#[test]
fn a_destination_named_transform_keeps_its_meaning_and_a_rejection_spares_it() {
    let (lab, port) = (MllpReceiver::accepting(), free_port());
    let channel = format!(
        "source: {{ type: mllp, listen: {port}, respond: transform }}\ntransform: t.js\n\
         destinations: [{{ name: transform, type: mllp, address: '{}' }}]",
        lab.address()
    );
    let project = Project::new().file("t.js", SCRIPT).channel("adt", &channel);
    let _engine = project.start();
    let mut sender = MllpClient::connect(port);
    assert_eq!(sender.send(order("COUNT1")).text, ack("AA", "COUNT1"));
    let refused = sender.send(order("BAD2")).text;
    assert_eq!(field(refused, "ERR-8"), "No provider for Quillfeather");
    assert_eq!(lab.control_ids(), ["COUNT1"]);
}

#[test]
fn check_names_what_respond_lacks() {
    for (source, advice) in [
        ("respond: transform", "no `transform` to give the answer"),
        ("respondTimeout: 2s", "only with `respond: transform`"),
        ("respond: transform, ack: always", "leave `ack` out"),
    ] {
        let channel = format!("source: {{ type: mllp, listen: 2575, {source} }}\ndestinations: []");
        let checked = Project::new().channel("adt", &channel).run(&["check"]);
        checked.exits(3).says(advice);
    }
}
