//! Settings from the command line. Each is an edit to the exercise file or to a table, made before that is
//! read, so whatever a file can say can be set, and is checked in the same way.

use std::fmt;
use std::str::FromStr;

use sandtable_input::{Diagnostic, Source};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Key, Table, Value};

use crate::files::InputFile;
use crate::inputs::TABLE_FILES;

/// The keys of the exercise file that name files, and whether each takes a list.
const FILE_KEYS: [(&str, bool); 7] = [
    ("rules", false),
    ("equipment", false),
    ("organisation", false),
    ("doctrine", false),
    ("documents", true),
    ("terrain", true),
    ("fom", true),
];

/// A key with a value, such as `visibility_m=800`, `side.Red.strength=1.5` or `doctrine.combat.quiet=5m`.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// As it was written.
    pub key: String,
    /// As it was written.
    pub value: String,
    path: Vec<String>,
}

/// A key with several values, such as `visibility_m=500,2000`.
#[derive(Clone, Debug)]
pub struct Sweep(pub(crate) Vec<Setting>);

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').unwrap_or((text, ""));
        let (key, value) = (key.trim(), value.trim());
        let path = match Key::parse(key) {
            Ok(parts) => Vec::from_iter(parts.iter().map(|part| part.get().to_owned())),
            Err(_) => key.split('.').map(|part| part.trim().into()).collect(),
        };
        if value.is_empty() || path.iter().any(String::is_empty) {
            return Err("give KEY=VALUE, as in visibility_m=800 or side.Red.strength=1.5".into());
        }
        Ok(Self { key: key.into(), value: value.into(), path })
    }
}

impl FromStr for Sweep {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (whole, mut settings) = (Setting::from_str(text)?, Vec::<Setting>::new());
        for value in split_at_commas(&whole.value).map(str::trim) {
            if value.is_empty() || settings.iter().any(|other| other.value == value) {
                return Err("give each value once, with commas between, as in 500,2000".into());
            }
            settings.push(Setting { value: value.into(), ..whole.clone() });
        }
        Ok(Self(settings))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}

/// Commas in quotes and brackets belong to their value.
fn split_at_commas(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0, false);
    text.split(move |character| {
        match character {
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && !is_quoted
    })
}

impl Setting {
    pub(crate) fn is_for(&self, key: &str) -> bool {
        self.path == [key]
    }

    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        self.path.len() == other.path.len()
            && self.path.iter().zip(&other.path).all(|(a, b)| a.eq_ignore_ascii_case(b))
    }

    /// The file of the table that it is for, unless it is for the exercise file.
    fn table(&self) -> Option<&'static str> {
        let is_named = |file: &&str| file.strip_suffix(".toml") == Some(&self.path[0]);
        TABLE_FILES.into_iter().find(is_named).filter(|_| self.path.len() > 1)
    }

    /// Text needs no quotes.
    fn to_value(&self) -> Value {
        self.value.parse().unwrap_or_else(|_| self.value.as_str().into())
    }

    fn edit_exercise(&self, root: &mut Item) -> Result<(), String> {
        match &Vec::from_iter(self.path.iter().map(String::as_str))[..] {
            [subject @ ("side" | "unit"), name, key] => {
                let entry =
                    Table::from_iter([(*subject, Value::from(*name)), (*key, self.to_value())]);
                let list = &mut root["override"];
                let mut entries = std::mem::take(list)
                    .into_array_of_tables()
                    .unwrap_or_else(|_| ArrayOfTables::new());
                entries.push(entry);
                *list = entries.into();
            }
            ["side" | "unit", ..] => {
                return Err("an override is set as in side.Red.strength or unit.NAME.rules".into());
            }
            [key] if let Some(&(_, is_list)) = FILE_KEYS.iter().find(|it| it.0 == *key) => {
                root[*key] = self.to_paths(is_list)?.into();
            }
            path => *descend(root, None, path)? = self.to_value().into(),
        }
        Ok(())
    }

    /// A path on the command line counts from the working folder, and not from the exercise's.
    fn to_paths(&self, is_list: bool) -> Result<Value, String> {
        let absolute = |name: &Value| {
            let path = std::path::absolute(name.as_str().unwrap_or(&self.value));
            Ok(Value::from(path.map_err(|error| error.to_string())?.display().to_string()))
        };
        match self.to_value() {
            Value::Array(names) => names.iter().map(absolute).collect(),
            name if is_list => [name].iter().map(absolute).collect(),
            name => absolute(&name),
        }
    }
}

/// The exercise file with the settings that are for it.
pub(crate) fn edit_exercise(
    file: &InputFile,
    settings: &[Setting],
) -> Result<InputFile, Diagnostic> {
    edit(file, settings.iter().filter(|it| it.table().is_none()), Setting::edit_exercise)
}

