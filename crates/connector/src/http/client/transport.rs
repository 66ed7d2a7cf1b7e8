//! One request and its reply, over the destination's TLS and proxy.

use std::time::{Duration, SystemTime};

use anyhow::{Context, anyhow};
use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use reqwest::header::{
    ACCEPT_ENCODING, DATE, HeaderMap, HeaderName, HeaderValue, InvalidHeaderValue, RETRY_AFTER,
};
use reqwest::{Body, Method, Proxy, RequestBuilder, StatusCode, redirect};
use tokio::time::Instant;
use url::Url;

use super::failure;
use super::packing::{self, Unread};
use crate::http::media;
use pathways_model::{Answer, Ending, Private, Secret, Sent};

const MAX_REPLY_SIZE: usize = 32 << 20;
/// Below the keep-alive time of any common server. A request that crosses the server's closing of
/// an idle connection could not be told from one that was processed and lost its answer.
const REUSE_WITHIN: Duration = Duration::from_secs(1);

/// What RFC 3986 allows in neither a path nor a query. Tomcat, for one, refuses each of them.
const NOT_IN_A_URL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// Percent-encodes what the URL parser lets pass, and strict servers do not.
pub fn encode_strictly(mut url: Url) -> Url {
    url.set_path(&strictly_encoded(url.path()));
    let query = url.query().map(strictly_encoded);
    url.set_query(query.as_deref());
    url
}

fn strictly_encoded(text: &str) -> String {
    let mut encoded = String::new();
    for (place, piece) in text.split('%').enumerate() {
        if place > 0 {
            let digits = piece.bytes().take(2).filter(u8::is_ascii_hexdigit);
            encoded += if digits.count() == 2 { "%" } else { "%25" };
        }
        encoded.extend(utf8_percent_encode(piece, NOT_IN_A_URL));
    }
    encoded
}

/// Reads an address from the settings. An error continues a sentence that names the setting.
pub fn parse_url(text: &str) -> Result<Url, &'static str> {
    const EXPECTED: &str = "must be a whole address, such as https://example.org/inbox";
    let url = Url::parse(text).map_err(|_| EXPECTED)?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(EXPECTED);
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err("must not hold a user or password; put them in `auth`");
    }
    if url.fragment().is_some() {
        return Err("must not hold a #, after which nothing is sent; write it as %23");
    }
    Ok(encode_strictly(url))
}

pub fn parse_proxy(proxy: &Secret) -> anyhow::Result<Proxy> {
    let url = Url::parse(proxy.expose()).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .and_then(|url| Proxy::all(url).ok())
        .ok_or_else(|| anyhow!("`proxy` must be an address such as http://proxy.example.org:3128"))
}

/// A header value that no `Debug` prints.
pub fn sensitive(text: String) -> Result<HeaderValue, InvalidHeaderValue> {
    let mut value = HeaderValue::try_from(text)?;
    value.set_sensitive(true);
    Ok(value)
}

pub struct Transport {
    client: reqwest::Client,
    pub through_proxy: bool,
    pub max_reply_size: usize,
}

impl Transport {
    pub fn new(
        tls: &pathways_tls::ClientSettings,
        proxy: Option<&Secret>,
        timeout: Duration,
    ) -> anyhow::Result<Self> {
        let tls = rustls::ClientConfig::clone(&*pathways_tls::client_config(tls)?);
        let accepted = (ACCEPT_ENCODING, HeaderValue::from_static(packing::ACCEPTED));
        let builder = reqwest::Client::builder()
            .default_headers(HeaderMap::from_iter([accepted]))
            .tls_backend_preconfigured(tls)
            .user_agent(concat!("Pathways/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .http1_title_case_headers()
            .pool_idle_timeout(REUSE_WITHIN)
            // Ends before the request's own limit, so that the two can be told apart.
            .connect_timeout(timeout.mul_f64(0.75));
        let builder = match proxy {
            Some(proxy) => builder.proxy(parse_proxy(proxy)?),
            None => builder.no_proxy(),
        };
        Ok(Self {
            client: builder.build().context("cannot set up the HTTP client")?,
            through_proxy: proxy.is_some(),
            max_reply_size: MAX_REPLY_SIZE,
        })
    }

    pub fn request(&self, method: Method, url: Url) -> RequestBuilder {
        self.client.request(method, url)
    }

    pub async fn exchange(
        &self,
        request: RequestBuilder,
        deadline: Instant,
    ) -> Result<Reply, Ending> {
        let request = request.timeout(deadline.saturating_duration_since(Instant::now()));
        let response = request.send().await;
        let response = response.map_err(|error| failure::ending(&error, self.through_proxy))?;
        if response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
            return Err(Ending::unsent("proxy", failure::PROXY_WANTS_LOGIN));
        }
        let (mut head, body) = hyper::Response::<Body>::from(response).into_parts();
        let body = match Limited::new(body, self.max_reply_size).collect().await {
            Ok(body) => packing::unpack(body.to_bytes(), &mut head.headers, self.max_reply_size),
            Err(error) if error.is::<LengthLimitError>() => Err(Unread::TooLarge),
            Err(_) => Err(Unread::Broken),
        };
        Ok(Reply {
            status: head.status,
            headers: head.headers,
            body,
        })
    }
}

pub struct Reply {
    pub status: StatusCode,
    headers: HeaderMap,
    pub body: Result<Bytes, Unread>,
}

impl Reply {
    pub fn retry_after(&self) -> Option<Duration> {
        let text = |name: HeaderName| self.headers.get(name)?.to_str().ok();
        if let Ok(seconds) = text(RETRY_AFTER)?.parse() {
            return Some(Duration::from_secs(seconds));
        }
        // The date is by the receiver's clock, which this machine's may not agree with.
        let date = |name| httpdate::parse_http_date(text(name)?).ok();
        let now = date(DATE).unwrap_or_else(SystemTime::now);
        date(RETRY_AFTER)?.duration_since(now).ok()
    }
}

impl From<Reply> for Sent {
    fn from(reply: Reply) -> Self {
        let headers = reply.headers.iter().map(|(name, value)| {
            let value = String::from_utf8_lossy(value.as_bytes());
            (name.as_str().to_owned(), value.into_owned())
        });
        Self {
            headers: Private(headers.collect()),
            ending: Ending::Answered(Answer::Status(reply.status.as_u16())),
            status: Some(reply.status.as_u16()),
            retry_after: reply.retry_after(),
            taken: Private::default(),
            may_yet_be_refused: false,
            reply: reply
                .body
                .ok()
                .map(|body| media::payload(body, &reply.headers)),
        }
    }
}
