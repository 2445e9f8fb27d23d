//! The built-in exercise's terrain.

use sandtable_gis::{prepare, synthetic};
use sandtable_terrain::{Ground, Terrain};

use crate::fixtures::{Folder, assert_warnings};

#[test]
fn its_files_give_the_very_same_terrain_and_say_that_they_are_synthetic() {
    let (folder, files) = (Folder::new(), synthetic::files());
    let layers: Vec<_> = files.iter().map(|(name, bytes)| folder.layer(name, bytes)).collect();
    let built_in = prepare(&synthetic::layers(), &[]).unwrap();
    assert!(prepare(&layers, &[]).unwrap().terrain == built_in.terrain);
    assert!(files.iter().all(|(_, bytes)| String::from_utf8_lossy(bytes).contains("Synthetic")));
}

#[test]
fn it_has_every_kind_of_ground_at_10_m_and_a_quarter_is_forest() {
    let prepared = prepare(&synthetic::layers(), &[]).unwrap();
    assert_warnings(&prepared, &[]);
    let terrain: &Terrain = &prepared.terrain;
    let (layout, mut cells) = (terrain.layout(), [0; Ground::ALL.len()]);
    for cell in 0..layout.cells() {
        cells[terrain.ground_at(layout.centre_of(cell)).unwrap() as usize] += 1;
    }
    assert_eq!(layout.cell_m, 10.0);
    assert!(!cells.contains(&0));
    assert!((22..28).contains(&(100 * cells[Ground::Forest as usize] / layout.cells())));
}
