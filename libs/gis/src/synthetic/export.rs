//! Writes generated terrain in the formats that GIS programs edit.

use std::io::Cursor;

use sandtable_geo::LatLon;
use serde_json::{Value, json};
use tiff::TiffResult;
use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder};
use tiff::tags::Tag;

use super::{DESCRIPTION, Tagged};
use crate::features::Geometry;
use crate::raster::Frame;

/// Three keys: the model is geographic, a pixel is an area, and the system is EPSG:4326.
const GEO_KEYS: [[u16; 4]; 4] =
    [[1, 1, 0, 3], [1024, 0, 1, 2], [1025, 0, 1, 1], [2048, 0, 1, 4326]];

/// The frame must be in degrees.
pub(super) fn geotiff(frame: &Frame, heights: &[f32]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut write = || -> TiffResult<()> {
        let compression = Compression::Deflate(DeflateLevel::Balanced);
        let mut encoder = TiffEncoder::new(&mut file)?.with_compression(compression);
        let mut image =
            encoder.new_image::<Gray32Float>(frame.columns as u32, frame.rows as u32)?;
        let (tags, Frame { corner, step, .. }) = (image.encoder(), frame);
        tags.write_tag(Tag::ImageDescription, DESCRIPTION)?;
        tags.write_tag(Tag::ModelPixelScaleTag, &[step.x, -step.y, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner.x, corner.y, 0.0][..])?;
        tags.write_tag(Tag::GeoKeyDirectoryTag, GEO_KEYS.as_flattened())?;
        image.write_data(heights)
    };
    write().expect("memory takes every write");
    file.into_inner()
}

/// A feature to a line.
pub(super) fn geojson(features: &[Tagged]) -> Vec<u8> {
    let feature = |((key, value), geometry): &Tagged| {
        let (properties, geometry) = (json!({ *key: value }), to_json(geometry));
        format!(r#"{{"type":"Feature","properties":{properties},"geometry":{geometry}}}"#)
    };
    let features = features.iter().map(feature).collect::<Vec<_>>().join(",\n");
    let head = format!(r#""type":"FeatureCollection","description":"{DESCRIPTION}""#);
    format!("{{{head},\"features\":[\n{features}\n]}}\n").into_bytes()
}

fn to_json(geometry: &Geometry) -> Value {
    let position = |at: &LatLon| json!([at.lon, at.lat]);
    let path = |points: &Vec<LatLon>| points.iter().map(position).collect::<Value>();
    let (kind, coordinates) = match geometry {
        Geometry::Point(point) => ("Point", position(point)),
        Geometry::Line(points) => ("LineString", path(points)),
        Geometry::Area(rings) => ("Polygon", rings.iter().map(path).collect()),
    };
    json!({ "type": kind, "coordinates": coordinates })
}
