//! The keys with which a request chooses messages, and who may use which of them.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use axum::extract::{FromRequest, Request};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use utoipa::__dev::ComposeSchema;
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::Problem;
use super::extract::{Body, Moment, from_object, within};
use super::guard::Authorized;
use crate::operations::selection::Selection;
use pathways_format::TYPE;
use pathways_model::{BatchId, MessageState, Private, Scope};

const MAX_TERMS: usize = 20;

#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SelectionBody {
    pub channel: Option<String>,
    #[serde(alias = "state")]
    pub status: Option<MessageState>,
    pub since: Option<Moment>,
    pub until: Option<Moment>,
    /// The revision of their channel that processed them.
    pub revision: Option<String>,
    /// The id of the batch that carries them.
    pub in_batch: Option<BatchId>,
    /// Names in the channel's `index`, or paths, each with the exact value to find. A path needs
    /// the scope content:read.
    #[serde(default, rename = "where")]
    pub terms: BTreeMap<String, String>,
    /// Text anywhere in the message as it was received. It needs the scope content:read.
    pub contains: Option<String>,
    /// Such as `ADT` or `ADT^A08`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub control_id: Option<String>,
}

impl SelectionBody {
    /// Refuses what would tell the caller of content that they may not read.
    pub async fn for_caller(self, authorized: &Authorized) -> Result<Selection, Problem> {
        within("the names in `where`", self.terms.len(), 0..=MAX_TERMS)?;
        let mut selection = Selection {
            channel: self.channel,
            status: self.status,
            since: self.since.map(|moment| moment.0),
            until: self.until.map(|moment| moment.0),
            revision: self.revision,
            in_batch: self.in_batch,
            terms: Private(self.terms.into_iter().collect()),
            contains: self.contains.map(Private),
            kind: self.kind.map(Private),
            control_id: self.control_id.map(Private),
        };
        let Err(refusal) = authorized.require(Scope::ContentRead) else {
            return Ok(selection);
        };
        let (operator, asked) = (authorized.api.engine.operator.clone(), selection.clone());
        let reads_content = move || Ok(asked.reads_content(&operator));
        if authorized.api.blocking(reads_content).await? {
            return Err(refusal);
        }
        // Where a channel does not index its messages' type, that is content like any other.
        let kind = selection.kind.take();
        (selection.terms.0).extend(kind.map(|kind| (TYPE.to_owned(), kind.0)));
        Ok(selection)
    }
}

/// A body that has the keys of a selection beside those of `T`.
pub struct Selecting<T>(pub Selection, pub T);

#[derive(Deserialize)]
struct Keys {
    #[serde(flatten)]
    selection: SelectionBody,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl<T: DeserializeOwned + Send> FromRequest<()> for Selecting<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, (): &()) -> Result<Self, Problem> {
        let authorized = request.extensions().get::<Authorized>().cloned();
        let authorized = authorized.ok_or_else(|| Problem::invalid("the route has no guard"))?;
        let Body(object) = Body::<Map<String, Value>>::from_request(request, &()).await?;
        // Read alone first, since serde cannot name the key of a fault in a flattened struct.
        from_object::<SelectionBody>(object.clone())?;
        let Keys { selection, others } = from_object(object)?;
        let own = from_object(others)?;
        Ok(Self(selection.for_caller(&authorized).await?, own))
    }
}

/// The body that [`Selecting`] reads, as the OpenAPI document describes it: one object, since
/// `allOf` cannot join two that each refuse unknown keys.
pub struct WithSelection<T>(PhantomData<T>);

impl<T: ToSchema> ComposeSchema for WithSelection<T> {
    fn compose(_: Vec<RefOr<Schema>>) -> RefOr<Schema> {
        let mut schema = T::schema();
        if let RefOr::T(Schema::Object(own)) = &mut schema
            && let RefOr::T(Schema::Object(selection)) = SelectionBody::schema()
        {
            own.properties.extend(selection.properties);
        }
        schema
    }
}

impl<T: ToSchema> ToSchema for WithSelection<T> {
    fn name() -> std::borrow::Cow<'static, str> {
        "WithSelection".into()
    }

    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        T::schemas(schemas);
        SelectionBody::schemas(schemas);
    }
}
