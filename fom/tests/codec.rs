//! The byte layouts of the HLA and RPR encodings.

use sandtable_fom::Value::{Array, Bytes, Float, Integer};
use sandtable_fom::rpr::{self, Value as _};
use sandtable_fom::{Fom, Module, SANDTABLE_MODULE, Value};

const TYPES: &str = include_str!("types.xml");

fn fom(text: &str) -> Fom {
    Fom::merge([&Module::parse("types.xml", text.as_bytes()).unwrap()]).unwrap()
}

fn hex(text: &str) -> Vec<u8> {
    let digits = text.replace(' ', "");
    (0..digits.len())
        .step_by(2)
        .map(|i| u8::from_str_radix(&digits[i..i + 2], 16).unwrap())
        .collect()
}

fn named(name: &str) -> Value {
    Value::Enumerator(name.into())
}

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

#[track_caller]
fn check(data_type: &str, value: Value, bytes: &str) {
    let fom = fom(TYPES);
    let data_type = fom.data_type(data_type).unwrap();
    assert_eq!(data_type.encode(&value), Ok(hex(bytes)));
    assert_eq!(data_type.decode(&hex(bytes)), Ok(value));
}

#[track_caller]
fn not_decoded(data_type: &str, bytes: &str) -> String {
    fom(TYPES).data_type(data_type).unwrap().decode(&hex(bytes)).unwrap_err().to_string()
}

#[track_caller]
fn not_encoded(data_type: &str, value: Value) -> String {
    fom(TYPES).data_type(data_type).unwrap().encode(&value).unwrap_err().to_string()
}

#[test]
fn basic_representations_keep_their_sign_and_byte_order() {
    check("HLAinteger16BE", Integer(-2), "fffe");
    check("HLAinteger32LE", Integer(-2), "feffffff");
    check("HLAunsignedInteger64LE", Integer(u64::MAX as i128 - 1), "feffffff ffffffff");
    check("HLAoctetPairLE", Integer(0x0102), "0201");
    check("HLAfloat32BE", Float(1.0), "3f800000");
    check("HLAfloat64LE", Float(1.0), "00000000 0000f03f");
    check("UnsignedShort", Integer(65535), "ffff");
    assert!(not_encoded("HLAoctet", Integer(256)).ends_with("256 is not from 0 to 255"));
}

#[test]
fn strings_count_their_code_units() {
    check("HLAASCIIstring", text("ab"), "00000002 6162");
    check("HLAunicodeString", text("ø𝄞"), "00000003 00f8 d834 dd1e");
    check("BallName", text("a"), "00000001 0061");
    check("Tag", text("a"), "610000");
    check("Name", text("ab"), "616200");
    assert!(not_encoded("Name", text("a\0b")).contains("at [1], a zero"));
}

#[test]
fn an_enumeration_stays_open() {
    check("HLAboolean", named("HLAtrue"), "00000001");
    check("HLAboolean", Integer(7), "00000007");
}

#[test]
fn a_field_starts_on_its_own_boundary() {
    let value = Value::record([("A", Integer(1)), ("B", named("HLAtrue")), ("C", Float(1.0))]);
    check("Mixed", value, "01000000 00000001 3ff00000 00000000");
}

#[test]
fn elements_are_padded_between_but_not_after() {
    let pair = |a| Value::record([("A", Integer(a)), ("B", Integer(9))]);
    check("TwoPairs", Array(vec![pair(1), pair(2)]), "00000001 09000000 00000002 09");
    check("Doubles", Array(vec![Float(1.0)]), "00000001 00000000 3ff00000 00000000");
    check("Doubles", Array(vec![]), "00000000");
}

#[test]
fn an_alternative_starts_on_the_boundary_of_the_widest() {
    let choice = |name, value| Value::variant(named(name), value);
    // B lies between A and C in the table, though not by its value.
    for (name, byte) in [("A", "01"), ("B", "09"), ("C", "03"), ("E", "05")] {
        check("Choice", choice(name, Some(Integer(7))), &format!("{byte}000000 07"));
    }
    check("Choice", choice("D", None), "02");
    check("Choice", Value::variant(Integer(4), Some(Integer(7))), "04000000 00000007");
}

