//! The byte layouts that the RPR FOM 2.0 lays down.

use std::fmt::Debug;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sandtable_fom::rpr::*;

#[track_caller]
fn check<T: Value + Debug + PartialEq>(value: T, bytes: &[u8]) {
    assert_eq!(value.encode(), bytes);
    assert_eq!(T::decode(bytes), Ok(value));
}

#[test]
fn identities_have_the_standard_layout() {
    check("1.2.300.4.5.6.7".parse::<EntityType>().unwrap(), &[1, 2, 1, 44, 4, 5, 6, 7]);
    check(EntityIdentifier { site: 1, application: 2, entity: 259 }, &[0, 1, 0, 2, 1, 3]);
    check(DamageState::DESTROYED, &[0, 0, 0, 3]);
    check(Marking::<11>("A1".into()), b"\x01A1\0\0\0\0\0\0\0\0\0");
    check(ObjectIds(vec!["a".into(), "bc".into()]), b"\0\0\0\x02a\0bc\0");
    check(EventIdentifier { count: 258, issuer: ObjectId("t".into()) }, b"\x01\x02t\0");
}

#[test]
fn a_marking_is_cut_to_fit_and_kept_ascii() {
    assert_eq!(Marking::<11>("Bodø garrison".into()).encode(), b"\x01Bod? garris");
}

#[test]
fn an_entity_type_needs_seven_fields_that_fit() {
    assert_eq!("1.1.222.1.2.0.0".parse::<EntityType>().unwrap().to_string(), "1.1.222.1.2.0.0");
    for wrong in ["1.1.222.1.2.0", "1.1.222.1.2.0.0.0", "256.1.222.1.2.0.0", ""] {
        assert!(wrong.parse::<EntityType>().is_err(), "{wrong}");
    }
}

#[test]
fn spatial_is_padded_as_a_variant_record() {
    let mut bytes = [0; 60];
    bytes[0] = 2;
    bytes[8..10].copy_from_slice(&[0x3f, 0xf0]);
    bytes[36..38].copy_from_slice(&[0x40, 0x00]);
    bytes[56..58].copy_from_slice(&[0xc0, 0x40]);
    let (location, orientation) = (WorldLocation([1.0, 0.0, 0.0]), [2.0, 0.0, 0.0]);
    check(Spatial::new(location, orientation, [0.0, 0.0, -3.0]), &bytes);
    bytes[0] = 1;
    check(Spatial::new(location, orientation, [0.0; 3]), &bytes[..48]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_cut_value_is_an_error(names in prop::collection::vec("[a-z]{0,5}", 0..5), cut in 1..60_usize) {
        let whole = ObjectIds(names).encode();
        prop_assert!(ObjectIds::decode(&whole[..whole.len().saturating_sub(cut)]).is_err());
        let whole = Spatial::new(WorldLocation([1.0; 3]), [0.0; 3], [1.0; 3]).encode();
        prop_assert!(Spatial::decode(&whole[..whole.len() - cut]).is_err());
    }
}
