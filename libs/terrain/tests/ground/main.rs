//! Sight and routes, on small handmade and random terrains.

mod maps;
mod random_routes;
mod routes;
mod sight;
