//! Reading and merging object models.

use sandtable_fom::{Fom, Module};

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
