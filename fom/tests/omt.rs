//! Reading and merging object models.

use sandtable_fom::{Fom, Module, Value};

fn module(name: &str, classes: &str) -> Module {
    let root = format!("<objectClass><name>HLAobjectRoot</name>\n{classes}</objectClass>");
    Module::parse(name, format!("<objectModel><objects>{root}</objects></objectModel>").as_bytes())
        .unwrap()
}

const BALL: &str =
    "<objectClass><name>Ball</name><attribute><name>X</name></attribute></objectClass>";

#[test]
fn a_module_adds_a_subclass_under_a_bare_name() {
    let base = module("base", BALL);
    let extension = module(
        "extension",
        "<objectClass name='Ball'><objectClass name='Red'><attribute name='Shade'/></objectClass></objectClass>",
    );
    let fom = Fom::merge([&extension, &base]).unwrap();
    assert_eq!(fom.classes(), Fom::merge([&base, &extension]).unwrap().classes());
    let red = &fom.classes()[2];
    assert_eq!((red.name(), red.parent()), ("Ball.Red", Some(1)));
    assert_eq!(red.members(), ["X", "Shade"]);
}

#[test]
fn a_conflict_names_both_places() {
    let error =
        Fom::merge([&module("a", BALL), &module("b", &BALL.replace('X', "Y"))]).unwrap_err();
    let error = error.to_string();
    assert!(
        error.contains("Ball") && error.contains("a:2:1") && error.contains("b:2:1"),
        "{error}"
    );
}

#[test]
fn another_kind_of_file_is_refused() {
    let error = Module::parse("f", b"<html/>").unwrap_err().to_string();
    assert_eq!(error, "expected an HLA <objectModel>, found <html> (f:1:1)");
}

const HLA_4: &str = "xmlns='http://standards.ieee.org/IEEE1516-2025'";

fn model(name: &str, edition: &str, classes: &str, types: &str) -> Module {
    let text = format!(
        "<objectModel {edition}>\n<objects>{classes}</objects>\n\
         <dataTypes><table>{types}</table></dataTypes></objectModel>"
    );
    Module::parse(name, text.as_bytes()).unwrap()
}

fn ball(member: &str, data_type: &str) -> String {
    format!(
        "<objectClass name='Ball'><attribute name='{member}' dataType='{data_type}'/></objectClass>"
    )
}

fn colour(name: &str, value: u8) -> String {
    format!(
        "<enumeratedData name='Colour' representation='HLAoctet'>\
         <enumerator name='{name}' values='{value}'/></enumeratedData>"
    )
}

/// The error, which must be the same in either order.
fn conflict(a: &Module, b: &Module) -> String {
    let error = Fom::merge([a, b]).unwrap_err().to_string();
    assert_eq!(error, Fom::merge([b, a]).unwrap_err().to_string());
    error
}

#[test]
fn only_a_2025_module_extends_a_class_or_an_enumeration() {
    let base = model("a", "", &ball("X", "Colour"), &colour("Red", 1));
    let extension = model("b", HLA_4, &ball("A", "NA"), &colour("Blue", 2));
    for fom in [[&base, &extension], [&extension, &base]].map(|all| Fom::merge(all).unwrap()) {
        let ball = &fom.classes()[0];
        assert_eq!(ball.members(), ["X", "A"]);
        assert!(fom.member_type(ball, "A").is_none());
        let blue = fom.member_type(ball, "X").unwrap().decode(&[2]);
        assert_eq!(blue, Ok(Value::Enumerator("Blue".into())));
    }
    assert_eq!(
        conflict(&base, &model("b", "", "", &colour("Tan", 2))),
        "data type Colour has other enumerators here than at a:3:19: Tan is only here (b:3:19)"
    );
}

#[test]
fn an_extension_may_not_change_or_reuse_a_value() {
    let base = model("a", "", "", &colour("Red", 1));
    for clash in [colour("Red", 2), colour("Blue", 1)] {
        let error = conflict(&base, &model("b", HLA_4, "", &clash));
        assert!(error.contains("a:3:") && error.contains("b:3:"), "{error}");
    }
}

#[test]
fn a_member_keeps_its_data_type() {
    let [a, b] =
        [("a", "HLAbyte"), ("b", "HLAcount")].map(|(f, t)| model(f, "", &ball("X", t), ""));
    assert_eq!(
        conflict(&a, &b),
        "X of class Ball has the data type HLAcount here, but HLAbyte at a:2:35 (b:2:35)"
    );
    let fom = Fom::merge([&model("0", "", &ball("X", "NA"), ""), &a]).unwrap();
    assert_eq!(fom.member_type(&fom.classes()[0], "X").unwrap().name(), "HLAbyte");
}

#[test]
fn a_data_type_may_be_repeated_but_not_changed() {
    let simple = |file, name, of| {
        model(file, "", "", &format!("<simpleData name='{name}' representation='{of}'/>"))
    };
    let a = simple("a", "Size", "HLAoctet");
    assert!(Fom::merge([&a, &simple("b", "Size", "HLAoctet")]).is_ok());
    assert_eq!(
        conflict(&a, &simple("b", "Size", "HLAfloat32BE")),
        "data type Size has another representation here than at a:3:19 (b:3:19)"
    );
    assert!(conflict(&a, &simple("b", "HLAbyte", "HLAfloat32BE")).contains("built-in"));
    assert!(Fom::merge([&simple("b", "HLAcount", "HLAinteger64BE")]).is_ok());
}

#[test]
fn an_undefined_type_names_its_use_the_files_searched_and_the_closest_name() {
    let (a, b) = (model("a", "", &ball("X", "Color"), ""), model("b", "", "", &colour("Red", 1)));
    assert_eq!(
        conflict(&a, &b),
        "data type Color is not defined in a, b or the standard MIM; \
         the closest name is Colour, at b:3:19 (a:2:35)"
    );
}
