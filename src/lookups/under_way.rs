//! Lets equal questions that are asked at the same time share one request.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::OnceCell;

use pathways_connector::{Answered, QuestionDigest};

type Request = Arc<OnceCell<Answered>>;

#[derive(Default)]
pub struct UnderWay(Mutex<HashMap<QuestionDigest, Request>>);

/// One asker's part in a request. The last to leave removes it, however the wait ends.
struct Share<'a> {
    all: &'a UnderWay,
    digest: QuestionDigest,
    request: Request,
}

impl UnderWay {
    /// `fetch` runs only if no other asker's does. If that asker gives up, the next takes over.
    pub async fn share(
        &self,
        digest: QuestionDigest,
        fetch: impl Future<Output = Answered>,
    ) -> Answered {
        let share = Share {
            request: self.0.lock().entry(digest).or_default().clone(),
            all: self,
            digest,
        };
        share.request.get_or_init(|| fetch).await.clone()
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let mut all = self.all.0.lock();
        // It is let go under the lock, so that two who leave together cannot each count the other.
        let request = std::mem::take(&mut self.request);
        let is_listed = (all.get(&self.digest)).is_some_and(|it| Arc::ptr_eq(it, &request));
        if is_listed && (request.initialized() || Arc::strong_count(&request) == 2) {
            all.remove(&self.digest);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use futures_util::FutureExt;

    use super::*;
    use pathways_model::Private;

    #[tokio::test]
    async fn another_asker_takes_over_from_one_that_gives_up_and_nothing_is_left() {
        let all = UnderWay::default();
        let mut first = all.share([0; 32], pending()).boxed();
        let own = async { Ok(Private("own".to_owned())) };
        let mut second = all.share([0; 32], own).boxed();
        assert!((&mut first).now_or_never().is_none());
        assert!((&mut second).now_or_never().is_none());
        drop(first);
        assert_eq!(second.await.unwrap().0, "own");
        assert!(all.share([1; 32], pending()).now_or_never().is_none());
        assert!(all.0.lock().is_empty());
    }
}
