use std::collections::BTreeMap;

use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;

use super::{applicable, name_of, notation, property, type_name};
use crate::shape::{
    Alternative, Array, ArrayEncoding, Basic, Enumerated, Enumerator, Field, Number, Shape,
    TypeDefinition, TypeName, Variant, VariantEncoding,
};

/// The data types of a file, and the warnings about them.
pub(super) fn read(root: Element) -> Result<(Vec<TypeDefinition>, Vec<Diagnostic>), Diagnostic> {
    let notes = root.children_named("notes").flat_map(Element::children);
    let formulas = notes.filter_map(|note| {
        let label = property(note, "label").or(property(note, "name"))?;
        Some((label, notation::length_formula(property(note, "semantics")?)?))
    });
    let mut reader = Reader { length_formulas: formulas.collect(), warnings: Vec::new() };
    let mut definitions = Vec::new();
    for table in root.children_named("dataTypes").flat_map(Element::children) {
        for element in table.children() {
            definitions.extend(reader.definition(element)?);
        }
    }
    Ok((definitions, reader.warnings))
}

struct Reader<'a> {
    /// By the label of their note.
    length_formulas: BTreeMap<&'a str, String>,
    warnings: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn definition(&mut self, element: Element) -> Result<Option<TypeDefinition>, Diagnostic> {
        let shape = match element.name() {
            "basicData" => basic(element)?,
            "simpleData" | "referenceDataType" | "referenceData" => {
                type_name(element, "representation").map(Shape::Alias)
            }
            "enumeratedData" => Some(self.enumerated(element)?),
            "arrayData" => array(element)?,
            "fixedRecordData" => self.record(element)?,
            "variantRecordData" => variant(element)?,
            other => {
                self.warn(element, format!("<{other}> is no kind of data type, and is ignored"));
                return Ok(None);
            }
        };
        let (name, shape) = (name_of(element)?, shape.unwrap_or(Shape::Incomplete));
        if let Shape::Custom { .. } = shape {
            self.warn(element, format!("data type {name} has an encoding that is not known"));
        } else if let Shape::Incomplete = shape {
            self.warn(element, format!("data type {name} is not defined in full here"));
        }
        let units = property(element, "units").unwrap_or_default().to_lowercase();
        let counts_bits = units == "bit" || units == "bits";
        Ok(Some(TypeDefinition { name, place: element.place(), shape, counts_bits }))
    }

    fn warn(&mut self, element: Element, message: String) {
        self.warnings.push(Diagnostic::warning(message).at(element.place()));
    }

    fn enumerated(&mut self, element: Element) -> Result<Shape, Diagnostic> {
        let mut enumerators = Vec::new();
        for enumerator in element.children_named("enumerator") {
            let name = name_of(enumerator)?;
            let texts = enumerator.children_named("value").map(Element::text);
            let texts = texts.chain(property(enumerator, "values"));
            let texts = texts.chain(enumerator.attribute("value"));
            match texts.flat_map(notation::integers).collect::<Option<Vec<_>>>() {
                Some(mut values) if !values.is_empty() => {
                    values.sort_unstable();
                    enumerators.push(Enumerator { name, place: enumerator.place(), values });
                }
                _ => self.warn(
                    enumerator,
                    format!("enumerator {name} has no whole number as its value, and is ignored"),
                ),
            }
        }
        let representation = type_name(element, "representation");
        Ok(Shape::Enumerated(Enumerated { representation, enumerators }))
    }

    fn record(&self, element: Element) -> Result<Option<Shape>, Diagnostic> {
        let mut fields = Vec::new();
        for field in element.children_named("field") {
            let Some(data_type) = type_name(field, "dataType") else { return Ok(None) };
            let length_formula = self.length_formula(field);
            fields.push(Field { name: name_of(field)?, data_type, length_formula });
        }
        Ok(match encoding(element).as_deref() {
            None if fields.is_empty() => None,
            None | Some("hlafixedrecord") => Some(Shape::Record(fields)),
            Some(other) => Some(custom(other, &Shape::Record(fields))),
        })
    }

    /// The editions refer to notes in `notes`, `nameNotes`, `noteReferences` and the like.
    fn length_formula(&self, field: Element) -> Option<String> {
        let attributes = field.attributes().chain(field.children().flat_map(Element::attributes));
        attributes
            .filter(|(name, _)| name.starts_with("note") || name.ends_with("Notes"))
            .flat_map(|(_, labels)| labels.split_whitespace())
            .find_map(|label| self.length_formulas.get(label).cloned())
    }
}

