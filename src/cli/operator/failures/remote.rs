//! `failures resubmit --url`: asking an engine through its API, with no project at hand.

use std::env;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use reqwest::blocking::{Client, RequestBuilder, Response};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::cli::operator::terminal::password;
use crate::cli::output::note;
use crate::cli::{Context, Exit};
use crate::operations::failures::Resubmitted;
use pathways_connector::http::is_exposed;
use pathways_model::{Private, Secret, Span};
use pathways_store::failures::QueueFilter;

const HEADING: &str = "Through an engine's API";

#[derive(clap::Args)]
pub struct Remote {
    /// The engine's `admin.listen`, such as https://engine.example:8081
    #[arg(long, value_parser = engine_url, help_heading = HEADING)]
    #[arg(requires = "id", conflicts_with_all = ["SelectionFlags", "dry_run", "resume"])]
    pub url: Option<Url>,

    /// A token with the scope deliveries:write [default: $PATHWAYS_TOKEN]
    #[arg(long, requires = "url", conflicts_with = "user", help_heading = HEADING)]
    token: Option<String>,

    /// A user with the role operator or admin
    #[arg(long, value_name = "NAME", requires = "url", help_heading = HEADING)]
    user: Option<String>,

    /// The user's password [default: $PATHWAYS_PASSWORD, or else it is asked for]
    #[arg(long, requires = "user", help_heading = HEADING)]
    password: Option<String>,

    /// How long to wait for the answer [default: 30s]
    #[arg(long, value_name = "DURATION", requires = "url", help_heading = HEADING)]
    timeout: Option<Span>,

    /// A PEM file of the CAs to trust instead of the system's
    #[arg(long, value_name = "FILE", requires = "url", help_heading = HEADING)]
    ca: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Problem {
    code: String,
    detail: String,
}

fn engine_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https") && !url.authority().contains('@'))
        .ok_or("expected an address such as https://engine.example:8081, without a user")
}

impl Remote {
    pub fn resubmit(
        &self,
        engine: &Url,
        id: i64,
        queue: Option<QueueFilter>,
        fresh: bool,
        reason: Option<Private<String>>,
        context: &Context,
    ) -> Result<Resubmitted> {
        if is_exposed(engine) {
            note("warning: this sends credentials in plaintext; set `admin.tls`, and use https");
        }
        let base = engine.path().trim_end_matches('/');
        let mut url = engine.clone();
        let base = base.trim_end_matches("/api/v1");
        url.set_path(&format!("{base}/api/v1/failures/{id}/resubmit"));
        let queue = queue.map(|queue| queue.to_string());
        let body = json!({ "queue": queue, "fresh": fresh, "reason": reason });
        let request = self.authenticated(self.client(context)?.post(url).json(&body))?;
        let response = request
            .send()
            .map_err(|error| request_error(engine, &error))?;
        read_answer(engine, response)
    }

    fn client(&self, context: &Context) -> Result<Client> {
        let trust = pathways_tls::ClientSettings {
            ca: self.ca.as_deref().map(|file| context.file(file)),
            ..pathways_tls::ClientSettings::default()
        };
        let tls = pathways_tls::client_config(&trust)?;
        let builder = Client::builder()
            .tls_backend_preconfigured(rustls::ClientConfig::clone(&tls))
            .redirect(reqwest::redirect::Policy::none())
            .no_proxy()
            .timeout(self.timeout.unwrap_or(Span::seconds(30)).0);
        builder.build().context("cannot set up the HTTP client")
    }

    fn authenticated(&self, request: RequestBuilder) -> Result<RequestBuilder> {
        let given = |flag: &Option<String>, variable| flag.clone().or(env::var(variable).ok());
        if let Some(user) = &self.user {
            let secret = given(&self.password, "PATHWAYS_PASSWORD").map(Secret::new);
            let secret = secret.map_or_else(|| password("Password: "), Ok)?;
            return Ok(request.basic_auth(user, Some(secret.expose())));
        }
        let token = given(&self.token, "PATHWAYS_TOKEN");
        let token = token.ok_or_else(|| Exit::Usage.because("--url needs --token, or --user"))?;
        Ok(request.bearer_auth(token.trim()))
    }
}

fn request_error(engine: &Url, error: &reqwest::Error) -> anyhow::Error {
    let innermost = anyhow::Chain::new(error).last().map(ToString::to_string);
    let cause = match pathways_tls::explain(error) {
        Some(explained) => explained,
        None if error.is_timeout() => "the time ran out".to_owned(),
        None => innermost.unwrap_or_default(),
    };
    if error.is_connect() || error.is_builder() {
        return anyhow!("cannot connect to {engine}: {cause}; nothing was changed");
    }
    anyhow!(
        "no answer from {engine}: {cause}; it may have been resubmitted, and it is safe to run \
         this again"
    )
}

fn read_answer(engine: &Url, response: Response) -> Result<Resubmitted> {
    let status = response.status();
    let not_the_api =
        || format!("{engine} answered {status}, and not as the API does; check --url");
    if status.is_success() {
        return response.json().ok().with_context(not_the_api);
    }
    let Problem { code, detail } = response.json().ok().with_context(not_the_api)?;
    let (exit, text) = match (status.as_u16(), code.as_str()) {
        (400, _) => (Exit::Usage, detail),
        (404, _) => (Exit::NotFound, detail),
        (_, "bad_configuration") => (Exit::Config, detail),
        (401 | 429, _) | (_, "insufficient_scope") => (
            Exit::Failed,
            format!("{engine} refused the login: {detail}; nothing was changed"),
        ),
        _ => (Exit::Failed, detail),
    };
    Err(exit.for_reason(Some(&code), text))
}
