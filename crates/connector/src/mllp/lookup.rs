//! The MLLP look-up: a query message for each question, and the reply that names it in MSA-2.

use std::collections::BTreeSet;

use async_trait::async_trait;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::exchange::too_large;
use super::{Address, Client, DestinationSettings, Expect};
use crate::lookup::TextTemplate;
use crate::{
    Answered, Arguments, Destination, DestinationConnector, Endpoint, Findings, Lookup,
    LookupConnector, LookupLimits, Unanswered,
};
use pathways_format::hl7::{Header, Message, Path};
use pathways_format::{Charset, Reading};
use pathways_model::{AckCode, Answer, Ending, Format, Payload, Private, Size};

/// Sends a query message, and gives the script the reply's `code` and `body`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "MllpLookup")]
pub struct LookupSettings {
    /// The server, such as `mpi.example.org:2575`.
    address: Address,
    /// `true`, or the CAs to trust and a certificate to show. By default connections are not encrypted.
    tls: Option<pathways_tls::ClientSettings>,
    /// The query, with a segment on each line. `{NAME}` stands for an argument, which is escaped.
    /// Pathways fills in MSH-10, and MSH-7 if it is empty.
    message: TextTemplate,
    /// The character set to send, with MSH-18 to match, and that of a reply that names none.
    /// By default, the one in MSH-18, or else UTF-8.
    charset: Option<Charset>,
    /// Further codes that the script is given, and that are no outage, such as `[AR]`.
    /// By default, only AA, AE and CR.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    answers: Vec<Answer>,
}

impl LookupSettings {
    fn sender(&self) -> DestinationSettings {
        DestinationSettings {
            address: self.address.clone(),
            tls: self.tls.clone(),
            charset: self.charset,
            ack: Expect::Application,
        }
    }

    /// The delimiters, which no argument can change.
    fn header(&self) -> Option<Header> {
        // No header can be read if a letter stands where the delimiters belong.
        Header::read(self.message.sample("x").as_bytes())
    }

    fn message_fault(&self) -> Option<&'static str> {
        let sample = self.message.sample("\0");
        let mut lines = sample.split(['\r', '\n']);
        let is_named_by_argument = |line: &str| line.chars().take(4).any(|sign| sign == '\0');
        match self.header() {
            None => Some("it must start with an MSH segment, such as MSH|^~\\&|PATHWAYS|…"),
            Some(_) if lines.any(is_named_by_argument) => {
                Some("a placeholder cannot stand in a segment's name")
            }
            Some(header) if header.field(9).is_empty() => {
                Some("MSH-9 is empty; write the query's type there, such as QBP^Q22^QBP_Q21")
            }
            Some(_) => None,
        }
    }
}

impl LookupConnector for LookupSettings {
    fn check(&self, findings: &mut Findings) {
        self.sender().check(Some(Format::Hl7v2), findings);
        let fault = self.message_fault();
        (findings.faults_at_keys).extend(fault.map(|text| ("message", text.to_owned())));
        findings.fault_if(
            (self.answers.iter()).any(|it| matches!(it, Answer::Status(_))),
            "`answers` takes acknowledgement codes, such as AR",
        );
    }

    fn endpoint(&self) -> Endpoint {
        self.sender().endpoint()
    }

    fn arguments(&self) -> BTreeSet<String> {
        self.message.names().map(str::to_owned).collect()
    }

    fn open(&self, limits: LookupLimits) -> anyhow::Result<Box<dyn Lookup>> {
        let header = self.header();
        let mut client = Client::new(&self.sender())?;
        client.max_reply_size = limits.max_size;
        Ok(Box::new(MllpLookup {
            header: header.ok_or_else(|| anyhow::anyhow!("`message` has no MSH segment"))?,
            settings: self.clone(),
            max_size: limits.max_size,
            client,
        }))
    }
}

struct MllpLookup {
    settings: LookupSettings,
    header: Header,
    max_size: Size,
    client: Client,
}

#[async_trait]
impl Lookup for MllpLookup {
    async fn ask(&self, arguments: &Arguments, deadline: Instant) -> Answered {
        let query = self.query(arguments)?;
        let sent = self.client.deliver(&query, None, deadline).await?;
        match (sent.ending, sent.reply) {
            (Ending::Answered(Answer::Ack(code)), Some(reply)) => self.answer(code, &query, &reply),
            (ending, _) if ending == too_large(self.max_size) => {
                Err(Unanswered::too_large(self.max_size))
            }
            (
                Ending::Unclear {
                    code: "unreadable-reply",
                    ..
                },
                _,
            ) => {
                let hint = "the reply is no HL7 message with an MSA segment, in an MLLP frame; \
                            check `address`, and see the server's log";
                Err(Unanswered::outage(hint))
            }
            (ending, _) => {
                // After a failover the other connections are dead too, and would each cost a timeout.
                self.client.close_idle();
                Err(ending.into())
            }
        }
    }

    async fn test(&self, deadline: Instant) -> Result<(), Unanswered> {
        match self.client.test(deadline).await.ending {
            Ending::Done => Ok(()),
            ending => Err(ending.into()),
        }
    }
}

impl MllpLookup {
    fn query(&self, arguments: &Arguments) -> Result<Payload, Unanswered> {
        // A query has optional fields, but with no value at all it would ask for every patient.
        let names = self.settings.message.names();
        let values = names.map(|name| arguments.get(name)?.search_text());
        values.reduce(Result::or).transpose()?;
        let text = self.settings.message.fill(|name, _| {
            let argument = arguments.get(name)?;
            let escaped = self.header.escape(&argument.text()?);
            escaped.ok_or_else(|| argument.wrong("holds a delimiter, and MSH-2 has no escape"))
        })?;
        stamped(&text).ok_or_else(|| {
            Unanswered::bad_argument(
                "the query cannot be written with these arguments; check that the character set \
                 in its MSH-18 can hold them",
            )
        })
    }

    fn answer(&self, code: AckCode, query: &Payload, reply: &Payload) -> Answered {
        let is_listed = self.settings.answers.contains(&Answer::Ack(code));
        if matches!(code, AckCode::AR | AckCode::CE) && !is_listed {
            return Err(Unanswered::outage(format!(
                "the server answered {code}; see its log. If that is its answer to one question, \
                 list the code under `answers`, and the script is given it"
            )));
        }
        let of_query = || query.charset.as_deref().and_then(Charset::named);
        let reading = Reading {
            default_charset: self.settings.charset.or_else(of_query),
            ..Reading::of(Format::Hl7v2)
        };
        let (body, _) = reading.decode(reply).map_err(|_| {
            Unanswered::unreadable(
                "the reply is not in the character set that its MSH-18 names; if it names none, \
                 set `charset` to the one that the server uses",
            )
        })?;
        let answer = json!({ "code": code.to_string(), "body": body });
        Ok(Private(answer.to_string()))
    }
}

/// The query with the time, and with a control id of its own by which its reply is known.
fn stamped(text: &str) -> Option<Payload> {
    let (time, control_id): (Path, Path) = ("MSH-7".parse().ok()?, "MSH-10".parse().ok()?);
    let mut query = Message::parse(text).ok()?;
    if query.raw(&time).is_empty() {
        let now = Timestamp::now().strftime("%Y%m%d%H%M%S+0000");
        query.set(&time, &now.to_string()).ok()?;
    }
    let id = hex::encode_upper(rand::random::<[u8; 10]>());
    query.set(&control_id, &id).ok()?;
    query.to_payload().ok()
}
