//! How Rust values become parameters, and rows become Rust values.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use serde::de::DeserializeOwned;

use pathways_model::{
    Alert, BatchId, BatchPlan, BatchState, DeliveryId, DeliveryState, ErrorSummary, EventId,
    MessageId, MessageState, NodeReport, Notice, QueueName, QueueState, Skipped, Upload, WaitsFor,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    Null,
    Integer(i64),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
}

pub type Params<'a> = Vec<Value<'a>>;
pub type Row = Vec<Value<'static>>;

macro_rules! params {
    ($($value:expr),* $(,)?) => { vec![$($crate::sql::Value::from($value)),*] };
}
pub(crate) use params;

/// A set of parameters for each id.
pub fn each_id<T: Copy + Into<Value<'static>>>(ids: &[T]) -> Vec<Params<'static>> {
    ids.iter().map(|&id| vec![id.into()]).collect()
}

/// A value that is stored as JSON text.
pub struct Json<T>(pub T);

/// Integers that are stored as one run of bytes.
#[derive(Default)]
pub struct Packed(pub Vec<i64>);

pub trait FromValue: Sized {
    fn from_value(value: Value<'static>) -> Result<Self>;
}

/// Defines both directions for a type that is stored as another.
macro_rules! stored_as {
    ($stored:ty: $($own:ty, $write:expr, $read:expr;)*) => {$(
        impl From<$own> for Value<'_> {
            fn from(own: $own) -> Self {
                let write: fn($own) -> _ = $write;
                write(own).into()
            }
        }

        impl FromValue for $own {
            fn from_value(value: Value<'static>) -> Result<Self> {
                let read: fn($stored) -> Result<Self> = $read;
                read(FromValue::from_value(value)?)
            }
        }
    )*};
}

stored_as! { i64:
    bool, i64::from, |number| Ok(number != 0);
    u32, i64::from, |number| Ok(number.try_into()?);
    u64, |number| number as i64, |number| Ok(number.try_into()?);
    usize, |number| number as i64, |number| Ok(number.try_into()?);
    MessageId, |id| id.0, |id| Ok(MessageId(id));
    DeliveryId, |id| id.0, |id| Ok(DeliveryId(id));
    BatchId, |id| id.0, |id| Ok(BatchId(id));
    Timestamp, Timestamp::as_millisecond, |time| Ok(Timestamp::from_millisecond(time)?);
}

stored_as! { String:
    EventId, |id| id.0, |id| Ok(EventId(id));
    MessageState, <&str>::from, |name| Ok(name.parse()?);
    DeliveryState, <&str>::from, |name| Ok(name.parse()?);
    BatchState, <&str>::from, |name| Ok(name.parse()?);
    Date, |day| day.to_string(), |text| Ok(text.parse()?);
    QueueState, <&str>::from, |name| Ok(name.parse()?);
}

stored_as! { Vec<u8>:
    Packed,
    |packed| Vec::from_iter(packed.0.into_iter().flat_map(i64::to_be_bytes)),
    |bytes| Ok(Packed(bytes.as_chunks().0.iter().copied().map(i64::from_be_bytes).collect()));
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<&'a String> for Value<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text.into())
    }
}

impl From<Vec<u8>> for Value<'_> {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl<'a> From<&'a [u8]> for Value<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, T::into)
    }
}

impl<T: Serialize> From<Json<T>> for Value<'_> {
    fn from(json: Json<T>) -> Self {
        let text = serde_json::to_string(&json.0);
        text.expect("stored types have only string keys").into()
    }
}

impl FromValue for i64 {
    fn from_value(value: Value<'static>) -> Result<Self> {
        match value {
            Value::Integer(number) => Ok(number),
            _ => bail!("expected an integer"),
        }
    }
}

impl FromValue for String {
    fn from_value(value: Value<'static>) -> Result<Self> {
        match value {
            Value::Text(text) => Ok(text.into_owned()),
            _ => bail!("expected text"),
        }
    }
}

impl FromValue for Vec<u8> {
    /// Damage can turn an envelope into text; it must then fail its one message, not the query.
    fn from_value(value: Value<'static>) -> Result<Self> {
        match value {
            Value::Bytes(bytes) => Ok(bytes.into_owned()),
            Value::Text(text) => Ok(text.into_owned().into_bytes()),
            _ => bail!("expected bytes"),
        }
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value<'static>) -> Result<Self> {
        match value {
            Value::Null => Ok(None),
            value => T::from_value(value).map(Some),
        }
    }
}

impl<T: DeserializeOwned> FromValue for Json<T> {
    fn from_value(value: Value<'static>) -> Result<Self> {
        Ok(Self(serde_json::from_str(&String::from_value(value)?)?))
    }
}

/// A type that is only ever stored as JSON, and so is read without the [`Json`] around it.
pub trait JsonColumn: DeserializeOwned {}

impl JsonColumn for Alert {}
impl JsonColumn for BatchPlan {}
impl JsonColumn for ErrorSummary {}
impl JsonColumn for NodeReport {}
impl JsonColumn for Notice {}
impl JsonColumn for Upload {}
impl JsonColumn for Vec<Skipped> {}
impl JsonColumn for WaitsFor {}

impl<T: JsonColumn> FromValue for T {
    fn from_value(value: Value<'static>) -> Result<Self> {
        Ok(Json::<T>::from_value(value)?.0)
    }
}

/// The columns of one row, taken from left to right.
pub struct Columns(std::vec::IntoIter<Value<'static>>);

impl Columns {
    pub fn take<T: FromValue>(&mut self) -> Result<T> {
        let value = self.0.next().context("a column is missing")?;
        T::from_value(value).context("the database holds a damaged row; run `pathways doctor`")
    }
}

pub trait FromRow: Sized {
    fn from_columns(columns: &mut Columns) -> Result<Self>;

    fn from_row(row: Row) -> Result<Self> {
        Self::from_columns(&mut Columns(row.into_iter()))
    }
}

/// A row of one column.
impl<T: FromValue> FromRow for T {
    fn from_columns(columns: &mut Columns) -> Result<Self> {
        columns.take()
    }
}

/// Each part of a tuple takes as many columns as it needs.
macro_rules! tuple_rows {
    ($(($($column:ident),*))*) => {$(
        impl<$($column: FromRow),*> FromRow for ($($column,)*) {
            fn from_columns(columns: &mut Columns) -> Result<Self> {
                Ok(($($column::from_columns(columns)?,)*))
            }
        }
    )*};
}

tuple_rows! { (A, B) (A, B, C) (A, B, C, D) (A, B, C, D, E) }

/// Reads a struct's fields from a row's columns, in order. Those after `;` start out empty.
macro_rules! from_row {
    ($name:ident: $($field:ident)* $(; $($empty:ident)*)?) => {
        impl $crate::sql::FromRow for $name {
            fn from_columns(columns: &mut $crate::sql::Columns) -> anyhow::Result<Self> {
                Ok(Self { $($field: columns.take()?,)* $($($empty: Default::default(),)*)? })
            }
        }
    };
}
pub(crate) use from_row;

from_row! { QueueName: channel destination }

/// Declares a struct whose fields are a row's columns, in order.
macro_rules! row {
    (
        $(#[$meta:meta])* $visibility:vis struct $name:ident {
            $($(#[$each:meta])* $field_visibility:vis $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$meta])*
        $visibility struct $name { $($(#[$each])* $field_visibility $field: $type,)* }

        $crate::sql::from_row!($name: $($field)*);
    };
}
pub(crate) use row;
