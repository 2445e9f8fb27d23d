//! Cut and corrupt files.

use std::fs;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sandtable_gis::{Layer, prepare};
use sandtable_input::Diagnostic;

use crate::fixtures::{Folder, dted, sample};

const CORRUPTIONS_PER_FILE: usize = 400;

fn files() -> Vec<(&'static str, Vec<u8>)> {
    let samples = [
        "degrees-undeclared-void.tif",
        "degrees-nan.tif",
        "utm-big-endian.tif",
        "utm-bigtiff.tif",
        "utm.asc",
        "ground.geojson",
    ];
    let samples = samples.map(|name| (name, fs::read(sample(name)).unwrap()));
    samples.into_iter().chain([("cell.dt0", dted([[1, 2, 3], [4, 5, 6]]))]).collect()
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("utm.prj", fs::read(sample("utm.prj")).unwrap());
    folder
}

fn read(folder: &Folder, name: &str, bytes: &[u8]) -> Result<Layer, Diagnostic> {
    let layer = Layer::read(&folder.write(name, bytes))?;
    layer.survey().map(|_| layer)
}

#[test]
fn a_cut_file_is_refused_by_name() {
    let folder = folder();
    for (name, bytes) in files() {
        assert!(read(&folder, name, &bytes).is_ok(), "{name}");
        // Nothing shows that the last number of a text has lost digits.
        let whole = if name.ends_with(".tif") { bytes.len() } else { bytes.len() - 5 };
        for length in (0..whole).step_by(3) {
            let error = read(&folder, name, &bytes[..length]).err().map(|error| error.to_string());
            assert!(error.is_some_and(|error| error.contains(name)), "{name} at {length}");
        }
    }
}

#[test]
fn a_corrupt_file_is_refused_with_a_remedy_or_gives_a_terrain() {
    let (folder, mut random) = (folder(), ChaCha8Rng::seed_from_u64(1));
    for (name, bytes) in files() {
        for _ in 0..CORRUPTIONS_PER_FILE {
            let mut bytes = bytes.clone();
            for _ in 0..=random.next_u32() % 3 {
                // Headers come first, and are where damage does the most.
                let index = random.next_u32() as usize % bytes.len().min(500);
                bytes[index] = random.next_u32() as u8;
            }
            let layers = read(&folder, name, &bytes).map(|layer| [layer]);
            // A stray digit can spread features over a whole country, which is only slow.
            let is_small = |layers: &[Layer; 1]| layers[0].dialect() != "GeoJSON";
            let outcome = layers.and_then(|l| is_small(&l).then(|| prepare(&l, &[])).transpose());
            if let Err(error) = outcome {
                assert!(error.help.is_some(), "{name}: {error}");
            }
        }
    }
}