#[test]
fn a_variant_with_a_length_keeps_what_it_does_not_know() {
    let known = Value::variant(named("A"), Some(text("A")));
    check("Extendable", known.clone(), "01000000 00000005 00000001 41");
    check("Extended", known, "01000000 00000002 4100");
    for data_type in ["Extendable", "Extended"] {
        check(data_type, Value::variant(named("C"), Some(Bytes(vec![7]))), "03000000 00000001 07");
        check(data_type, Value::variant(named("C"), None), "03000000 00000000");
    }
    let holder = [("A", Integer(1)), ("B", Value::variant(named("C"), None))];
    check("Holder", Value::record(holder), "01000000 00000000 03000000 00000000");
    assert!(not_decoded("Extendable", "01000000 00000004 00000001 41").contains("at Text"));
}

#[test]
fn a_lengthless_array_takes_its_length_from_a_note_a_sibling_or_the_end() {
    let square =
        |data| Value::record([("Order", Integer(1)), ("Data", data), ("Last", Integer(9))]);
    check("Square", square(Bytes(vec![1, 2, 3, 4])), "01 01020304 09");
    assert!(not_encoded("Square", square(Bytes(vec![1]))).ends_with("the fields before it say 4"));
    let audio = [("DataLength", Integer(9)), ("Data", Bytes(vec![1, 2])), ("Last", Integer(9))];
    check("Audio", Value::record(audio), "09 0102 09");
    check("Octets", Bytes(vec![1, 2, 3]), "010203");
    let unclear = Value::record([("Data", Bytes(vec![1])), ("Last", Integer(9))]);
    assert!(not_encoded("Unclear", unclear).contains("at Last, it follows a lengthless array"));
}

#[test]
fn padding_arrays_need_no_value() {
    check("Padded", Value::record([("A", Integer(1)), ("B", Integer(2))]), "01000000 02000000");
}

#[test]
fn bad_bytes_are_an_error_with_a_path() {
    assert_eq!(
        not_decoded("TwoPairs", "00000001 09000000 0000"),
        "not a valid TwoPairs: at [1].A, 4 bytes are needed at offset 8, with 2 left"
    );
    assert!(not_decoded("HLAoctet", "0102").ends_with("left over"));
    assert!(not_decoded("Name", "61").ends_with("no zero ends the array"));
}

#[test]
fn a_false_count_takes_no_memory() {
    assert!(not_decoded("Doubles", "7fffffff").contains("at [0]"));
    assert!(not_decoded("HLAopaqueData", "7fffffff").contains("bytes are needed"));
    assert!(not_decoded("Tokens", "7fffffff").ends_with("too many parts take no bytes"));
}

#[test]
fn recursive_types_work_to_a_limited_depth() {
    check("Tree", Array(vec![Array(vec![])]), "00000001 00000000");
    assert!(not_decoded("Tree", &"00000001".repeat(10_000)).ends_with("more than 128 deep"));
    for endless in ["Ring", "Itself"] {
        assert!(not_decoded(endless, "00").ends_with("more than 128 deep"));
    }
    assert!(not_encoded("Ring", Integer(0)).ends_with("more than 128 deep"));
}

#[test]
fn the_typed_views_agree_with_our_module() {
    let fom = fom(SANDTABLE_MODULE);
    let read = |name: &str, bytes: Vec<u8>| {
        let data_type = fom.data_type(name).unwrap();
        let value = data_type.decode(&bytes).unwrap();
        assert_eq!(data_type.encode(&value), Ok(bytes));
        value
    };
    let entity_type =
        read("EntityTypeStruct", "1.2.300.4.5.6.7".parse::<rpr::EntityType>().unwrap().encode());
    assert_eq!(entity_type.field("CountryCode"), Some(&Integer(300)));
    let names = rpr::ObjectIds(vec!["a".into(), "bc".into()]);
    assert_eq!(read("RTIobjectIdArray", names.encode()), Array(vec![text("a"), text("bc")]));
    let event = rpr::EventIdentifier { count: 258, issuer: rpr::ObjectId("t".into()) };
    assert_eq!(
        read("EventIdentifierStruct", event.encode()).field("EventCount"),
        Some(&Integer(258))
    );
    read("MarkingStruct", rpr::Marking::<11>("A1".into()).encode());
    for velocity in [[0.0; 3], [1.0; 3]] {
        let spatial = rpr::Spatial::new(rpr::WorldLocation([1.0, 2.0, 3.0]), [0.5; 3], velocity);
        let Value::Variant { alternative: Some(state), .. } =
            read("SpatialVariantStruct", spatial.encode())
        else {
            panic!("no alternative");
        };
        assert_eq!(state.field("WorldLocation").unwrap().field("Z"), Some(&Float(3.0)));
    }
}
