//! A notice as plain-text e-mail, handed to an SMTP server.

use std::net::IpAddr;

use anyhow::{Context, Result, anyhow, ensure};
use lettre::Message;
use lettre::message::Mailbox;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::AsyncSmtpConnection;
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::timeout;

use super::smtp::{self, Security, explain};
use super::{TIMEOUT, Undelivered};
use crate::Findings;
use crate::network::Address;
use pathways_model::{Notice, NoticeKind, Secret};

const IMPLICIT_TLS_PORT: u16 = 465;
const TIME: &str = "%Y-%m-%d %H:%M:%S UTC";

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "AlertEmail")]
pub struct Settings {
    /// The SMTP server, as HOST:PORT.
    pub address: Address,
    /// How the connection is protected. `tls` on port 465, and otherwise `starttls`, by default.
    pub security: Option<Security>,
    /// A private CA, a client certificate, or the name on the server's certificate.
    pub tls: Option<pathways_tls::ClientSettings>,
    /// The name to log in with.
    pub user: Option<String>,
    /// The password, best given as `${NAME}` or `${file:PATH}`.
    pub password: Option<Secret>,
    /// The sender, such as `Pathways <pathways@example.org>`.
    pub from: EmailAddress,
    /// One address, or a list.
    pub to: Vec<EmailAddress>,
}

/// `NAME@DOMAIN`, or `Full Name <NAME@DOMAIN>`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct EmailAddress(Mailbox);

impl TryFrom<String> for EmailAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const EXPECTED: &str =
            "expected one address, such as ops@example.org; write several as [first, second]";
        text.trim().parse().map(Self).map_err(|_| EXPECTED)
    }
}

impl Settings {
    pub fn check(&self, findings: &mut Findings) {
        let is_plain = self.security() == Security::None;
        findings.fault_if(self.to.is_empty(), "`to` is empty; give an address");
        findings.fault_if(
            self.user.is_some() != self.password.is_some(),
            "a login needs both `user` and `password`",
        );
        findings.fault_if(
            is_plain && self.tls.is_some(),
            "`tls` is set, but `security` is none; remove one",
        );
        findings.fault_if(
            is_plain && self.password.is_some() && !self.is_local(),
            "with `security: none` the password would cross the network in plaintext",
        );
        findings.check_tls(self.tls.as_ref());
    }

    pub async fn send(&self, notice: &Notice, site: Option<&str>) -> Result<(), Undelivered> {
        let message = self.compose(notice, site)?;
        let sending = async {
            let mut connection = self.connect().await?;
            let refused = self.submit(&mut connection, &message).await?;
            anyhow::Ok((connection, refused))
        };
        let address = &self.address;
        let (mut connection, refused) = timeout(TIMEOUT, sending).await.map_err(|_| {
            anyhow!("{address} did not answer in time; check `address`, `security` and firewalls")
        })??;
        let _ = timeout(TIMEOUT / 10, connection.quit()).await;
        match refused.is_empty() {
            true => Ok(()),
            false => Err(Undelivered::Partly(refused.join("; "))),
        }
    }

    fn security(&self) -> Security {
        self.security.unwrap_or(match self.address.port {
            IMPLICIT_TLS_PORT => Security::Tls,
            _ => Security::Starttls,
        })
    }

    fn is_local(&self) -> bool {
        let host = &self.address.host;
        host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    async fn connect(&self) -> Result<AsyncSmtpConnection> {
        let (address, tls) = (&self.address, self.tls.clone().unwrap_or_default());
        let mut connection = smtp::connect(address, self.security(), &tls).await?;
        if let (Some(user), Some(password)) = (&self.user, &self.password) {
            let login = Credentials::new(user.clone(), password.expose().to_owned());
            // A server's answer could repeat what it was sent.
            let admitted = connection.auth(DEFAULT_MECHANISMS, &login).await.is_ok();
            ensure!(
                admitted,
                "{address} refused the login; check `user` and `password`, \
                 and that it offers AUTH PLAIN or LOGIN"
            );
        }
        Ok(connection)
    }

    /// Says which addresses were refused for good. One that is gone must not silence the others.
    async fn submit(
        &self,
        connection: &mut AsyncSmtpConnection,
        message: &Message,
    ) -> Result<Vec<String>> {
        let sender = Mail::new(Some(self.from.0.email.clone()), Vec::new());
        (connection.command(sender).await.map_err(explain))
            .context("the server refused the sender; check `from`, and whether it needs a login")?;
        let mut refused = Vec::new();
        for EmailAddress(Mailbox { email, .. }) in &self.to {
            let recipient = Rcpt::new(email.clone(), Vec::new());
            match connection.command(recipient).await {
                Ok(_) => {}
                Err(error) if error.is_permanent() => {
                    refused.push(format!("the server refused {email} ({error}); check `to`"));
                }
                Err(error) => return Err(explain(error).context(format!("cannot send to {email}"))),
            }
        }
        ensure!(refused.len() < self.to.len(), refused.join("; "));
        let sent = async {
            connection.command(Data).await?;
            connection.message(&message.formatted()).await
        };
        (sent.await.map_err(explain)).context("the server did not take the e-mail")?;
        Ok(refused)
    }

    fn compose(&self, notice: &Notice, site: Option<&str>) -> Result<Message> {
        let message_id = |id: &str| format!("<{id}@{}>", self.from.0.email.domain());
        let automatic = HeaderName::new_from_ascii_str("Auto-Submitted");
        let mut builder = Message::builder()
            .from(self.from.0.clone())
            .subject(notice.headline(site))
            .message_id(Some(message_id(&notice.id)))
            .raw_header(HeaderValue::new(automatic, "auto-generated".to_owned()))
            .header(ContentType::TEXT_PLAIN);
        for EmailAddress(mailbox) in &self.to {
            builder = builder.to(mailbox.clone());
        }
        let mut body = format!("{}\n\n{}\n", notice.summary, notice.instructions());
        if let Some(alert) = &notice.alert {
            body += &format!("\nStarted: {}\n", alert.started_at.strftime(TIME));
            if notice.kind == NoticeKind::Ended {
                body += &format!("Ended:   {}\n", notice.at.strftime(TIME));
                let start = message_id(&Notice::started(alert).id);
                builder = builder.in_reply_to(start.clone()).references(start);
            }
        }
        Ok(builder.body(body)?)
    }
}
