//! XML as a flat list of elements that know where they stand in their file.
//!
//! It is as lenient as BehaviorTree.CPP's own reader: a bare `&` or `<` in an attribute is itself.

use alloc::{borrow::Cow, collections::BTreeSet, format, string::String, sync::Arc, vec::Vec};
use core::cell::Cell;

use gumption_nodes::TaskKind;
use gumption_script::diagnostic::{Diagnostic, Excerpt, Source, Span};
use quick_xml::{
    Reader,
    events::{
        Event,
        attributes::{AttrError, Attributes},
    },
};

use crate::limits;

/// Its elements are in document order, so the first is the top one.
pub(super) struct Document<'a> {
    pub source: &'a Arc<Source>,
    pub elements: Vec<Element<'a>>,
    pub is_version_3: bool,
}

pub(super) struct Element<'a> {
    pub tag: &'a str,
    pub attributes: Vec<Attribute<'a>>,
    pub children: Vec<u32>,
    /// What stands between its tags, if it has no elements there.
    inner: &'a str,
}

pub(super) struct Attribute<'a> {
    pub name: &'a str,
    pub value: Cow<'a, str>,
    pub span: Span,
    /// Whether [`Element::get`] has found it.
    pub is_read: Cell<bool>,
}

impl<'a> Element<'a> {
    pub(super) fn is(&self, tag: &str) -> bool {
        self.tag.eq_ignore_ascii_case(tag)
    }

    /// An attribute that is not blank, in any letter case.
    pub(super) fn get(&self, name: &str) -> Option<&Attribute<'a>> {
        let filled = || self.attributes.iter().filter(|attribute| !attribute.text().is_empty());
        let exact = filled().find(|own| own.name == name);
        exact.or_else(|| filled().find(|own| own.name.eq_ignore_ascii_case(name))).inspect(|own| own.is_read.set(true))
    }

    /// As [`get`](Self::get), for a port in which blank text is a value.
    pub(super) fn get_even_blank(&self, name: &str) -> Option<&Attribute<'a>> {
        self.get(name).or_else(|| self.attributes.iter().find(|own| own.name.eq_ignore_ascii_case(name)))
    }

    pub(super) fn text(&self) -> Cow<'a, str> {
        unescape(self.inner.trim())
    }
}

impl Attribute<'_> {
    pub(super) fn text(&self) -> &str {
        self.value.trim()
    }
}

