//! Recognising a caller: by a token, a password, a session or a one-time link.

use std::net::IpAddr;

use anyhow::{Result, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use super::{login_failed, new_secret, passwords};
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use pathways_model::{Role, Scope, Secret, Span};
use pathways_store::audit::Entry;
use pathways_store::users::Accounts;
use pathways_store::{Millis, Store, Transaction};

pub const LINK_LIFETIME: Span = Span::seconds(15 * 60);
const MAX_LINK_LIFETIME: Span = Span::seconds(24 * 3600);

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Caller {
    /// As the audit log names it.
    pub user: String,
    /// A token has none.
    pub role: Option<Role>,
    pub scopes: Vec<Scope>,
    /// When its session or its token ends.
    pub expires_at: Option<Millis>,
    /// What a session sends as `X-CSRF-Token`.
    pub csrf_token: Option<String>,
}

/// A browser that is signing in.
#[derive(Clone, Copy)]
pub struct SignInRequest {
    pub address: IpAddr,
    pub lifetime: Span,
}

pub fn by_token(store: &Store, secret: &Secret) -> Result<Caller> {
    let token = store.read(|transaction| {
        let (hash, now) = (transaction.secret_hash(secret), transaction.now());
        Ok(transaction.accounts()?.valid_token(&hash, now).cloned())
    })?;
    let token = token.ok_or(Refusal::unauthenticated(
        "this token is unknown, revoked or expired; see `pathways token list`",
    ))?;
    Ok(Caller {
        user: format!("token:{}", token.name),
        role: None,
        scopes: token.scopes,
        expires_at: token.expires_at,
        csrf_token: None,
    })
}

/// For one request, with no session.
pub fn by_password(
    store: &Store,
    name: &str,
    password: &Secret,
    address: IpAddr,
) -> Result<Caller> {
    let (user, _) = passwords::check(store, name, password, address)?;
    Ok(Caller {
        user: user.name,
        role: Some(user.role),
        scopes: user.role.scopes(),
        expires_at: None,
        csrf_token: None,
    })
}

pub fn by_session(store: &Store, session: &Secret) -> Result<Caller> {
    store.read(|transaction| {
        let accounts = transaction.accounts()?;
        holder_of(transaction, &accounts, session)
    })
}

/// Opens a session, and returns its secret.
pub fn with_password(
    store: &Store,
    name: &str,
    password: &Secret,
    request: SignInRequest,
) -> Result<(Caller, Secret)> {
    let (_, checked) = passwords::check(store, name, password, request.address)?;
    store.write(|transaction| {
        // A session that began after a change of password would outlive that change.
        let accounts = transaction.accounts()?;
        let is_unchanged = accounts.password_hash(name) == Some(&checked);
        ensure!(is_unchanged, login_failed());
        open_session(transaction, accounts, name, None, request)
    })
}

/// As [`with_password`], and uses the link up.
pub fn with_link(store: &Store, link: &Secret, request: SignInRequest) -> Result<(Caller, Secret)> {
    let take_link = |transaction: &mut Transaction| {
        let mut accounts = transaction.accounts()?;
        let actor = accounts.take_link(&transaction.secret_hash(link), transaction.now());
        let text = "this link is used or has expired; get a new one with `pathways user link`, \
                    or make a user with `pathways user add`";
        let invalid = RefusalKind::Unauthenticated.because("link_invalid", text);
        anyhow::Ok((actor.ok_or(invalid)?, accounts))
    };
    // Read first, so that a stranger cannot take the write lock.
    store.read(take_link)?;
    store.write(|transaction| {
        let (actor, accounts) = take_link(transaction)?;
        open_session(transaction, accounts, &actor, Some(Role::Admin), request)
    })
}

/// The console's address with a one-time token. It signs in as an admin, since whoever asks for
/// it has the key, and so can do everything by command anyway.
pub fn new_link(operator: &Operator, lifetime: Span) -> Result<Secret> {
    let admin = operator.project.admin.as_ref().ok_or_else(|| {
        Refusal::invalid("the console is off; set `admin: { listen: 8081 }` in pathways.yaml")
    })?;
    ensure!(
        !lifetime.0.is_zero() && lifetime.0 <= MAX_LINK_LIFETIME.0,
        Refusal::invalid(format!("a link lasts from 1ms to {MAX_LINK_LIFETIME}"))
    );
    let (token, actor) = (new_secret("pwl"), format!("link:{}", operator.user));
    operator.store.write(|transaction| {
        let mut accounts = transaction.accounts()?;
        let expires_at = transaction.now() + lifetime.0;
        accounts.add_link(transaction.secret_hash(&token), &actor, expires_at);
        transaction.save_accounts(accounts, operator.entry("user-link", "created"))
    })?;
    let scheme = if admin.tls.is_some() { "https" } else { "http" };
    let (address, token) = (admin.listen.local_address(), token.expose());
    Ok(Secret::new(format!("{scheme}://{address}/#link={token}")))
}

pub fn sign_out(operator: &Operator, session: &Secret) -> Result<()> {
    operator.store.write(|transaction| {
        let mut accounts = transaction.accounts()?;
        accounts.end_session(&transaction.secret_hash(session));
        transaction.save_accounts(accounts, operator.entry("sign-out", "signed-out"))
    })
}

fn open_session(
    transaction: &mut Transaction,
    mut accounts: Accounts,
    actor: &str,
    role: Option<Role>,
    request: SignInRequest,
) -> Result<(Caller, Secret)> {
    let session = new_secret("pws");
    let expires_at = transaction.now() + request.lifetime.0;
    accounts.add_session(transaction.secret_hash(&session), actor, role, expires_at);
    let caller = holder_of(transaction, &accounts, &session)?;
    let entry = Entry::new(actor, "sign-in", "signed-in", None);
    let address = request.address.to_canonical();
    transaction.save_accounts(accounts, entry.detail("address", address))?;
    Ok((caller, session))
}

fn holder_of(transaction: &Transaction, accounts: &Accounts, session: &Secret) -> Result<Caller> {
    let ended = Refusal::unauthenticated("the session has ended; sign in again");
    let record = accounts.valid_session(&transaction.secret_hash(session), transaction.now());
    let record = record.ok_or(ended)?;
    Ok(Caller {
        user: record.actor,
        role: Some(record.role),
        scopes: record.role.scopes(),
        expires_at: Some(Millis(record.expires_at)),
        csrf_token: Some(transaction.csrf_token(session)),
    })
}
