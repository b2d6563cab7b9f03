//! The start tags of an XML text. 3MF and OSM keep all their data in attributes.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::Event;

use crate::error::{Fault, Outcome};

/// Names are without their namespace prefix. Values are slices of the text, still escaped.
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
pub fn for_each_tag(text: &str, mut visit: impl FnMut(&Tag) -> Outcome<()>) -> Outcome<()> {
    let (mut reader, mut attributes, mut depth) = (quick_xml::Reader::from_str(text), Vec::new(), 0);
    // The reader lends from the event; the same slices of the text live longer.
    let in_text = |slice: &str| {
        text.get(slice.as_ptr().addr().wrapping_sub(text.as_ptr().addr())..)
            .and_then(|rest| rest.get(..slice.len()))
            .unwrap_or_default()
    };
    let local = |name: &str| in_text(name.rsplit(':').next().unwrap_or(name));
    let mut step = |reader: &mut quick_xml::Reader<&[u8]>| {
        let event = reader.read_event().map_err(Fault::new)?;
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                attributes.clear();
                for attribute in tag.attributes().with_checks(false) {
                    let attribute = attribute.map_err(Fault::new)?;
                    attributes.push((local(attribute.key.0), in_text(&attribute.value)));
                }
                visit(&Tag { name: local(tag.name().0), attributes: &attributes }).map(|()| true)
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
