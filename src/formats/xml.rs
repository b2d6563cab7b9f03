//! The start tags of an XML text. 3MF and OSM keep all their data in attributes.

use std::borrow::Cow;
use std::collections::HashSet;
use std::str::FromStr;

use quick_xml::events::Event;

use crate::error::{Fault, Outcome};

/// Names are without their prefix, but for those that declare one. Values are slices of the text, still escaped.
pub struct Tag<'a> {
    pub name: &'a str,
    attributes: &'a [(&'a str, &'a str)],
}

impl<'a> Tag<'a> {
    #[inline]
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| attribute.1)
    }

    /// An attribute with its entities replaced; empty if it is absent.
    pub fn text(&self, name: &str) -> String {
        let raw = self.get(name).unwrap_or_default();
        quick_xml::escape::unescape(raw).map_or(raw.to_owned(), Cow::into_owned)
    }

    #[inline]
    pub fn optional<T: FromStr>(&self, name: &str) -> Outcome<Option<T>> {
        let parse = |value: &str| {
            value.trim().parse().map_err(|_| {
                Fault::new(format!("`{name}` of <{}> is `{value:.40}`, which is not a valid number", self.name))
            })
        };
        self.get(name).map(parse).transpose()
    }

    #[inline]
    pub fn number<T: FromStr>(&self, name: &str) -> Outcome<T> {
        self.optional(name)?.ok_or_else(|| Fault::new(format!("<{}> has no `{name}`", self.name)))
    }
}

/// Calls `visit` with each start tag. A fault gets the line put before its cause.
pub fn for_each_tag(text: &str, visit: impl FnMut(&Tag) -> Outcome<()>) -> Outcome<()> {
    for_each_known_tag(text, |_| true, visit)
}

/// Like [`for_each_tag`], without the attributes and the whole elements that are in unknown namespaces.
pub fn for_each_known_tag(
    text: &str,
    is_known: fn(&str) -> bool,
    mut visit: impl FnMut(&Tag) -> Outcome<()>,
) -> Outcome<()> {
    let (mut reader, mut attributes, mut depth) = (quick_xml::Reader::from_str(text), Vec::new(), 0);
    let mut foreign = HashSet::new();
    // The reader lends from the event; the same slices of the text live longer.
    let in_text = |slice: &str| {
        text.get(slice.as_ptr().addr().wrapping_sub(text.as_ptr().addr())..)
            .and_then(|rest| rest.get(..slice.len()))
            .unwrap_or_default()
    };
    let mut step = |reader: &mut quick_xml::Reader<&[u8]>| {
        let event = reader.read_event().map_err(Fault::new)?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                attributes.clear();
                let mut is_foreign = false;
                for attribute in tag.attributes().with_checks(false) {
                    let attribute = attribute.map_err(Fault::new)?;
                    let (name, value) = (in_text(attribute.key.0), in_text(&attribute.value));
                    match name.strip_prefix("xmlns").map(|rest| rest.strip_prefix(':')) {
                        Some(Some(prefix)) if is_known(value) => _ = foreign.remove(prefix),
                        Some(Some(prefix)) => _ = foreign.insert(prefix),
                        Some(None) => is_foreign = depth > 0 && name == "xmlns" && !is_known(value),
                        None => {}
                    }
                    attributes.push((name, value));
                }
                let local = |name| match split_prefix(name) {
                    None | Some(("xmlns", _)) => Some(name),
                    Some((prefix, local)) => (!foreign.contains(prefix)).then_some(local),
                };
                attributes.retain_mut(|(name, _)| local(name).map(|local| *name = local).is_some());
                let has_content = matches!(event, Event::Start(_));
                match local(in_text(tag.name().0)).filter(|_| !is_foreign) {
                    Some(name) => {
                        depth += i32::from(has_content);
                        visit(&Tag { name, attributes: &attributes })?;
                    }
                    None if has_content => _ = reader.read_to_end(tag.name()).map_err(Fault::new)?,
                    None => {}
                }
                Ok(true)
            }
            Event::End(_) => {
                depth -= 1;
                Ok(true)
            }
            Event::Eof if depth > 0 => Err(Fault::new("the XML is cut short")),
            event => Ok(*event != Event::Eof),
        }
    };
    loop {
        match step(&mut reader) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(fault) => {
                let before = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
                return Err(Fault::new(format!(
                    "line {}: {}",
                    1 + memchr::memchr_iter(b'\n', before).count(),
                    fault.cause
                )));
            }
        }
    }
}

/// Names are so short that a plain loop beats a call to search them.
#[inline]
fn split_prefix(name: &str) -> Option<(&str, &str)> {
    name.bytes().position(|byte| byte == b':').map(|colon| (&name[..colon], &name[colon + 1..]))
}