impl<'a> Document<'a> {
    pub(super) fn parse(source: &'a Arc<Source>) -> Result<Self, Diagnostic> {
        let (mut document, text) = (Self { source, elements: Vec::new(), is_version_3: false }, &*source.text);
        let mut reader = reader(text);
        // Each open element, and where its content starts.
        let mut open: Vec<(usize, usize)> = Vec::new();
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| {
                let cause = core::error::Error::source(&error).unwrap_or(&error);
                document.malformed(reader.error_position() as usize, &format!("{cause}"))
            })?;
            match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let (index, end) = (document.elements.len(), reader.buffer_position() as usize);
                    match open.last() {
                        Some(&(parent, _)) => document.elements[parent].children.push(index as u32),
                        None if index > 0 => return Err(document.malformed(start, "the file has a second top element")),
                        None => {}
                    }
                    let content = text.get(start + 1..start + 1 + tag.len());
                    let content = content.ok_or_else(|| document.malformed(start, "this tag cannot be read"))?;
                    document.add(content, tag.name().0.len())?;
                    open.extend(matches!(event, Event::Start(_)).then_some((index, end)));
                }
                Event::End(_) => {
                    let closed = open.pop().filter(|&(index, _)| document.elements[index].children.is_empty());
                    closed.into_iter().for_each(|(index, from)| document.elements[index].inner = &text[from..start]);
                }
                Event::Eof => break,
                _ => {}
            }
        }
        match open.last().map(|&(index, _)| document.elements[index].tag) {
            Some(tag) => {
                Err(document.error(tag, format!("the file ends too soon: `<{}>` is not closed", Excerpt(tag))))
            }
            None if document.elements.is_empty() => Err(document.malformed(text.len(), "the file has no element")),
            None => Ok(document),
        }
    }

    /// `content` is what stands between a tag's brackets.
    fn add(&mut self, content: &'a str, name_length: usize) -> Result<(), Diagnostic> {
        // A node model has a few elements for each node.
        if self.elements.len() > 2 * limits::NODES as usize {
            return Err(self.error(content, format!("the file is larger than the node limit of {}", limits::NODES)));
        }
        let offset = self.source.span_of(content).start as usize;
        if name_length == 0 {
            return Err(self.malformed(offset, "a tag starts with its name"));
        }
        let (mut attributes, mut seen) = (Vec::new(), BTreeSet::new());
        for attribute in Attributes::new(content, name_length).with_checks(false) {
            let attribute = attribute.map_err(|error| match error {
                AttrError::UnquotedValue(at) => self.malformed(offset + at, "a value goes in straight quotes"),
                AttrError::ExpectedEq(at) | AttrError::ExpectedValue(at) | AttrError::ExpectedName(at) => {
                    self.malformed(offset + at, "an attribute is written `name=\"value\"`")
                }
                _ => self.malformed(offset, "a quote in this tag is not closed"),
            })?;
            let (name, Cow::Borrowed(raw)) = (attribute.key.0, attribute.value) else {
                unreachable!("values are slices of the text")
            };
            if !seen.insert(name) {
                return Err(self.error(name, format!("`{}` is given twice", Excerpt(name))));
            }
            let (value, span) = (unescape(raw), self.source.span_of(raw));
            attributes.push(Attribute { name, value, span, is_read: Cell::new(false) });
        }
        self.elements.push(Element { tag: &content[..name_length], attributes, children: Vec::new(), inner: "" });
        Ok(())
    }

    pub(super) fn children<'d>(&'d self, element: &'d Element<'a>) -> impl Iterator<Item = &'d Element<'a>> {
        element.children.iter().map(|&index| &self.elements[index as usize])
    }

    /// An error about a slice of the file's text.
    pub(super) fn error(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        self.error_at(self.source.span_of(part), message)
    }

    pub(super) fn error_at(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.position(span))
    }

    fn malformed(&self, offset: usize, cause: &str) -> Diagnostic {
        let start = self.source.text.floor_char_boundary(offset) as u32;
        self.error_at(Span { start, end: start }, format!("this is not valid XML: {cause}"))
    }
}

fn reader(text: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    reader
}

/// Whether the text is XML with some other top element than `root`.
pub(super) fn is_foreign(text: &str) -> bool {
    let mut reader = reader(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => return !tag.name().0.eq_ignore_ascii_case("root"),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

fn unescape(raw: &str) -> Cow<'_, str> {
    let Some((first, rest)) = raw.split_once('&') else { return raw.into() };
    let mut text = String::from(first);
    for piece in rest.split('&') {
        let known = piece.split_once(';').and_then(|(name, after)| Some((entity(name)?, after)));
        let (character, after) = known.unwrap_or(('&', piece));
        text.push(character);
        text.push_str(after);
    }
    text.into()
}

fn entity(name: &str) -> Option<char> {
    match name {
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => {
            let digits = name.strip_prefix('#')?;
            let (digits, radix) = digits.strip_prefix('x').map_or((digits, 10), |hex| (hex, 16));
            char::from_u32(u32::from_str_radix(digits, radix).ok()?)
        }
    }
}

pub(super) fn description(element: &Element<'_>) -> Option<String> {
    element.get("_description").map(|description| description.text().into())
}

/// The kind that a tag such as `Condition` stands for.
pub(super) fn task_kind(element: &Element<'_>) -> Option<TaskKind> {
    use TaskKind::{Action, Composite, Condition};
    let kinds = [("Action", Action), ("Condition", Condition), ("Control", Composite), ("Decorator", Composite)];
    kinds.into_iter().find(|(tag, _)| element.is(tag)).map(|(_, kind)| kind)
}
