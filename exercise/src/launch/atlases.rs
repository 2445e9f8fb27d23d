use std::sync::{Arc, Mutex, PoisonError};

use sandtable_battlespace::Atlas;
use sandtable_terrain::Terrain;

/// What runs have learnt of their terrains, for each other. Clones share it.
#[derive(Clone, Default)]
pub struct Atlases(Arc<Mutex<Vec<Atlas>>>);

impl Atlases {
    pub(super) fn of(&self, terrain: &Arc<Terrain>) -> Atlas {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.iter().find(|atlas| atlas.is_of(terrain)).cloned().unwrap_or_else(|| {
            let atlas = Atlas::new(terrain.clone());
            known.push(atlas.clone());
            atlas
        })
    }
}
