//! Reading a request's path, query and body. Each is refused with a [`Problem`] that names the fault.

use std::error::Error;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use bytes::Bytes;
use http_body_util::LengthLimitError;
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use super::Problem;
use crate::operations::operator::{Refusal, RefusalKind};
use pathways_model::{Private, Size, moment};

const MAX_BODY_SIZE: usize = 64 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<()> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, (): &()) -> Result<Self, Problem> {
        refuse_nul(parts.uri.path().contains("%00"))?;
        match axum::extract::Path::from_request_parts(parts, &()).await {
            Ok(axum::extract::Path(value)) => Ok(Self(value)),
            Err(rejection) => Err(Problem::invalid(rejection.body_text())),
        }
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<()> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, (): &()) -> Result<Self, Problem> {
        let query = parts.uri.query().unwrap_or_default();
        refuse_nul(query.contains("%00"))?;
        let mut given = url::form_urlencoded::Serializer::new(String::new());
        for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
            if name.starts_with("where") || ["contains", "controlId", "reason"].contains(&&*name) {
                return Err(Problem::invalid(
                    "`where`, `contains`, `controlId` and `reason` may name a patient, and a URL gets \
                     logged; post them in a body, to /messages/search or /audit/search",
                ));
            }
            // As in a form, `state=` says nothing.
            if !value.is_empty() {
                given.append_pair(&name, &value);
            }
        }
        let uri = format!("/?{}", given.finish()).parse();
        let uri = uri.map_err(|_| Problem::invalid("the query is too long"))?;
        match axum::extract::Query::try_from_uri(&uri) {
            Ok(axum::extract::Query(value)) => Ok(Self(value)),
            Err(rejection) => Err(Problem::invalid(rejection.body_text())),
        }
    }
}

/// A JSON object, whatever the Content-Type says. No body at all is `{}`.
pub struct Body<T, const MAX_SIZE: usize = MAX_BODY_SIZE>(pub T);

impl<T: DeserializeOwned, const MAX_SIZE: usize> FromRequest<()> for Body<T, MAX_SIZE> {
    type Rejection = Problem;

    async fn from_request(request: Request, (): &()) -> Result<Self, Problem> {
        if request.uri().query().is_some_and(|query| !query.is_empty()) {
            return Err(Problem::invalid(
                "this route takes a JSON body, and no query",
            ));
        }
        let bytes = read(request.into_body(), Size(MAX_SIZE)).await?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let object = match text.trim_ascii() {
            [] => serde_json::Map::new(),
            text => serde_json::from_slice(text).map_err(|error| {
                Problem::invalid(format!("the body is not a JSON object: {error}"))
            })?,
        };
        let has_nul =
            |value: &serde_json::Value| value.as_str().is_some_and(|it| it.contains('\0'));
        refuse_nul(object.values().any(has_nul))?;
        from_object(object).map(Self)
    }
}

pub fn from_object<T: DeserializeOwned>(
    object: serde_json::Map<String, serde_json::Value>,
) -> Result<T, Problem> {
    let parsed = serde_path_to_error::deserialize(serde_json::Value::Object(object));
    parsed.map_err(|error| Problem::invalid(format!("in the body: {error}")))
}

async fn read(body: axum::body::Body, limit: Size) -> Result<Bytes, Problem> {
    let reading = axum::body::to_bytes(body, limit.0);
    let Ok(read) = tokio::time::timeout(BODY_TIMEOUT, reading).await else {
        let text = "the body did not arrive in time";
        let status = StatusCode::REQUEST_TIMEOUT;
        return Err(Problem::new(status, "request_timeout", text));
    };
    read.map_err(|error| {
        if !error.source().is_some_and(|it| it.is::<LengthLimitError>()) {
            return Problem::invalid("the body was cut off");
        }
        let text = format!("the body is larger than {limit}");
        Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", text)
    })
}

/// PostgreSQL takes none in text, and its refusal would read as an outage.
fn refuse_nul(found: bool) -> Result<(), Problem> {
    match found {
        true => Err(Problem::invalid("no value may hold a NUL character")),
        false => Ok(()),
    }
}

/// Why you are doing this, for the audit log.
#[derive(Default, Deserialize, ToSchema)]
pub struct Reason(Option<String>);

impl Reason {
    pub const NONE: Self = Self(None);

    /// A blank reason is none.
    pub fn text(self) -> Option<Private<String>> {
        self.0.filter(|text| !text.trim().is_empty()).map(Private)
    }

    /// A dry run changes nothing, and so needs none.
    pub fn required_unless(self, is_dry_run: bool) -> Result<Self, Refusal> {
        if is_dry_run {
            Ok(self)
        } else {
            self.required()
        }
    }

    pub fn required(self) -> Result<Self, Refusal> {
        let text = "this needs a `reason` in its body, for the audit log";
        let given = (self.text()).ok_or(RefusalKind::Invalid.because("reason_required", text))?;
        Ok(Self(Some(given.0)))
    }
}

/// The body of a route that takes nothing else.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReasonBody {
    #[serde(default)]
    pub reason: Reason,
}

/// An age such as `24h`, or a time such as `2026-11-10T09:00:00Z`.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(try_from = "String")]
#[schema(value_type = String)]
pub struct Moment(pub Timestamp);

impl TryFrom<String> for Moment {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        moment(&text).map(Self)
    }
}

pub fn within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Problem> {
    let text = format!("{name} must be from {} to {}", range.start(), range.end());
    (range.contains(&value).then_some(value)).ok_or_else(|| Problem::invalid(text))
}
