//! The database look-up: one read-only query for each question, whose rows are the answer.

use async_trait::async_trait;
use tokio::time::Instant;

use super::driver::{Database, Query};
use super::error::{Cause, DatabaseError, before};
use super::settings::LookupSettings;
use super::value::SqlValue;
use crate::lookup::{Idle, TextTemplate};
use crate::{Answered, Arguments, Lookup, LookupLimits, Unanswered};
use pathways_model::{Fault, Private, Stage};

pub fn lookup(
    database: impl Database,
    settings: &LookupSettings,
    limits: LookupLimits,
) -> Box<dyn Lookup> {
    Box::new(DatabaseLookup {
        database,
        settings: settings.clone(),
        limits,
        idle: Idle::default(),
    })
}

struct DatabaseLookup<D> {
    database: D,
    settings: LookupSettings,
    limits: LookupLimits,
    idle: Idle<Box<dyn Query>>,
}

#[async_trait]
impl<D: Database> Lookup for DatabaseLookup<D> {
    async fn ask(&self, arguments: &Arguments, deadline: Instant) -> Answered {
        let parameters = self.settings.parameters.iter();
        let values = parameters.map(|parameter| bind(parameter, arguments));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        let rows = before(deadline, self.rows(&values)).await;
        let rows = rows.map_err(|error| self.unanswered(error))?;
        rows.ok_or_else(|| Unanswered::too_large(self.limits.max_size))
    }

    async fn test(&self, deadline: Instant) -> Result<(), Unanswered> {
        let connected = before(deadline, self.connect()).await;
        connected.map(drop).map_err(|error| self.unanswered(error))
    }
}

type Rows = Result<Option<Private<String>>, DatabaseError>;

impl<D: Database> DatabaseLookup<D> {
    async fn connect(&self) -> Result<Box<dyn Query>, DatabaseError> {
        self.database.query(&self.settings, self.limits).await
    }

    async fn rows(&self, values: &[SqlValue]) -> Rows {
        if let Some(query) = self.idle.take() {
            match self.run(query, values).await {
                // The server may have closed it since it was last used, and a read can be repeated.
                Err(DatabaseError::Lost) => {}
                rows => return rows,
            }
        }
        self.run(self.connect().await?, values).await
    }

    /// Keeps the connection unless rows are still coming on it, or it may be at fault.
    async fn run(&self, query: Box<dyn Query>, values: &[SqlValue]) -> Rows {
        let rows = query.rows(values).await;
        match &rows {
            Ok(Some(_)) => self.idle.put(query),
            Err(DatabaseError::Refused(it)) if it.cause == Cause::Values => self.idle.put(query),
            Ok(None) | Err(_) => {}
        }
        rows
    }

    fn unanswered(&self, error: DatabaseError) -> Unanswered {
        let hint = error.explain(D::NAME);
        match error {
            DatabaseError::Refused(refusal) if refusal.cause == Cause::Values => {
                let hint =
                    format!("{hint}; `pathways messages show ID --content` has its own words");
                let fault = Fault::new(Stage::Transform, "lookup-rejected").with_hint(hint);
                Unanswered::Failed(fault.with_detail(refusal.in_full.0))
            }
            // A server that allows no more connections still answers on those that it has.
            DatabaseError::Unreachable(_) | DatabaseError::Shortage(_) => Unanswered::outage(hint),
            _ => {
                // After a failover or a change of the tables, the others would fail alike.
                self.idle.close_all();
                Unanswered::outage(hint)
            }
        }
    }
}

fn bind(parameter: &TextTemplate, arguments: &Arguments) -> Result<SqlValue, Unanswered> {
    if let Some(name) = parameter.only_name()
        && arguments.get(name)?.is_null()
    {
        return Ok(SqlValue::Null);
    }
    let text = parameter.fill(|name, _| arguments.get(name)?.text())?;
    Ok(SqlValue::text(text))
}
