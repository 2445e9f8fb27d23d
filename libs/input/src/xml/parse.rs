use std::ops::Range;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Attribute, Node, Tree};
use crate::{Diagnostic, Source};

const MAX_DEPTH: usize = 128;
/// Of elements and attributes together. A real document reaches the limit on bytes long before.
const MAX_PARTS: usize = 2_500_000;

pub(super) fn parse(source: &Source) -> Result<Tree, Diagnostic> {
    let mut reader = Reader::from_str(source.text());
    // The builder matches end tags itself, so that it can say where the open element began.
    reader.config_mut().check_end_names = false;
    reader.config_mut().expand_empty_elements = true;
    let tree = Tree {
        source: source.clone(),
        nodes: Vec::new(),
        attributes: Vec::new(),
        strings: String::new(),
    };
    let mut builder = Builder { tree, open: Vec::new(), text: String::new() };
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            Diagnostic::error(format!("the XML is not well-formed: {error}"))
                .at(source.place(reader.error_position() as usize))
        })?;
        let at_end = event == Event::Eof;
        builder
            .handle(event, offset)
            .map_err(|message| Diagnostic::error(message).at(source.place(offset)))?;
        if at_end {
            return Ok(builder.tree);
        }
    }
}

struct Builder {
    tree: Tree,
    /// Each open element, and where its text starts in `text`.
    open: Vec<(usize, usize)>,
    text: String,
}

impl Builder {
    fn handle(&mut self, event: Event<'_>, offset: usize) -> Result<(), String> {
        match event {
            Event::Start(tag) => self.start(&tag, offset),
            Event::End(tag) => self.end(tag.local_name().as_ref()),
            Event::Text(text) => self.add_text(&text.xml10_content()),
            Event::CData(text) => self.add_text(&text.xml10_content()),
            Event::GeneralRef(reference) => self.add_text(&resolve(&reference)?),
            Event::Eof => match self.open.last() {
                Some(&(index, _)) => Err(format!("the file ends while {}", self.still_open(index))),
                None if self.tree.nodes.is_empty() => Err("the file holds no XML".into()),
                None => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn start(&mut self, tag: &BytesStart<'_>, offset: usize) -> Result<(), String> {
        if self.open.is_empty() && !self.tree.nodes.is_empty() {
            return Err("a second document starts here; a file can hold only one".into());
        }
        if self.open.len() == MAX_DEPTH {
            return Err(format!("elements are nested more than {MAX_DEPTH} deep"));
        }
        let index = self.tree.nodes.len();
        let too_many = || format!("the file has more than {MAX_PARTS} elements and attributes");
        let strings = &mut self.tree.strings;
        // The check for repeated attributes is off because it takes quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let malformed = |error: quick_xml::Error| format!("an attribute is malformed: {error}");
            let attribute = attribute.map_err(|error| malformed(error.into()))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
            let name = store(strings, attribute.key.local_name().as_ref());
            let value = store(strings, value.trim());
            self.tree.attributes.push(Attribute { element: index as u32, name, value });
            if self.tree.attributes.len() > MAX_PARTS {
                return Err(too_many());
            }
        }
        if index + self.tree.attributes.len() >= MAX_PARTS {
            return Err(too_many());
        }
        let name = store(strings, tag.local_name().as_ref());
        self.tree.nodes.push(Node { name, text: 0..0, offset: offset as u32, end: 0 });
        self.open.push((index, self.text.len()));
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<(), String> {
        let (index, text_start) =
            self.open.pop().ok_or_else(|| format!("</{name}> closes nothing"))?;
        if self.tree.string(&self.tree.nodes[index].name) != name {
            return Err(format!("</{name}> closes nothing: {}", self.still_open(index)));
        }
        self.tree.nodes[index].end = self.tree.nodes.len() as u32;
        self.tree.nodes[index].text = store(&mut self.tree.strings, self.text[text_start..].trim());
        self.text.truncate(text_start);
        Ok(())
    }

    fn add_text(&mut self, text: &str) -> Result<(), String> {
        if self.open.is_empty() && !text.trim().is_empty() {
            return Err("this text stands outside any element, so the file is not XML".into());
        }
        self.text.push_str(text);
        Ok(())
    }

    fn still_open(&self, index: usize) -> String {
        let node = &self.tree.nodes[index];
        let line = self.tree.source.place(node.offset as usize).line();
        format!("<{}> from line {line} is still open", self.tree.string(&node.name))
    }
}

fn resolve(reference: &BytesRef<'_>) -> Result<String, String> {
    let name: &str = reference.as_ref();
    match reference.resolve_char_ref() {
        Ok(Some(character)) => Ok(character.into()),
        Ok(None) => resolve_xml_entity(name).map(String::from).ok_or_else(|| {
            format!("the entity &{name}; is not one of XML's own, and no others are expanded")
        }),
        Err(error) => Err(format!("&{name}; is not a character: {error}")),
    }
}

fn store(strings: &mut String, text: &str) -> Range<u32> {
    let start = strings.len() as u32;
    strings.push_str(text);
    start..strings.len() as u32
}
