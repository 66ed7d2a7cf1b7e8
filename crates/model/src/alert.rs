//! An alert, and the notices that tell of its start and its end. Neither holds message content.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What an alert is about. Each is named as the key of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AlertKind {
    QueueDepth,
    QueueAge,
    Failures,
    SourceDown,
    LookupDown,
    Silence,
    DatabaseDown,
}

/// One limit on one thing. There is at most one alert on it at a time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Watch {
    pub kind: AlertKind,
    pub channel: Option<String>,
    pub destination: Option<String>,
    /// A count, or seconds.
    pub limit: u64,
}

impl Watch {
    /// Whether it is on the messages that wait for a look-up, which are in no destination's queue.
    pub fn is_on_lookups(&self) -> bool {
        matches!(self.kind, AlertKind::LookupDown | AlertKind::QueueDepth)
            && self.destination.is_none()
    }

    /// `CHANNEL`, `CHANNEL/NAME`, or the database.
    pub fn subject(&self) -> String {
        match (&self.channel, &self.destination) {
            (Some(channel), Some(destination)) => format!("{channel}/{destination}"),
            (Some(channel), None) => channel.clone(),
            (None, _) => "the database".to_owned(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Alert {
    /// The same in the notices of its start and of its end.
    pub id: String,
    #[serde(flatten)]
    pub watch: Watch,
    /// What had reached the limit when it started.
    pub value: u64,
    pub started_at: Timestamp,
    /// What is wrong, in a line.
    pub summary: String,
    /// What to do about it.
    pub hint: String,
    /// The rule's own words.
    pub note: Option<String>,
    /// The names of those who are told.
    pub notify: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum NoticeKind {
    Started,
    Ended,
    Test,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Notice {
    /// The same each time that it is tried.
    pub id: String,
    pub kind: NoticeKind,
    pub at: Timestamp,
    pub summary: String,
    pub hint: String,
    /// A test has none.
    pub alert: Option<Alert>,
}

impl Notice {
    pub fn started(alert: &Alert) -> Self {
        Self {
            id: format!("{}_started", alert.id),
            kind: NoticeKind::Started,
            at: alert.started_at,
            summary: alert.summary.clone(),
            hint: alert.hint.clone(),
            alert: Some(alert.clone()),
        }
    }

    pub fn ended(alert: &Alert, at: Timestamp, summary: String, hint: String) -> Self {
        Self {
            id: format!("{}_ended", alert.id),
            kind: NoticeKind::Ended,
            at,
            summary,
            hint,
            alert: Some(alert.clone()),
        }
    }

    pub fn test() -> Self {
        Self {
            id: format!("{}_test", new_alert_id()),
            kind: NoticeKind::Test,
            at: Timestamp::from_millisecond(Timestamp::now().as_millisecond()).unwrap_or_default(),
            summary: "alerts from Pathways reach you".to_owned(),
            hint: "Nothing is wrong: someone ran `pathways alerts test`.".to_owned(),
            alert: None,
        }
    }

    /// One line, for a subject or a chat.
    pub fn headline(&self, site: Option<&str>) -> String {
        let word = match self.kind {
            NoticeKind::Started => "ALERT",
            NoticeKind::Ended => "Ended",
            NoticeKind::Test => "Test",
        };
        match site {
            Some(site) => format!("[Pathways {site}] {word}: {}", self.summary),
            None => format!("[Pathways] {word}: {}", self.summary),
        }
    }

    /// What to do, with the rule's own words.
    pub fn instructions(&self) -> String {
        let alert = self.alert.as_ref();
        let note = alert.and_then(|alert| alert.note.as_ref());
        match note.filter(|_| self.kind == NoticeKind::Started) {
            Some(note) => format!("{}\n{note}", self.hint),
            None => self.hint.clone(),
        }
    }
}

pub fn new_alert_id() -> String {
    format!("alert_{}", hex::encode(rand::random::<[u8; 12]>()))
}