/// One of the [`TABLE_FILES`] with the settings that are for it.
pub(crate) fn edit_table(
    name: &str,
    file: &InputFile,
    settings: &[Setting],
) -> Result<InputFile, Diagnostic> {
    edit(file, settings.iter().filter(|it| it.table() == Some(name)), |setting, root| {
        let built_in = InputFile::built_in(name).map_err(|error| error.message)?;
        let built_in =
            DocumentMut::from_str(built_in.source.text()).map_err(|it| it.to_string())?;
        let path = Vec::from_iter(setting.path[1..].iter().map(String::as_str));
        *descend(root, Some(built_in.as_item()), &path)? = setting.to_value().into();
        Ok(())
    })
}

fn edit<'a>(
    file: &InputFile,
    settings: impl Iterator<Item = &'a Setting>,
    change: impl Fn(&Setting, &mut Item) -> Result<(), String>,
) -> Result<InputFile, Diagnostic> {
    let mut settings = settings.peekable();
    // What is not TOML is left for its reader to say so.
    let Some(mut document) =
        settings.peek().and_then(|_| DocumentMut::from_str(file.source.text()).ok())
    else {
        return Ok(file.clone());
    };
    settings.try_for_each(|it| change(it, document.as_item_mut())).map_err(Diagnostic::error)?;
    Ok(InputFile::of_text(&Source::new(file.source.name(), document.to_string())))
}

/// The item at a path. What is missing on the way is taken from the defaults, or else made.
fn descend<'a>(
    item: &'a mut Item,
    defaults: Option<&Item>,
    path: &[&str],
) -> Result<&'a mut Item, String> {
    let [part, rest @ ..] = path else { return Ok(item) };
    if item.is_none() {
        *item = defaults.cloned().unwrap_or_else(toml_edit::table);
    }
    if item.is_array() || item.is_array_of_tables() {
        let index = position(item, part)?;
        return descend(&mut item[index], None, rest);
    }
    let child =
        item.get_mut(*part).ok_or_else(|| format!("what comes before {part:?} is no table"))?;
    descend(child, defaults.and_then(|it| it.get(*part)), rest)
}

/// That of the entry of a list with a name, or with a number from one.
fn position(list: &Item, wanted: &str) -> Result<usize, String> {
    let entries = Vec::from_iter((0..).map_while(|index: usize| list.get(index)));
    let names = entries.iter().map(|entry| entry.get("name").and_then(Item::as_str));
    let numbered = wanted.parse::<usize>().ok().filter(|it| (1..=entries.len()).contains(it));
    let named =
        names.clone().position(|name| name.is_some_and(|it| it.eq_ignore_ascii_case(wanted)));
    named.or(numbered.map(|number| number - 1)).ok_or_else(|| {
        let names = String::from_iter(names.flatten().map(|name| format!(", or {name:?}")));
        format!("the list has no entry {wanted:?}; give 1 to {}{names}", entries.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(table: Option<&str>, text: &str, setting: &str) -> Result<toml::Table, String> {
        let (file, settings) = (InputFile::of_text(&Source::new("f", text)), [setting.parse()?]);
        let file = match table {
            Some(name) => edit_table(name, &file, &settings),
            None => edit_exercise(&file, &settings),
        };
        Ok(file.map_err(|error| error.message)?.source.text().parse().unwrap())
    }

    #[test]
    fn a_key_is_changed_or_made_and_text_needs_no_quotes() {
        assert_eq!(edited(None, "a = 1", "a=2.5").unwrap()["a"].as_float(), Some(2.5));
        assert_eq!(edited(None, "a = 1", "b.c=90m").unwrap()["b"]["c"].as_str(), Some("90m"));
        assert!(edited(None, "a = 1", "a.b=2").unwrap_err().contains("no table"));
    }

    #[test]
    fn an_override_follows_those_of_the_file_however_they_are_written() {
        for text in ["override = [{ unit = 'A' }]", "[[override]]\nunit = 'A'\n[other]"] {
            let table = edited(None, text, "unit.\"B 1.2\".strength=2").unwrap();
            let units = table["override"].as_array().unwrap().iter().map(|it| it["unit"].as_str());
            assert_eq!(Vec::from_iter(units.flatten()), ["A", "B 1.2"]);
        }
    }

    #[test]
    fn a_list_that_a_table_leaves_out_is_taken_from_the_built_in_one_and_entered_by_name() {
        let equipment = |setting| edited(Some("equipment.toml"), "version = 1", setting);
        let table = equipment("equipment.vehicle.leopard 2.weapon.2.range_m=7").unwrap();
        assert_eq!(table["vehicle"][0]["weapon"][1]["range_m"].as_integer(), Some(7));
        assert!(equipment("equipment.vehicle.T-99.sight_m=1").unwrap_err().contains("\"T-72\""));
    }

    #[test]
    fn a_sweep_is_split_at_the_commas_between_its_values() {
        let Sweep(settings) = "k=[1,2], \"a,b\",3".parse().unwrap();
        assert_eq!(Vec::from_iter(settings.iter().map(|it| &it.value)), ["[1,2]", "\"a,b\"", "3"]);
        assert!(["k=1,1", "k=1,", "k", "=1"].iter().all(|text| text.parse::<Sweep>().is_err()));
    }
}
