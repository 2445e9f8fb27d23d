use std::fmt::{Display, Write};

use quick_xml::escape::partial_escape;

/// Room for most reports.
const USUAL_BYTES: usize = 4096;

/// An indented document in the making. A path is the names of nested elements, with `/` between.
pub(super) struct Xml {
    text: String,
    depth: usize,
}

/// On text as short as a path, a search by this is quicker than one by the character.
fn is_slash(character: char) -> bool {
    character == '/'
}

impl Xml {
    /// `namespaces` are the root's attributes, as they are to be written.
    pub fn document(root: &str, namespaces: &str, content: impl FnOnce(&mut Self)) -> String {
        let declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
        let mut xml = Self { text: String::with_capacity(USUAL_BYTES) + declaration, depth: 0 };
        xml.element(root, &format!(" {namespaces}"), content);
        xml.text
    }

    pub fn nest(&mut self, path: &str, content: impl FnOnce(&mut Self)) {
        path.split(is_slash).for_each(|name| self.open(name, ""));
        content(self);
        path.rsplit(is_slash).for_each(|name| self.close(name));
    }

    /// `attributes` are as they are to be written, with a space before each.
    pub fn element(&mut self, name: &str, attributes: &str, content: impl FnOnce(&mut Self)) {
        self.open(name, attributes);
        content(self);
        self.close(name);
    }

    pub fn leaf(&mut self, path: &str, value: impl Display) {
        match path.rsplit_once(is_slash) {
            Some((above, name)) => self.nest(above, |xml| xml.text(name, &value)),
            None => self.text(path, &value),
        }
    }

    /// A character that XML cannot hold becomes a space.
    fn text(&mut self, name: &str, value: &dyn Display) {
        let is_illegal = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        self.begin_line(["<", name, ">"]);
        let start = self.text.len();
        write!(self.text, "{value}").expect("memory takes every write");
        let is_plain =
            |byte: u8| (b' '..=b'~').contains(&byte) & !matches!(byte, b'<' | b'>' | b'&');
        if !self.text[start..].bytes().fold(true, |all, byte| all & is_plain(byte)) {
            let text = self.text.split_off(start).replace(is_illegal, " ");
            self.text += &partial_escape(&text);
        }
        self.text.extend(["</", name, ">\n"]);
    }

    /// A leaf for each value, and so none for `None`.
    pub fn leaves(&mut self, path: &str, values: impl IntoIterator<Item = impl Display>) {
        values.into_iter().for_each(|value| self.leaf(path, value));
    }

    fn open(&mut self, name: &str, attributes: &str) {
        self.begin_line(["<", name, attributes, ">\n"]);
        self.depth += 1;
    }

    fn close(&mut self, name: &str) {
        self.depth -= 1;
        self.begin_line(["</", name, ">\n"]);
    }

    #[inline(always)]
    fn begin_line<const N: usize>(&mut self, parts: [&str; N]) {
        const INDENTS: &str = "                                ";
        let width = 2 * self.depth;
        self.text.extend(std::iter::repeat_n(INDENTS, width / INDENTS.len()));
        self.text += &INDENTS[..width % INDENTS.len()];
        for part in parts {
            self.text += part;
        }
    }
}
