//! Real object models, written by other people's tools.

use std::path::Path;

use sandtable_fom::Value::{Array, Float, Integer};
use sandtable_fom::{Fom, Module, Value};

const RPR: [&str; 2] = ["rpr2/RPR_FOM_v2.0_1516-2000.xml", "rpr2/RPR_FOM_v2.0_1516-2010.xml"];

fn module(file: &str) -> Module {
    let root = std::env::var_os("SANDTABLE_CORPUS").expect("SANDTABLE_CORPUS names the corpus");
    Module::parse(file, &std::fs::read(Path::new(&root).join("fom").join(file)).unwrap()).unwrap()
}

fn rpr_modules() -> Vec<Module> {
    let names = "Foundation Enumerations Base Physical Aggregate Warfare Communication Switches";
    names.split(' ').map(|name| module(&format!("rpr2/modules/RPR-{name}_v2.0.xml"))).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn rpr_and_netn_4_merge_in_any_order() {
    let mut modules = rpr_modules();
    modules.extend(["BASE", "SMC", "ETR"].map(|name| module(&format!("netn4/NETN-{name}.xml"))));
    let first = Fom::merge(&modules).unwrap();
    for turn in 0..2 * modules.len() {
        modules.rotate_left(1);
        modules.swap(0, turn % 7);
        assert_eq!(Fom::merge(&modules).unwrap().classes(), first.classes());
    }
    let actions = first.data_type("EntityControlActionEnum").unwrap();
    for name in ["Other", "MagicMove"] {
        assert!(actions.encode(&Value::Enumerator(name.into())).is_ok());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_rpr_modules_and_the_mim_repeat_what_is_known() {
    let mut modules = rpr_modules();
    modules.extend([module(RPR[1]), module("ieee/HLAstandardMIM.xml")]);
    Fom::merge(&modules).unwrap();
    let built_in = Fom::merge([]).unwrap();
    let mim = Fom::merge([&module("ieee/HLAstandardMIM.xml")]).unwrap();
    assert!(built_in.data_types().map(|of| of.name()).eq(mim.data_types().map(|of| of.name())));
}

#[test]
#[ignore = "needs the corpus"]
fn the_openrti_modules_conflict() {
    let modules = [1, 2].map(|number| module(&format!("openrti/ObjectClass1-{number}.xml")));
    let error = Fom::merge(&modules).unwrap_err().to_string();
    assert!(error.contains("1-1.xml:9:") && error.contains("1-2.xml:9:"), "{error}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_merged_netn_lacks_only_its_epoch_time() {
    let error = Fom::merge([&module("netn4/NETN-Merged-With-RPR.xml")]).unwrap_err().to_string();
    assert!(error.starts_with("data type EpochTime is not") && !error.contains("nor"), "{error}");
}

#[test]
#[ignore = "needs the corpus"]
fn spatial_has_its_known_offsets_in_both_editions() {
    let mut bytes = [0; 84];
    (bytes[0], bytes[8], bytes[32]) = (4, 0x40, 1);
    [36, 48, 60, 72].into_iter().for_each(|offset| bytes[offset] = 0x40);
    for fom in RPR.map(|file| Fom::merge([&module(file)]).unwrap()) {
        let entity = fom.classes().iter().find(|class| class.name() == "BaseEntity").unwrap();
        let spatial = fom.member_type(entity, "Spatial").unwrap();
        let value = spatial.decode(&bytes).unwrap();
        assert_eq!(spatial.encode(&value).unwrap(), bytes);
        let Value::Variant { alternative: Some(state), .. } = value else { panic!("{value:?}") };
        let Value::Record(fields) = *state else { panic!("{state:?}") };
        for (name, field) in fields {
            match field {
                Value::Record(axes) => assert_eq!(axes[0].1, Float(2.0), "{name}"),
                frozen => assert_eq!(frozen, Value::Enumerator("True".into())),
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn silent_entities_end_where_their_note_says() {
    let one = [[0, 5, 0, 1].as_slice(), &[0; 8], &[0, 0, 0, 7]].concat();
    for fom in RPR.map(|file| Fom::merge([&module(file)]).unwrap()) {
        let list = fom.data_type("SilentEntityStructLengthlessArray").unwrap();
        let Ok(Array(entities)) = list.decode(&one.repeat(2)) else { panic!("not an array") };
        assert_eq!(entities[1].field("EntityAppearance"), Some(&Array(vec![Integer(7)])));
    }
}
