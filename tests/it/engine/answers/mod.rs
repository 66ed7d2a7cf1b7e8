//! `respond: transform`: a sender that is answered by the channel's transform.

mod http;
mod rejected;
mod replies;
mod trouble;

use super::*;

/// What it does depends on the start of MSH-10.
const SCRIPT: &str = r#"export default async (message, context) => {
    const id = message.get("MSH-10");
    if (id.startsWith("BAD")) return reject(`No provider for ${message.get("PID-5.1")}`);
    if (id.startsWith("LATER")) return reject("Try later", { code: "AR" });
    if (id.startsWith("THROWS")) throw new Error(`no ward for ${message.get("PID-5.1")}`);
    if (id.startsWith("COUNT")) {
        const number = await context.state.increment("count");
        context.respond(`MSH|^~\\&|||||||RSP^K22|R${number}|P|2.5\nMSA|AA||${number}\n`);
    }
    return message;
}"#;

const SKIP: &str = "duplicates: { key: [MSH-10], action: skip }";

/// A channel `adt` that takes MLLP, runs `t.js`, and forwards to `lab`.
struct Desk {
    engine: Engine,
    project: Project,
    lab: MllpReceiver,
    port: u16,
}

impl Desk {
    fn start(more: &str) -> Self {
        Self::within(Project::new(), SCRIPT, "respond: transform", more)
    }

    /// `source` is added to the source's keys, and `more` to the channel's.
    fn within(project: Project, script: &str, source: &str, more: &str) -> Self {
        let (lab, port) = (MllpReceiver::accepting(), free_port());
        let channel = format!(
            "source: {{ type: mllp, listen: {port}, {source} }}\ntransform: t.js\n{more}\n\
             destinations:\n  - {{ name: lab, type: mllp, address: '{}', ack: always }}\n",
            lab.address()
        );
        let project = project.file("t.js", script).channel("adt", &channel);
        Self {
            engine: project.start(),
            project,
            lab,
            port,
        }
    }

    fn connect(&self) -> MllpClient {
        MllpClient::connect(self.port)
    }

    /// The code that answers each control id.
    fn codes(&self, control_ids: &[&str]) -> Vec<String> {
        let mut sender = self.connect();
        Vec::from_iter(control_ids.iter().map(|id| sender.send(order(id)).code))
    }
}

impl Deref for Desk {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

fn order(control_id: &str) -> String {
    order_with(control_id, "2.5", "Quillfeather")
}

/// `tail` is MSH-12 and what follows it.
fn order_with(control_id: &str, tail: &str, name: &str) -> String {
    format!("MSH|^~\\&|A|B|C|D|20260101||ORM^O01|{control_id}|P|{tail}\rPID|1||P1||{name}\r")
}
