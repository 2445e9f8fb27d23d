//! A georeferenced picture of a map: a GeoTIFF, or a PNG or JPEG file with a world file.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use image::{ImageFormat, ImageReader, RgbaImage};
use sandtable_geo::{LatLon, Vec2};
use sandtable_input::{Diagnostic, Source};
use tiff::decoder::Decoder;

use super::geokeys::GeoTags;
use super::prj;
use crate::crs::Crs;
use crate::raster::Frame;

/// A map for people to look at. It has no part in the simulation.
pub struct Backdrop {
    frame: Frame,
    pixels: RgbaImage,
}

impl Backdrop {
    /// Decodes all of a file.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let unreadable = |error: &dyn std::error::Error| {
            Diagnostic::io("read", path, &error)
                .help("a backdrop is an RGB or grey GeoTIFF, or a PNG or JPEG file, of up to 512 MB of pixels")
        };
        let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
        let reader = reader.map_err(|error| unreadable(&error))?;
        let is_tiff = reader.format() == Some(ImageFormat::Tiff);
        let pixels = reader.decode().map_err(|error| unreadable(&error))?.into_rgba8();
        let (columns, rows) = (pixels.width() as usize, pixels.height() as usize);
        let frame = match world_file(path) {
            Some(world) => frame_of(path, &world?, columns, rows)?,
            None if is_tiff => {
                let tags = || GeoTags::read(&mut Decoder::new(BufReader::new(File::open(path)?))?);
                tags().map_err(|error| unreadable(&error))?.frame(path, columns, rows)?
            }
            None => {
                return Err(Diagnostic::error(format!(
                    "{} does not say where it lies",
                    path.display()
                ))
                .help("put its world file beside it, named like map.pgw, map.jgw or map.wld"));
            }
        };
        Ok(Self { frame, pixels })
    }

    /// Its middle.
    pub fn centre(&self) -> LatLon {
        self.frame.centre()
    }

    /// Where a point is, in pixels from the first one's outer corner.
    pub fn to_pixels(&self, point: LatLon) -> Vec2 {
        self.frame.to_cells(point)
    }

    /// The red, green, blue and opacity of the pixel at such a place, unless that is off the picture.
    pub fn pixel(&self, Vec2 { x, y }: Vec2) -> Option<[u8; 4]> {
        let pixel = self.pixels.get_pixel_checked(x as u32, y as u32);
        pixel.filter(|_| x >= 0.0 && y >= 0.0).map(|pixel| pixel.0)
    }
}

fn world_file(picture: &Path) -> Option<Result<Source, Diagnostic>> {
    let endings = ["pgw", "jgw", "tfw", "pngw", "jpgw", "wld"].into_iter();
    let spellings = endings.flat_map(|ending| [ending.into(), ending.to_uppercase()]);
    let path =
        spellings.map(|ending: String| picture.with_extension(ending)).find(|it| it.is_file())?;
    Some(Source::read(&path))
}

/// A world file has the steps along a row and down a column, and then the middle of the first pixel.
fn frame_of(path: &Path, world: &Source, columns: usize, rows: usize) -> Result<Frame, Diagnostic> {
    let wrong = |cause: &str| Diagnostic::error(cause).at(world.place(0));
    let numbers = world.text().split_whitespace().map(|word| word.replace(',', ".").parse::<f64>());
    let numbers = numbers.collect::<Result<Vec<_>, _>>().unwrap_or_default();
    let [across, 0.0, 0.0, down, x, y] = numbers[..] else {
        return Err(wrong(
            "a world file is six numbers, and ours must have 0 for the second and third",
        )
        .help("turn the map north-up, as gdalwarp does"));
    };
    let step = Vec2::new(across, down);
    let frame = |crs| Frame { crs, corner: Vec2::new(x, y) - step * 0.5, step, columns, rows };
    let frame = match prj::read_beside(path) {
        Err(_) if !path.with_extension("prj").exists() && frame(Crs::Degrees).is_possible() => {
            frame(Crs::Degrees)
        }
        crs => frame(crs?),
    };
    frame.is_possible().then_some(frame).ok_or_else(|| wrong("this puts the map off the Earth"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_world_file_places_the_middle_of_the_first_pixel() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.png");
        RgbaImage::from_fn(4, 2, |x, y| [x as u8, y as u8, 0, 255].into()).save(&path).unwrap();
        assert!(Backdrop::read(&path).err().unwrap().message.contains("does not say where"));
        std::fs::write(path.with_extension("pgw"), "0,1\r\n0\r\n-0\r\n-0.1\r\n10\r\n60\r\n")
            .unwrap();
        let map = Backdrop::read(&path).unwrap();
        let at = |lat, lon| map.pixel(map.to_pixels(LatLon { lat, lon }));
        assert_eq!(
            [at(60.04, 9.96), at(59.9, 10.3), at(60.06, 10.0)],
            [Some([0, 0, 0, 255]), Some([3, 1, 0, 255]), None]
        );
        std::fs::write(path.with_extension("pgw"), "10 0 0 -10 500000 6600000").unwrap();
        assert!(Backdrop::read(&path).err().unwrap().brief().contains("prj"));
    }
}
