use std::fmt::Display;

use quick_xml::escape::partial_escape;

/// An indented document in the making. A path is the names of nested elements, with `/` between.
pub(super) struct Xml {
    text: String,
    depth: usize,
}

impl Xml {
    /// `namespaces` are the root's attributes, as they are to be written.
    pub fn document(root: &str, namespaces: &str, content: impl FnOnce(&mut Self)) -> String {
        let declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
        let mut xml = Self { text: declaration.into(), depth: 0 };
        xml.element(root, &format!(" {namespaces}"), content);
        xml.text
    }

    pub fn nest(&mut self, path: &str, content: impl FnOnce(&mut Self)) {
        path.split('/').for_each(|name| self.open(name, ""));
        content(self);
        path.rsplit('/').for_each(|name| self.close(name));
    }

    /// `attributes` are as they are to be written, with a space before each.
    pub fn element(&mut self, name: &str, attributes: &str, content: impl FnOnce(&mut Self)) {
        self.open(name, attributes);
        content(self);
        self.close(name);
    }

    pub fn leaf(&mut self, path: &str, value: impl Display) {
        match path.rsplit_once('/') {
            Some((above, name)) => self.nest(above, |xml| xml.text(name, &value)),
            None => self.text(path, &value),
        }
    }

    /// A character that XML cannot hold becomes a space.
    fn text(&mut self, name: &str, value: &dyn Display) {
        let is_illegal = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let text = value.to_string();
        let text = if text.contains(is_illegal) { text.replace(is_illegal, " ") } else { text };
        self.line(&["<", name, ">", &partial_escape(&text), "</", name, ">"]);
    }

    /// A leaf for each value, and so none for `None`.
    pub fn leaves(&mut self, path: &str, values: impl IntoIterator<Item = impl Display>) {
        values.into_iter().for_each(|value| self.leaf(path, value));
    }

    fn open(&mut self, name: &str, attributes: &str) {
        self.line(&["<", name, attributes, ">"]);
        self.depth += 1;
    }

    fn close(&mut self, name: &str) {
        self.depth -= 1;
        self.line(&["</", name, ">"]);
    }

    fn line(&mut self, parts: &[&str]) {
        self.text.extend(std::iter::repeat_n("  ", self.depth).chain(parts.iter().copied()));
        self.text.push('\n');
    }
}
