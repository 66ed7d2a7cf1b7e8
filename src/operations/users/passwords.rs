//! Hashing passwords, checking them, and limiting how many wrong ones can be tried.

use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use jiff::Timestamp;

use super::login_failed;
use crate::operations::operator::{Refusal, RefusalKind};
use pathways_model::{Private, Secret};
use pathways_store::Store;
use pathways_store::audit::Entry;
use pathways_store::users::{User, WrongPassword};

const LENGTHS: RangeInclusive<usize> = 8..=1024;

/// How long a wrong password counts.
const WINDOW: Duration = Duration::from_secs(5 * 60);

type Counts = fn(&WrongPassword) -> bool;

/// The tightest limit is on one address, so that a stranger's guesses do not soon lock a user out.
const LIMITS: [(usize, Counts); 3] = [
    (5, |wrong| wrong.same_name && wrong.same_address),
    (20, |wrong| wrong.same_address),
    (50, |wrong| wrong.same_name),
];

pub fn hash(password: &Secret) -> Result<Private<String>> {
    let (least, most) = LENGTHS.into_inner();
    ensure!(
        LENGTHS.contains(&password.expose().chars().count()),
        Refusal::invalid(format!("a password has {least} to {most} characters"))
    );
    let hash = Argon2::default().hash_password(password.expose().as_bytes())?;
    Ok(Private(hash.to_string()))
}

/// The user whose password this is, and its hash. The limits hold exactly if a node checks one
/// at a time.
pub fn check(
    store: &Store,
    name: &str,
    password: &Secret,
    address: IpAddr,
) -> Result<(User, Private<String>)> {
    let address = address.to_canonical().to_string();
    let (accounts, wrong) = store.read(|transaction| {
        let stale = transaction.now() - WINDOW;
        let wrong = transaction.wrong_passwords(name, &address, stale)?;
        if let Some(seconds) = wait(&wrong, stale) {
            let text = format!("too many wrong passwords; try again in {seconds} seconds");
            bail!(RefusalKind::TooManyAttempts(seconds).because("too_many_attempts", text));
        }
        Ok((transaction.accounts()?, wrong))
    })?;
    let (user, hash) = (accounts.user(name), accounts.password_hash(name));
    if let (true, Some(user), Some(hash)) = (matches(hash, password)?, user, hash) {
        if wrong.iter().any(|it| it.same_name && it.same_address) {
            store.write(|transaction| transaction.forget_wrong_passwords(name, Some(&address)))?;
        }
        return Ok((user.clone(), hash.clone()));
    }
    // A name that is nobody's may be a password in the wrong field.
    let actor = user.map_or("(unknown)", |user| &user.name);
    store.write(|transaction| {
        transaction.note_wrong_password(name, &address, transaction.now() - WINDOW)?;
        transaction.audit(Entry::new(actor, "sign-in", "failed", None).detail("address", &address))
    })?;
    bail!(login_failed())
}

/// The seconds until every limit has room again, if one has none now.
fn wait(newest_first: &[WrongPassword], stale: Timestamp) -> Option<u64> {
    let filling = LIMITS.iter().filter_map(|(most, counts)| {
        let mut counted = newest_first.iter().filter(|wrong| counts(wrong));
        counted.nth(most - 1).map(|wrong| wrong.at)
    });
    let left = filling.max()?.duration_since(stale);
    Some(left.as_secs().unsigned_abs() + 1)
}

/// It takes as long without a user, so that the time does not tell which names there are.
fn matches(hash: Option<&Private<String>>, password: &Secret) -> Result<bool> {
    let (argon2, password) = (Argon2::default(), password.expose().as_bytes());
    let Some(hash) = hash else {
        argon2.hash_password(password)?;
        return Ok(false);
    };
    let hash = PasswordHash::new(hash)?;
    Ok(argon2.verify_password(password, &hash).is_ok())
}
