//! JSON Schemas of the settings files, for editors, made from the types that read them.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::ProjectSettings;
use super::channel::WrittenChannel;

pub fn project_schema() -> Value {
    let mut schema = schema_of::<ProjectSettings>();
    schema["type"] = json!(["object", "null"]);
    schema
}

pub fn channel_schema() -> Value {
    let mut schema = schema_of::<WrittenChannel>();
    // One destination in place of a list would repeat most of the file.
    schema["properties"]["destinations"]["anyOf"][1] =
        json!({ "$ref": "#/properties/destinations/anyOf/0/items" });
    schema
}

fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(spread_over_connectors))
        .with_transform(RecursiveTransform(loosen_properties));
    settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

/// Turns a destination or a look-up into one alternative for each connector, with the common keys in each.
fn spread_over_connectors(schema: &mut Schema) {
    let common = schema.get_mut("properties").and_then(Value::as_object_mut);
    let Some((mut connectors, common)) =
        common.and_then(|keys| Some((keys.shift_remove("*")?, keys.clone())))
    else {
        return;
    };
    for connector in connectors["oneOf"].as_array_mut().into_iter().flatten() {
        for (key, value) in &common {
            connector["properties"][key] = value.clone();
        }
        connector["additionalProperties"] = json!(false);
    }
    let required = match common.contains_key("name") {
        true => json!(["name", "type"]),
        false => json!(["type"]),
    };
    *schema = schemars::json_schema!({ "type": "object", "required": required, "oneOf": connectors["oneOf"] });
}

fn loosen_properties(schema: &mut Schema) {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    for (key, property) in properties.into_iter().flatten() {
        if key != "type" {
            loosen(property);
        }
    }
}

/// Lets a value be written in every way that is read: a number for text, `${…}` for a number or
/// a word, and one value for a list.
fn loosen(property: &mut Value) {
    let Some(keys) = property.as_object_mut() else {
        return;
    };
    let types = keys.get("type").cloned().unwrap_or_default();
    let is = |name: &str| {
        types == name
            || types
                .as_array()
                .is_some_and(|all| all.contains(&json!(name)))
    };
    let is_word = ["enum", "oneOf", "anyOf"]
        .iter()
        .any(|key| keys.contains_key(*key));
    let other = if is("array") {
        keys.get("items").cloned().unwrap_or(json!(true))
    } else if is("string") && !is_word {
        json!({ "type": "number" })
    } else if is_word || is("integer") || is("number") || is("boolean") {
        json!({ "type": "string", "pattern": "\\$\\{" })
    } else {
        return;
    };
    let description = keys.shift_remove("description").unwrap_or(json!(""));
    *property = json!({ "description": description, "anyOf": [property.take(), other] });
}
