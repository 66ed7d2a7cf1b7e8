//! One look-up in use: its connector, and the turns that questions take at it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use super::cache::Cache;
use super::under_way::UnderWay;
use crate::config::Lookup;
use pathways_connector::{Answered, Arguments, Unanswered};

/// A connector that is not asked for so long is closed, with all its connections.
const MAX_IDLE: Duration = Duration::from_secs(120);
/// Lets the connector's own account of a timeout, which names the step that hung, come first.
const GRACE: Duration = Duration::from_millis(250);

type Connector = Arc<dyn pathways_connector::Lookup>;

/// Whether a question may be answered from the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    MayBeCached,
    /// An operator has said `--fresh`.
    Fresh,
}

/// How a question ended.
pub struct Asked {
    pub reply: Answered,
    /// Whether the other system did not have to be asked.
    pub is_cached: bool,
}

impl From<Answered> for Asked {
    fn from(reply: Answered) -> Self {
        let is_cached = false;
        Self { reply, is_cached }
    }
}

pub struct OpenLookup {
    pub settings: Arc<Lookup>,
    arguments: BTreeSet<String>,
    /// With the time at which it was last used.
    connector: Mutex<Option<(Connector, Instant)>>,
    slots: Semaphore,
    under_way: UnderWay,
    cache: Option<Mutex<Cache>>,
    /// When and how the latest question ended, if that was in an outage.
    outage: Mutex<Option<(Instant, Unanswered)>>,
}

impl OpenLookup {
    pub fn new(settings: Arc<Lookup>) -> Self {
        let keep = settings.cache.filter(|keep| !keep.0.is_zero());
        Self {
            arguments: settings.connector.arguments(),
            connector: Mutex::default(),
            slots: Semaphore::new(settings.concurrency() as usize),
            under_way: UnderWay::default(),
            cache: keep.map(|keep| Mutex::new(Cache::new(keep.0, settings.cache_size))),
            outage: Mutex::default(),
            settings,
        }
    }

    pub async fn ask(&self, arguments: &str, freshness: Freshness) -> Asked {
        let usable = require_usable(&self.settings);
        let arguments = match usable.and_then(|()| Arguments::read(arguments, &self.arguments)) {
            Ok(arguments) => arguments,
            Err(why) => return Err(why).into(),
        };
        let digest = arguments.digest();
        let cached = |cache: &Mutex<Cache>| cache.lock().get(&digest, Instant::now());
        if freshness == Freshness::MayBeCached
            && let Some(answer) = self.cache.as_ref().and_then(cached)
        {
            let (reply, is_cached) = (Ok(answer), true);
            return Asked { reply, is_cached };
        }
        let fetch = async {
            let reply = self.ask_in_turn(&arguments).await;
            if let (Some(cache), Ok(answer)) = (&self.cache, &reply) {
                cache.lock().put(digest, answer.clone(), Instant::now());
            }
            reply
        };
        self.under_way.share(digest, fetch).await.into()
    }

    /// The wait for a turn does not count against `timeout`, or a backlog would look like an outage.
    async fn ask_in_turn(&self, arguments: &Arguments) -> Answered {
        let queued_at = Instant::now();
        let _slot = self.slots.acquire().await;
        // A long line must not take `timeout` for each of its questions to learn the same.
        if let Some((_, outage)) = self.outage.lock().clone().filter(|(at, _)| *at > queued_at) {
            return Err(outage);
        }
        let connector = self.connector()?;
        let reply = within(&self.settings, |deadline| {
            connector.ask(arguments, deadline)
        })
        .await;
        *self.outage.lock() = match &reply {
            Err(outage @ Unanswered::Outage(_)) => Some((Instant::now(), outage.clone())),
            _ => None,
        };
        reply
    }

    fn connector(&self) -> Result<Connector, Unanswered> {
        let mut kept = self.connector.lock();
        let connector = match kept.take() {
            Some((connector, _)) => connector,
            None => open(&self.settings)?,
        };
        *kept = Some((connector.clone(), Instant::now()));
        Ok(connector)
    }

    pub fn tidy(&self) {
        (self.connector.lock()).take_if(|(_, used_at)| used_at.elapsed() > MAX_IDLE);
        if let Some(cache) = &self.cache {
            cache.lock().drop_expired(Instant::now());
        }
    }
}

/// Checks the way to the other system, and asks it nothing.
pub async fn test(settings: &Lookup) -> Result<(), Unanswered> {
    require_usable(settings)?;
    let connector = open(settings)?;
    within(settings, |deadline| connector.test(deadline)).await
}

fn require_usable(settings: &Lookup) -> Result<(), Unanswered> {
    let fault = settings.fault.as_deref();
    fault.map_or(Ok(()), |fault| Err(Unanswered::outage(fault)))
}

fn open(settings: &Lookup) -> Result<Connector, Unanswered> {
    let opened = settings.connector.open(settings.limits());
    let opened = opened.map_err(|error| Unanswered::outage(format!("{error:#}")))?;
    Ok(opened.into())
}

/// One attempt, bounded in time whatever the connector does.
async fn within<T, F>(settings: &Lookup, attempt: impl FnOnce(Instant) -> F) -> F::Output
where
    F: Future<Output = Result<T, Unanswered>>,
{
    let deadline = Instant::now() + settings.timeout.0;
    let ended = timeout_at(deadline + GRACE, attempt(deadline)).await;
    ended.unwrap_or_else(|_| Err(Unanswered::timed_out()))
}
