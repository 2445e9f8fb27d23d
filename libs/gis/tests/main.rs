//! Terrain files in, terrain out. The rasters in `samples/` are described in `samples/make.py`.

mod damage;
mod features;
mod fixtures;
mod heights;
mod merging;
mod synthetic;
mod water;
