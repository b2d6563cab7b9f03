//! Writing changed JSON with the text of everything unchanged left as it was.

use std::collections::HashMap;

use serde_json::Value;
use serde_json::value::RawValue;

/// The text of `new`, given the text that `old` was read from.
pub fn rewrite(text: &str, old: &Value, new: &Value) -> String {
    match (old, new) {
        _ if old == new => Some(text.to_owned()),
        (Value::Array(old), Value::Array(new)) => serde_json::from_str::<Vec<&RawValue>>(text)
            .ok()
            .filter(|_| !old.is_empty() && old.len() <= new.len())
            .map(|raw| {
                let changed =
                    raw.iter().zip(old).zip(new).map(|((raw, old), new)| (raw.get(), rewrite(raw.get(), old, new)));
                spliced(text, changed.collect(), new[old.len()..].iter().map(Value::to_string))
            }),
        (Value::Object(old), Value::Object(new)) => {
            serde_json::from_str::<HashMap<String, &RawValue>>(text).ok().map(|raw| {
                let value = |name: &String| {
                    raw.get(name)
                        .map_or_else(|| new[name].to_string(), |raw| rewrite(raw.get(), &old[name], &new[name]))
                };
                let member = |name: &String| format!("{}:{}", Value::from(name.as_str()), value(name));
                if old.is_empty() || old.keys().any(|name| !new.contains_key(name)) {
                    return format!("{{{}}}", new.keys().map(member).collect::<Vec<_>>().join(","));
                }
                let changed = raw.iter().map(|(name, raw)| (raw.get(), value(name)));
                spliced(text, changed.collect(), new.keys().filter(|name| !old.contains_key(*name)).map(member))
            })
        }
        _ => None,
    }
    .unwrap_or_else(|| new.to_string())
}

/// An array or object with some of its slices replaced, and more members after the last.
fn spliced(text: &str, mut changed: Vec<(&str, String)>, added: impl Iterator<Item = String>) -> String {
    let offset = |slice: &str| slice.as_ptr().addr() - text.as_ptr().addr();
    changed.sort_by_key(|(slice, _)| offset(slice));
    let (mut out, mut done) = (String::new(), 0);
    for (slice, replacement) in changed {
        out += &text[done..offset(slice)];
        out += &replacement;
        done = offset(slice) + slice.len();
    }
    added.for_each(|member| out.extend([",", &member]));
    out + &text[done..]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_changed_is_spelled_anew() {
        let text = "{ \"a\" : [ 1.50, {\"x\": 1e0, \"y\": 2} ],\r\n \"b\": \"\\u00e9\", \"c\": 1 }\n";
        let old: Value = serde_json::from_str(text).unwrap();
        let mut new = old.clone();
        new["a"][1].as_object_mut().unwrap().shift_remove("y");
        new["a"].as_array_mut().unwrap().push(json!([7]));
        (new["c"], new["d"]) = (json!(2), json!(null));
        assert_eq!(
            rewrite(text, &old, &new),
            "{ \"a\" : [ 1.50, {\"x\":1e0},[7] ],\r\n \"b\": \"\\u00e9\", \"c\": 2,\"d\":null }\n"
        );
    }
}
