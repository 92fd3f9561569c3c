//! Merges a scene's tables, and sets and removes what dotted keys name in them.

use diptych_assets::setting;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const DOTTED: [&str; 2] = ["keys", "budgets"];

pub fn merge<'a>(lower: &mut DeTable<'a>, upper: DeTable<'a>) {
    for (key, value) in upper {
        match (lower.get_mut(key.get_ref().as_ref()).map(Spanned::get_mut), value.get_ref()) {
            // A model has one shape, so another replaces it.
            (Some(DeValue::Table(old)), DeValue::Table(new))
                if key.get_ref() != "shape" || old.keys().eq(new.keys()) =>
            {
                merge(old, new.clone());
            }
            _ => {
                lower.remove(key.get_ref().as_ref());
                lower.insert(key, value);
            }
        }
    }
}

/// In the tables whose keys are dotted names, makes `a.b = 1` the one key `"a.b"`.
pub fn flatten_dotted(scene: &mut DeTable) {
    for (_, value) in scene.iter_mut().filter(|(name, _)| DOTTED.contains(&name.get_ref().as_ref())) {
        if let DeValue::Table(table) = value.get_mut() {
            flatten(table);
        }
    }
}

fn flatten(table: &mut DeTable) {
    for (key, mut value) in std::mem::take(table) {
        let DeValue::Table(inner) = value.get_mut() else {
            table.insert(key, value);
            continue;
        };
        flatten(inner);
        let joined = |own: Spanned<std::borrow::Cow<str>>| {
            Spanned::new(own.span(), format!("{}.{}", key.get_ref(), own.get_ref()).into())
        };
        table.extend(std::mem::take(inner).into_iter().map(|(own, value)| (joined(own), value)));
    }
}

/// By TOML's own rules, so that a part may be quoted.
pub fn split_key(key: &str) -> Result<Vec<String>, String> {
    let line = format!("{key} = 0");
    let root = DeTable::parse(&line).map_err(|_| format!("`{}` is not a dotted key", key.trim()))?;
    let entries =
        std::iter::successors(root.get_ref().iter().next(), |(_, value)| value.get_ref().as_table()?.iter().next());
    Ok(entries.map(|(part, _)| part.get_ref().to_string()).collect())
}

/// Sets a key of a scene, making the tables on the way, or removes it if there is no value.
pub fn apply<'a>(scene: &mut DeTable<'a>, key: &[String], value: Option<Spanned<DeValue<'a>>>) -> Result<(), String> {
    let [first, _, ..] = key else { return put(scene, key, value) };
    if !DOTTED.contains(&first.as_str()) {
        return put(scene, key, value);
    }
    let dotted = key[1..].join(".");
    let names = scene.get(first.as_str()).and_then(|own| own.get_ref().as_table()).into_iter().flat_map(DeTable::keys);
    let under: Vec<_> = names
        .map(|own| own.get_ref().to_string())
        .filter(|own| value.is_none() && own.starts_with(&format!("{dotted}.")))
        .collect();
    if under.is_empty() {
        return put(scene, &[first.clone(), dotted], value).map(|()| flatten_dotted(scene));
    }
    under.into_iter().try_for_each(|name| put(scene, &[first.clone(), name], None))
}

fn put<'a>(table: &mut DeTable<'a>, key: &[String], value: Option<Spanned<DeValue<'a>>>) -> Result<(), String> {
    let Some((first, rest)) = key.split_first() else { return Err("it names no key".into()) };
    if value.is_none() && !table.contains_key(first.as_str()) {
        let known: Vec<_> = table.keys().map(|key| key.get_ref().as_ref()).collect();
        return Err(format!("the scene has no `{first}` there. {}", setting::advise(first, &known)));
    }
    let span = value.as_ref().map_or(0..0, Spanned::span);
    let name = Spanned::new(span.clone(), first.clone().into());
    if rest.is_empty() {
        table.remove(first.as_str());
        table.extend(value.map(|value| (name, value)));
        return Ok(());
    }
    match table.entry(name).or_insert(Spanned::new(span, DeValue::Table(DeTable::new()))).get_mut() {
        DeValue::Table(inner) => put(inner, rest, value),
        _ => Err(format!("`{first}` is not a table")),
    }
}
