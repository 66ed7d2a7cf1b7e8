//! Who is calling, and whether they may. This runs before a handler, and so before a body is read.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::Result;
use axum::extract::rejection::ExtensionRejection;
use axum::extract::{ConnectInfo, FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::{Extension, Json};
use base64::prelude::{BASE64_STANDARD, Engine};
use subtle::ConstantTimeEq;
use utoipa_axum::router::UtoipaMethodRouter;

use super::extract::Reason;
use super::{Answer, Api, Problem, cookie, document};
use crate::operations::operator::{Operator, Refusal};
use crate::operations::users::sign_in::{self, Caller};
use pathways_model::{Scope, Secret};
use pathways_store::Store;

const CSRF_HEADER: &str = "x-csrf-token";

/// A caller who has the scope that the route needs. It is a handler's only way to an operation.
#[derive(Clone)]
pub struct Authorized {
    pub api: Arc<Api>,
    pub caller: Caller,
}

impl FromRequestParts<()> for Authorized {
    type Rejection = ExtensionRejection;

    async fn from_request_parts(parts: &mut Parts, (): &()) -> Result<Self, Self::Rejection> {
        Ok(Extension::<Self>::from_request_parts(parts, &()).await?.0)
    }
}

impl Authorized {
    /// For a request that needs a second scope.
    pub fn require(&self, scope: Scope) -> Result<(), Problem> {
        match self.caller.scopes.contains(&scope) {
            true => Ok(()),
            false => Err(missing_scope(&self.caller, scope)),
        }
    }

    /// Runs an operation in the caller's name.
    pub async fn run<T: Send + 'static>(
        &self,
        reason: Reason,
        work: impl FnOnce(&Operator) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let operator = Operator {
            user: self.caller.user.clone(),
            reason: reason.text(),
            ..self.api.engine.operator.clone()
        };
        let result = self.api.blocking(move || work(&operator)).await;
        result.map(Json).map_err(Problem::with_cause)
    }

    /// As [`run`](Self::run), for an operation that depends on `pathways.yaml`.
    pub async fn run_with_settings<T: Send + 'static>(
        &self,
        reason: Reason,
        work: impl FnOnce(&Operator) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let work = |operator: &Operator| work(&operator.with_current_settings()?);
        self.run(reason, work).await
    }
}

/// Keeps a route to callers with a scope, or with `None` to any who are known, and documents that.
pub fn requiring(scope: Option<Scope>, route: UtoipaMethodRouter) -> UtoipaMethodRouter {
    let (schemas, mut paths, methods) = route;
    document::require(&mut paths, scope);
    let guard = middleware::from_fn_with_state(scope, authorize);
    (schemas, paths, methods.route_layer(guard))
}

async fn authorize(
    State(scope): State<Option<Scope>>,
    Extension(api): Extension<Arc<Api>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let credentials = Credentials::of(request.headers())?;
    let caller = credentials.identify(&api, peer.ip()).await?;
    if let (Some(expected), false) = (&caller.csrf_token, request.method().is_safe()) {
        check_csrf(request.headers(), expected)?;
    }
    if let Some(scope) = scope.filter(|scope| !caller.scopes.contains(scope)) {
        return Err(missing_scope(&caller, scope));
    }
    api.engine.catch_up_with_intake().await;
    request.extensions_mut().insert(Authorized { api, caller });
    Ok(next.run(request).await)
}

enum Credentials {
    Token(Secret),
    Password(String, Secret),
    Session(Secret),
}

impl Credentials {
    fn of(headers: &HeaderMap) -> Result<Self, Refusal> {
        let found = match headers.get(header::AUTHORIZATION) {
            Some(value) => value.to_str().ok().and_then(Self::parse),
            None => cookie::read(headers).map(Self::Session),
        };
        found.ok_or(Refusal::unauthenticated(
            "sign in, or send `Authorization: Bearer TOKEN` with a token from `pathways token create`",
        ))
    }

    fn parse(authorization: &str) -> Option<Self> {
        let (scheme, value) = authorization.split_once(' ')?;
        match scheme.to_ascii_lowercase().as_str() {
            "bearer" => Some(Self::Token(Secret::new(value.trim()))),
            "basic" => {
                let pair = String::from_utf8(BASE64_STANDARD.decode(value.trim()).ok()?).ok()?;
                let (user, password) = pair.split_once(':')?;
                Some(Self::Password(user.to_owned(), Secret::new(password)))
            }
            _ => None,
        }
    }

    async fn identify(self, api: &Api, address: IpAddr) -> Result<Caller, Problem> {
        let store = api.engine.store().clone();
        match self {
            Self::Token(token) => {
                let identify = move || sign_in::by_token(&store, &token);
                api.blocking(identify).await
            }
            Self::Session(session) => {
                let identify = move || sign_in::by_session(&store, &session);
                api.blocking(identify).await
            }
            Self::Password(user, password) => {
                let check = move |it: &Store| sign_in::by_password(it, &user, &password, address);
                check_password(api, check).await
            }
        }
    }
}

/// Runs one check at a time.
pub async fn check_password<T: Send + 'static>(
    api: &Api,
    check: impl FnOnce(&Store) -> Result<T> + Send + 'static,
) -> Result<T, Problem> {
    let lock = api.password_lock.clone().lock_owned().await;
    let store = api.engine.store().clone();
    // The lock moves into the work, so that a caller cannot release it early by hanging up.
    let locked = move || {
        let _lock = lock;
        check(&store)
    };
    api.blocking(locked).await
}

fn check_csrf(headers: &HeaderMap, expected: &str) -> Result<(), Problem> {
    let given = headers.get(CSRF_HEADER).map(|value| value.as_bytes());
    if given.is_some_and(|given| given.ct_eq(expected.as_bytes()).into()) {
        return Ok(());
    }
    let text = "a session must send its `csrfToken` as X-CSRF-Token; reload the page";
    Err(Problem::new(StatusCode::FORBIDDEN, "csrf_failed", text))
}

fn missing_scope(caller: &Caller, scope: Scope) -> Problem {
    let holder = match caller.role {
        Some(role) => format!("the role {role}"),
        None => "this token".to_owned(),
    };
    let text = format!("this needs the scope {scope}, which {holder} does not have");
    Problem::new(StatusCode::FORBIDDEN, "insufficient_scope", text)
}
