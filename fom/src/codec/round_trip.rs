//! Seeded values of every data type go to bytes and back, and damaged bytes do no harm.

use std::path::Path;

use super::types::Packed;
use super::{DataType, Value, length, select};
use crate::shape::{Array, ArrayEncoding, Basic, Field, Number, Shape};
use crate::{Fom, Module, SANDTABLE_MODULE};

const VALUES_PER_TYPE: usize = 20;

/// Makes values from a linear congruential sequence.
struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        self.0 ^ self.0 >> 32
    }

    fn below(&mut self, limit: usize) -> usize {
        self.roll() as usize % limit
    }

    fn value(&mut self, of: DataType, length: Option<usize>) -> Value {
        match of.resolved() {
            Shape::Basic(basic) => self.basic(*basic),
            Shape::Enumerated(all) => {
                match all.enumerators.get(self.below(all.enumerators.len() + 1)) {
                    Some(enumerator) => Value::Enumerator(enumerator.name.clone()),
                    None => {
                        let representation = of.types.get(all.representation.as_ref().unwrap());
                        select::named(all, self.value(representation, None))
                    }
                }
            }
            Shape::Array(array) => self.array(of.types.get(&array.element), array, length),
            Shape::Record(fields) => self.record(of, fields),
            Shape::Variant(variant) => {
                let discriminant = self.value(of.types.get(&variant.discriminant_type), None);
                let selected = select::alternative(of.types, variant, &discriminant);
                let alternative = selected.map(|(_, used)| self.value(of.types.get(used), None));
                Value::variant(discriminant, alternative)
            }
            other => panic!("{of:?} is {other:?}"),
        }
    }

    fn basic(&mut self, basic: Basic) -> Value {
        match (basic.range(), basic.number) {
            (Some(range), _) => Value::Integer(
                range.start() + i128::from(self.roll()) % (range.end() - range.start() + 1),
            ),
            (None, Number::Float) => Value::Float(f64::from(self.roll() as i32 as f32 / 64.0)),
            (None, _) => Value::Bytes((0..basic.bytes).map(|_| self.roll() as u8).collect()),
        }
    }

    fn array(&mut self, element: DataType, array: &Array, length: Option<usize>) -> Value {
        let count = (array.cardinality.start() + self.below(4)).min(*array.cardinality.end());
        let count = 0..length.unwrap_or(count);
        match element.packed() {
            _ if matches!(array.encoding, ArrayEncoding::Padding(_)) => Value::Bytes(Vec::new()),
            Some(Packed::Octets) => Value::Bytes(count.map(|_| self.roll() as u8).collect()),
            Some(Packed::Ascii) => Value::Text(count.map(|_| ['a', 'Z'][self.below(2)]).collect()),
            Some(Packed::Unicode) => {
                Value::Text(count.map(|_| ['a', 'Д'][self.below(2)]).collect())
            }
            None => Value::Array(count.map(|_| self.value(element, None)).collect()),
        }
    }

    fn record(&mut self, of: DataType, fields: &[Field]) -> Value {
        let mut values: Vec<(String, Value)> = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let length =
                |values: &[_]| length::from_siblings(of.types, &fields[..index], field, values);
            if length(&values) != Ok(None) {
                // Any of the integers so far may be what gives this array its length.
                for ((_, value), field) in values.iter_mut().zip(fields) {
                    let shape = of.types.get(&field.data_type).resolved();
                    if let (Value::Integer(integer), Shape::Basic(_)) = (value, shape) {
                        *integer = 1 + self.below(12) as i128;
                    }
                }
            }
            let of = of.types.get(&field.data_type);
            if !of.is_padding() {
                let value = self.value(of, length(&values).unwrap());
                values.push((field.name.clone(), value));
            }
        }
        Value::Record(values)
    }
}

/// Returns the names of the types that have no known encoding.
fn check_every_type(fom: &Fom) -> Vec<&str> {
    let mut dice = Dice(1);
    let (custom, known): (Vec<_>, Vec<_>) =
        fom.data_types().partition(|of| matches!(of.shape(), Shape::Custom { .. }));
    for of in known.into_iter().flat_map(|of| [of; VALUES_PER_TYPE]) {
        let value = dice.value(of, None);
        let mut bytes = of.encode(&value).unwrap();
        assert_eq!(of.decode(&bytes), Ok(value), "{of:?}");
        if !bytes.is_empty() {
            let _ = of.decode(&bytes[..dice.below(bytes.len())]);
            let index = dice.below(bytes.len());
            bytes[index] = dice.roll() as u8;
            if let Ok(other) = of.decode(&bytes) {
                of.encode(&other).unwrap();
            }
        }
    }
    custom.into_iter().map(DataType::name).collect()
}

#[test]
fn every_type_of_our_own_module_comes_back() {
    let module = Module::parse("sandtable.xml", SANDTABLE_MODULE.as_bytes()).unwrap();
    assert!(check_every_type(&Fom::merge([&module]).unwrap()).is_empty());
}

/// The modules whose paths in the corpus start with any of `prefixes`.
fn corpus(prefixes: &[&str]) -> Vec<Module> {
    let root = std::env::var_os("SANDTABLE_CORPUS").expect("SANDTABLE_CORPUS names the corpus");
    let read = |file: &str| std::fs::read(Path::new(&root).join("fom").join(file)).unwrap();
    let table = String::from_utf8(read("EXPECTED.tsv")).unwrap();
    let files = table.lines().filter_map(|row| row.split('\t').next());
    let files = files.filter(|file| prefixes.iter().any(|prefix| file.starts_with(prefix)));
    files.map(|file| Module::parse(file, &read(file)).unwrap()).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_type_of_the_corpus_comes_back() {
    for prefixes in [
        &["rpr2/RPR_FOM_v2.0_1516-2000"][..],
        &["rpr2/RPR_FOM_v2.0_1516-2010"],
        &["rpr2/modules", "netn3"],
        &["rpr2/modules", "netn4/NETN-BASE", "netn4/NETN-SMC", "netn4/NETN-ETR"],
        &["ieee/HLAstandardMIM", "space", "certi"],
    ] {
        assert!(check_every_type(&Fom::merge(&corpus(prefixes)).unwrap()).is_empty());
    }
    for restaurant in ["ieee/Restaurant", "portico"] {
        assert_eq!(check_every_type(&Fom::merge(&corpus(&[restaurant])).unwrap()), ["AddressBook"]);
    }
    let epoch = "<objectModel><dataTypes><simpleDataTypes>
        <simpleData name='EpochTime' representation='HLAinteger64BE'/>
        </simpleDataTypes></dataTypes></objectModel>";
    let mut netn = corpus(&["netn4/NETN-Merged"]);
    netn.push(Module::parse("epoch", epoch.as_bytes()).unwrap());
    assert!(check_every_type(&Fom::merge(&netn).unwrap()).is_empty());
}
