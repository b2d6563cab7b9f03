//! Typed access to glTF's JSON, with errors that name the place.

use serde_json::Value;

use crate::error::{Fault, Outcome};

pub trait Json {
    /// The items of an array; none if it is anything else.
    fn items(&self) -> &[Value];

    /// A count or an index. Some writers spell them as `3.0`.
    fn whole(&self) -> Option<u64>;

    /// An array of exactly `N` numbers.
    fn numbers<const N: usize>(&self) -> Option<[f64; N]>;

    /// The item of one of the root's arrays that `index` refers to, with its number.
    fn lookup(&self, array: &str, index: &Value) -> Outcome<(usize, &Value)>;
}

impl Json for Value {
    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn whole(&self) -> Option<u64> {
        self.as_f64()
            .filter(|&number| number >= 0.0 && number.fract() == 0.0 && number < 2f64.powi(53))
            .map(|number| number as u64)
    }

    fn numbers<const N: usize>(&self) -> Option<[f64; N]> {
        self.items().iter().map(Value::as_f64).collect::<Option<Vec<f64>>>()?.try_into().ok()
    }

    fn lookup(&self, array: &str, index: &Value) -> Outcome<(usize, &Value)> {
        let items = self[array].items();
        let found = index
            .whole()
            .and_then(|index| Some((index as usize, items.get(index as usize).filter(|item| item.is_object())?)));
        found.ok_or_else(|| {
            Fault::new(format!(
                "{array}[{index:.40}] is out of range: there are {}",
                items.len(),
                index = index.to_string()
            ))
        })
    }
}

/// Appends to one of the root's arrays, and returns the new item's index.
pub fn push(root: &mut Value, array: &str, item: Value) -> usize {
    if !root[array].is_array() {
        root[array] = Value::Array(Vec::new());
    }
    root[array].as_array_mut().map_or(0, |items| {
        items.push(item);
        items.len() - 1
    })
}

pub fn remove(object: &mut Value, fields: &[&str]) {
    if let Some(object) = object.as_object_mut() {
        object.retain(|name, _| !fields.contains(&name.as_str()));
    }
}

/// Takes an extension off an object, and `extensions` too if that leaves it empty.
pub fn remove_extension(object: &mut Value, name: &str) -> Option<Value> {
    let extensions = object.get_mut("extensions")?.as_object_mut()?;
    let removed = extensions.shift_remove(name)?;
    if extensions.is_empty() {
        object.as_object_mut()?.shift_remove("extensions");
    }
    Some(removed)
}

/// Puts the place in the JSON before a fault's cause.
pub fn within(place: impl std::fmt::Display) -> impl FnOnce(Fault) -> Fault {
    move |fault| Fault { cause: format!("{place}: {}", fault.cause), ..fault }
}
