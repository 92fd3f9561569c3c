//! Blends settings as JSON. A feature needs only a line in `idle`, to fade in from nothing.

use serde_json::{Map, Value, json};

/// The values at which a table does nothing, by its name or, for named things, by that of their collection.
fn idle(name: &str, within: &str) -> Option<Value> {
    Some(match (within, name) {
        ("grades", _) => json!({ "strength": 0.0 }),
        ("lights", _) => json!({ "intensity": 0.0 }),
        ("tags", _) => json!({ "gain": 1.0, "color": [1.0, 1.0, 1.0] }),
        (_, "height_fog") => json!({ "density": 0.0, "vertical_density": 0.0 }),
        (_, "volumetric_fog") => json!({ "density": 0.0 }),
        (_, "bloom" | "occlusion" | "reflections") => json!({ "strength": 0.0 }),
        (_, "depth_of_field") => json!({ "aperture": 0.0 }),
        (_, "motion_blur") => json!({ "shutter": 0.0 }),
        (_, "outline") => json!({ "opacity": 0.0 }),
        (_, "visibility") => json!({ "sun": 0.0, "indirect": 0.0, "least": 0.0 }),
        (_, "after_light") => json!({ "outline": null, "visibility": null, "lights": {} }),
        _ => return None,
    })
}

/// Lays some keys over a table.
pub fn merge(table: &mut Value, changes: &Map<String, Value>) {
    if !table.is_object() {
        *table = Map::new().into();
    }
    for (key, change) in changes {
        match change {
            Value::Object(inner) => merge(&mut table[key], inner),
            _ => table[key] = change.clone(),
        }
    }
}

/// A share of the way between two values of a key. A table that one of them lacks fades in or out; whatever else has no between, such as
/// a word or a whole number, changes half way.
pub fn mix(from: &Value, to: &Value, share: f64, [within, name]: [&str; 2]) -> Value {
    let idled = |own: &Map<String, Value>| {
        let idle = idle(name, within)?;
        let value = |key: &String| idle.get(key).filter(|_| !own[key].is_null()).unwrap_or(&own[key]);
        Some(Value::from_iter(own.keys().map(|key| (key.clone(), value(key).clone()))))
    };
    match (from, to) {
        _ if from == to => from.clone(),
        (Value::Number(a), Value::Number(b)) if let (true, Some((a, b))) = (a.is_f64(), a.as_f64().zip(b.as_f64())) => {
            (a + (b - a) * share).into()
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).map(|(a, b)| mix(a, b, share, [within, name])).collect()
        }
        (Value::Object(a), Value::Object(b)) => {
            let mixed =
                a.keys().chain(b.keys()).map(|key| (key.clone(), mix(&from[key], &to[key], share, [name, key])));
            mixed.filter(|own| !own.1.is_null()).collect()
        }
        (Value::Null, Value::Object(own)) if let Some(idle) = idled(own) => mix(&idle, to, share, [within, name]),
        (Value::Object(own), Value::Null) if let Some(idle) = idled(own) => mix(from, &idle, share, [within, name]),
        _ => if share < 0.5 { from } else { to }.clone(),
    }
}
