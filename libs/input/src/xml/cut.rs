//! Takes elements out of a file.

use std::collections::BTreeSet;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::{Element, Tree};
use crate::{Diagnostic, Source};

/// A file without the elements that begin at some offsets, and without those that held nothing else. All that is
/// left stays on its line.
pub fn without(source: &Source, mut offsets: BTreeSet<usize>) -> Result<Source, Diagnostic> {
    let (tree, offset) = (Tree::parse(source)?, |element: Element| element.place().offset());
    for element in Vec::from_iter(tree.root().descendants()).into_iter().rev() {
        let are_gone = element.children().map(|child| offsets.contains(&offset(child)));
        if are_gone.reduce(|all, this| all && this) == Some(true) {
            offsets.insert(offset(element));
        }
    }
    let (text, mut kept, mut from) = (source.text(), String::new(), 0);
    for start in offsets {
        if let Some(length) = element_length(&text[start..]).filter(|_| start >= from) {
            kept += &text[from..start];
            from = start + length;
            kept.extend(text[start..from].matches(['\r', '\n']));
        }
    }
    Ok(Source::new(source.name(), kept + &text[from..]))
}

/// Where an element lies in its file, with its tags.
pub fn span(source: &Source, element: Element) -> Option<Range<usize>> {
    let start = element.place().offset();
    Some(start..start + element_length(source.text().get(start..)?)?)
}

/// That of the element that the text begins with.
fn element_length(text: &str) -> Option<usize> {
    let mut reader = Reader::from_str(text);
    match reader.read_event().ok()? {
        Event::Start(tag) => _ = reader.read_to_end(tag.name()).ok()?,
        Event::Empty(_) => {}
        _ => return None,
    }
    Some(reader.buffer_position() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_element_goes_with_all_that_is_in_it_and_its_wrapper_but_not_its_line_ends() {
        let source = Source::new("f", "<a><b>\n<b>1</b></b><w><c/></w><d/></a>");
        assert_eq!(without(&source, [22, 3].into()).unwrap().text(), "<a>\n<d/></a>");
    }
}
