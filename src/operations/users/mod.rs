//! Who may use the API: making tokens and users, and recognising them.

mod manage;
mod passwords;
pub mod sign_in;
pub mod tokens;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use super::operator::{Refusal, RefusalKind};
pub use manage::{add, list, remove, set_password, set_role};
use pathways_model::Secret;

const MAX_NAME_LENGTH: usize = 64;

fn login_failed() -> Refusal {
    RefusalKind::Unauthenticated.because("login_failed", "the user or the password is wrong")
}

/// The prefix tells a scanner for leaked secrets what it has found.
fn new_secret(prefix: &str) -> Secret {
    let random = BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>());
    Secret::new(format!("{prefix}_{random}"))
}

/// Without a colon, no user can pass in the audit log for a token or a link.
fn check_name(name: &str) -> Result<(), Refusal> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.@".contains(c);
    if (1..=MAX_NAME_LENGTH).contains(&name.len()) && name.chars().all(is_plain) {
        return Ok(());
    }
    Err(Refusal::invalid(format!(
        "a name has up to {MAX_NAME_LENGTH} letters, digits, `-`, `_`, `.` and `@`"
    )))
}

fn name_taken(what: &str, name: &str, advice: &str) -> Refusal {
    let text = format!("there is a {what} \"{name}\" already; {advice}");
    RefusalKind::Conflict.because("name_taken", text)
}
