//! An XML tree that knows where each element stands in its file.
//!
//! Elements and attributes go by their local names, since real documents use any prefix and often
//! the wrong namespace. No DTD is loaded and no custom entity is expanded.

mod cut;
mod parse;

use std::ops::Range;

pub use self::cut::{span, without};
use crate::{Diagnostic, Place, Source};

/// A parsed file.
pub struct Tree {
    source: Source,
    /// In document order, so the descendants of an element directly follow it.
    nodes: Vec<Node>,
    /// Sorted by element.
    attributes: Vec<Attribute>,
    /// The names, texts and values that the ranges point into.
    strings: String,
}

struct Node {
    name: Range<u32>,
    text: Range<u32>,
    offset: u32,
    /// The index just past the last descendant.
    end: u32,
}

struct Attribute {
    element: u32,
    name: Range<u32>,
    value: Range<u32>,
}

impl Tree {
    /// Parses a file, or says where it is not well-formed.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        parse::parse(source)
    }

    /// The outermost element.
    pub fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }

    fn string(&self, range: &Range<u32>) -> &str {
        &self.strings[range.start as usize..range.end as usize]
    }
}

/// An element of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree,
    index: u32,
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.tree.nodes[self.index as usize]
    }

    /// The name without its prefix.
    pub fn name(self) -> &'a str {
        self.tree.string(&self.node().name)
    }

    /// The text directly inside, trimmed.
    pub fn text(self) -> &'a str {
        self.tree.string(&self.node().text)
    }

    /// Where the start tag begins.
    pub fn place(self) -> Place {
        self.tree.source.place(self.node().offset as usize)
    }

    /// An error placed at this element.
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place())
    }

    /// The trimmed value of an attribute.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|(found, _)| *found == name).map(|(_, value)| value)
    }

    /// The name and trimmed value of each attribute.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let all = &self.tree.attributes;
        all[all.partition_point(|attribute| attribute.element < self.index)..]
            .iter()
            .take_while(move |attribute| attribute.element == self.index)
            .map(move |Attribute { name, value, .. }| {
                (self.tree.string(name), self.tree.string(value))
            })
    }

    /// The elements directly inside.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let end = self.node().end;
        let at = move |index| (index < end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.node().end))
    }

    /// The elements of one name directly inside.
    pub fn children_named(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    /// The first element of one name directly inside.
    pub fn child(self, name: &str) -> Option<Self> {
        self.children_named(name).next()
    }

    /// The elements inside at any depth, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.node().end).map(move |index| Self { index, ..self })
    }

    /// This element, and then its descendants.
    pub fn with_descendants(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.descendants())
    }

    /// The elements of one name inside at any depth.
    pub fn find_all(self, name: &str) -> impl Iterator<Item = Self> {
        self.descendants().filter(move |element| element.name() == name)
    }

    /// The first element of one name inside at any depth.
    pub fn find(self, name: &str) -> Option<Self> {
        self.find_all(name).next()
    }

    /// The first text in a child of that name. An empty element counts as absent.
    pub fn child_text(self, name: &str) -> Option<&'a str> {
        self.children_named(name).map(Self::text).find(|text| !text.is_empty())
    }

    /// The first text in an element of that name at any depth. An empty element counts as absent.
    pub fn find_text(self, name: &str) -> Option<&'a str> {
        self.find_all(name).map(Self::text).find(|text| !text.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Tree, String> {
        Tree::parse(&Source::new("f", text)).map_err(|error| error.brief())
    }

    fn error(text: &str) -> String {
        parse(text).err().unwrap()
    }

    #[test]
    fn text_is_joined_across_references_comments_and_cdata() {
        let tree =
            parse("<p:a>\n<p:b k=' 1&lt;'> x&amp;&#229;<!-- c --><![CDATA[<y>]]>\n</p:b></p:a>");
        let tree = tree.unwrap();
        let b = tree.root().child("b").unwrap();
        assert_eq!((b.text(), b.attribute("k")), ("x&å<y>", Some("1<")));
        assert_eq!(b.place().to_string(), "f:2:1");
    }

    #[test]
    fn children_skip_grandchildren() {
        let tree = parse("<a><b><c/></b><d/></a>").unwrap();
        assert_eq!(tree.root().children().map(Element::name).collect::<Vec<_>>(), ["b", "d"]);
        assert_eq!(tree.root().descendants().count(), 3);
    }

    #[test]
    fn a_wrong_end_tag_names_the_open_one() {
        assert_eq!(
            error("<a>\n<b>\n</a>"),
            "</a> closes nothing: <b> from line 2 is still open (f:3:1)"
        );
    }

    #[test]
    fn cut_empty_and_doubled_files_are_errors() {
        assert_eq!(error("<a>\n<b>1"), "the file ends while <b> from line 2 is still open (f:2:5)");
        assert_eq!(error(" "), "the file holds no XML (f:1:2)");
        assert!(error("<a/><a/>").starts_with("a second document starts here"));
        assert!(error("name,lat\n").starts_with("this text stands outside"));
    }

    #[test]
    fn custom_entities_are_not_expanded() {
        let error = error("<!DOCTYPE a [<!ENTITY e 'boom'>]><a>&e;</a>");
        assert!(error.starts_with("the entity &e; is not one of XML's own"), "{error}");
    }

    #[test]
    fn elements_and_attributes_are_limited() {
        for parts in
            [format!("{}>", " b=''".repeat(2_500_000)), format!(">{}", "<b/>".repeat(2_500_000))]
        {
            assert!(error(&format!("<a{parts}</a>")).contains("more than 2500000 elements"));
        }
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth| "<a>".repeat(depth) + &"</a>".repeat(depth);
        assert!(parse(&nested(128)).is_ok());
        assert!(error(&nested(129)).contains("more than 128 deep"));
    }
}
