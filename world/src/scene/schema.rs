//! The file format as a JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;

use super::SceneSettings;

/// A table whose dotted keys may be quoted or not.
#[derive(JsonSchema)]
#[schemars(rename = "Dotted {T}")]
#[allow(dead_code, reason = "only its schema is used")]
pub(super) struct Dotted<T>(BTreeMap<String, OrDotted<T>>);

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[allow(dead_code, reason = "only its schema is used")]
enum OrDotted<T> {
    Value(T),
    Table(Dotted<T>),
}

impl SceneSettings {
    /// A JSON Schema of the file format, for editors.
    pub fn schema() -> serde_json::Value {
        // TOML has no null, and a table's defaults are given with its keys.
        let tidy = schemars::transform::RecursiveTransform(|schema: &mut schemars::Schema| {
            if schema.get("default").is_some_and(|own| own.is_null() || own.is_object()) {
                schema.remove("default");
            }
        });
        let generator = schemars::generate::SchemaSettings::draft07().with_transform(tidy).into_generator();
        let mut schema = generator.into_root_schema_for::<Self>().to_value();
        schema["title"] = "Diptych scene".into();
        schema["properties"]["format"] =
            serde_json::json!({ "description": "The version of the format.", "const": Self::FORMAT });
        let words = serde_json::json!({ "type": ["string", "array"], "items": { "type": "string" } });
        for (key, description) in
            [("include", "Scenes that this one is laid over."), ("unset", "Keys to remove from what lies under it.")]
        {
            schema["properties"][key] = words.clone();
            schema["properties"][key]["description"] = description.into();
        }
        schema["properties"]["targets"] = serde_json::json!({ "description": "Changes for each target.", "type": "object", "additionalProperties": { "$ref": "#" } });
        schema["properties"]["scenarios"] = serde_json::json!({ "description": "Changes for each scenario, such as day and night.", "type": "object", "additionalProperties": { "$ref": "#" } });
        schema
    }
}