fn basic(element: Element) -> Result<Option<Shape>, Diagnostic> {
    let Some(size) = applicable(element, "size") else { return Ok(None) };
    let bits = size.parse::<u16>().ok().filter(|&bits| bits > 0);
    let bits = bits.ok_or_else(|| element.error(format!("{size:?} is not a size in bits")))?;
    let bytes = usize::from(bits.div_ceil(8));
    let little_endian = match applicable(element, "endian").map(str::to_lowercase).as_deref() {
        Some("little") => bytes > 1,
        Some("big") | None => false,
        Some(other) => return Err(element.error(format!("{other:?} is neither Big nor Little"))),
    };
    // The OMT says what the bits mean only in prose. The name is the surest guide.
    let prose = ["name", "encoding", "interpretation"].map(|key| property(element, key));
    let number = match prose.into_iter().flatten().find_map(number_named_in) {
        Some(Number::Float) if bits == 32 || bits == 64 => Number::Float,
        Some(integer @ (Number::Signed | Number::Unsigned)) if bits <= 64 => integer,
        _ => Number::Opaque,
    };
    Ok(Some(Shape::Basic(Basic { bytes, little_endian, number })))
}

fn number_named_in(prose: &str) -> Option<Number> {
    let prose = prose.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| prose.contains(word));
    match () {
        () if has(&["float", "double", "ieee 754"]) => Some(Number::Float),
        () if has(&["unsigned", "uint", "octet", "[0,"]) => Some(Number::Unsigned),
        () if has(&["signed", "complement", "integer"]) => Some(Number::Signed),
        () => None,
    }
}

fn array(element: Element) -> Result<Option<Shape>, Diagnostic> {
    let Some(element_type) = type_name(element, "dataType") else { return Ok(None) };
    let cardinality = match applicable(element, "cardinality") {
        None => notation::DYNAMIC,
        Some(text) => notation::cardinality(text).ok_or_else(|| {
            element.error(format!("the cardinality {text:?} is not like 3, [1..8] or Dynamic"))
        })?,
    };
    let is_fixed = cardinality.start() == cardinality.end();
    let encoding = match encoding(element).as_deref() {
        None | Some("hlafixedarray") if is_fixed => ArrayEncoding::Fixed,
        Some("hlafixedarray") => return Ok(None),
        None | Some("hlavariablearray") => ArrayEncoding::Variable,
        Some("rprlengthlessarray") => ArrayEncoding::Lengthless,
        Some("rprnullterminatedarray") => ArrayEncoding::NullTerminated,
        Some("rprpaddingto32array") => ArrayEncoding::Padding(4),
        Some("rprpaddingto64array") => ArrayEncoding::Padding(8),
        Some(other) => return Ok(Some(custom(other, &Shape::Alias(element_type)))),
    };
    Ok(Some(Shape::Array(Array { element: element_type, cardinality, encoding })))
}

fn variant(element: Element) -> Result<Option<Shape>, Diagnostic> {
    let Some(discriminant_type) = type_name(element, "dataType") else { return Ok(None) };
    let mut variant = Variant {
        discriminant: property(element, "discriminant").unwrap_or("discriminant").into(),
        discriminant_type,
        encoding: VariantEncoding::Plain,
        alternatives: Vec::new(),
    };
    for alternative in element.children_named("alternative") {
        variant.alternatives.extend(alternatives(alternative)?);
    }
    variant.encoding = match encoding(element).as_deref() {
        None | Some("hlavariantrecord") => VariantEncoding::Plain,
        Some("hlaextendablevariantrecord") => VariantEncoding::Extendable,
        Some("rprextendedvariantrecord") => VariantEncoding::Extended,
        Some(other) => return Ok(Some(custom(other, &Shape::Variant(variant)))),
    };
    Ok(Some(Shape::Variant(variant)))
}

fn alternatives(element: Element) -> Result<Vec<Alternative>, Diagnostic> {
    let lists = element.children_named("enumerator").map(Element::text);
    let selectors = lists.chain(element.attribute("enumerator")).flat_map(notation::selectors);
    let alternative = |selector: String| Alternative {
        name: applicable(element, "name").unwrap_or(&selector).into(),
        selector,
        place: element.place(),
        data_type: type_name(element, "dataType"),
    };
    let alternatives: Vec<_> = selectors.map(alternative).collect();
    if alternatives.is_empty() {
        return Err(element.error("this <alternative> names no enumerator"));
    }
    Ok(alternatives)
}

/// In lower case and without spaces, since it may be prose that each file wraps in its own way.
fn encoding(element: Element) -> Option<String> {
    applicable(element, "encoding").map(|text| text.to_lowercase().split_whitespace().collect())
}

fn custom(encoding: &str, made_like: &Shape) -> Shape {
    let parts: Vec<TypeName> = made_like.parts().into_iter().cloned().collect();
    Shape::Custom { encoding: encoding.into(), parts }
}
