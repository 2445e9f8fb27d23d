//! The tags that place a TIFF on the Earth and give its values their meaning.

use std::io::{Read, Seek};
use std::path::Path;

use sandtable_geo::{UtmZone, Vec2};
use sandtable_input::Diagnostic;
use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::{epsg, misplaced, unknown_crs};
use crate::crs::Crs;
use crate::raster::{Frame, height_or_void};

const GDAL_METADATA: Tag = Tag::Unknown(42112);

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATIONS: [u16; 3] = [3073, 1026, 2049];
const GEOGRAPHIC_CRS: u16 = 2048;
const DATUM: u16 = 2050;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PROJECTED_CRS: u16 = 3072;
const PROJECTION: u16 = 3074;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

const MODEL_GEOGRAPHIC: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
const DATUM_WGS_84: u16 = 6326;
const ELLIPSOIDS_GRS_80_AND_WGS_84: [u16; 2] = [7019, 7030];
const METRE: u16 = 9001;
/// International feet and US survey feet, which differ by less than any height's error.
const FEET: [u16; 2] = [9002, 9003];
const NAVD_88_IN_FEET: [u16; 2] = [6360, 8228];
const METRES_PER_FOOT: f64 = 0.3048;

/// Each is empty if the file lacks it.
pub(super) struct GeoTags {
    pixel_scale: Vec<f64>,
    tie_points: Vec<f64>,
    transformation: Vec<f64>,
    directory: Vec<u16>,
    doubles: Vec<f64>,
    texts: String,
    no_data: String,
    metadata: String,
}

/// Turns samples into heights.
#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    void: Option<f32>,
    scale: f64,
    offset: f64,
}

impl Units {
    pub fn height(self, sample: f64) -> f32 {
        // The mark of a void is written in decimal, often with too few digits for a double.
        let is_void = Some(sample as f32) == self.void || sample == f64::from(-i16::MAX);
        if is_void { f32::NAN } else { height_or_void(sample * self.scale + self.offset) }
    }
}

impl GeoTags {
    pub fn read(decoder: &mut Decoder<impl Read + Seek>) -> TiffResult<Self> {
        let mut reals = |tag| decoder.find_tag(tag)?.map_or(Ok(Vec::new()), Value::into_f64_vec);
        let (pixel_scale, tie_points) =
            (reals(Tag::ModelPixelScaleTag)?, reals(Tag::ModelTiepointTag)?);
        let transformation = reals(Tag::ModelTransformationTag)?;
        let doubles = reals(Tag::GeoDoubleParamsTag)?;
        let directory = decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
        let mut text = |tag| decoder.find_tag(tag)?.map_or(Ok(String::new()), Value::into_string);
        let (no_data, metadata) = (text(Tag::GdalNodata)?, text(GDAL_METADATA).unwrap_or_default());
        // These only name things, and old programs wrote them in any encoding.
        let texts = text(Tag::GeoAsciiParamsTag).unwrap_or_default();
        Ok(Self {
            pixel_scale,
            tie_points,
            transformation,
            directory,
            doubles,
            texts,
            no_data,
            metadata,
        })
    }

    pub fn frame(&self, path: &Path, columns: usize, rows: usize) -> Result<Frame, Diagnostic> {
        let file = path.display();
        let (mut corner, step) =
            match (&self.pixel_scale[..], &self.tie_points[..], &self.transformation[..]) {
                (&[width, height, ..], &[column, row, _, x, y, ..], _) => {
                    (Vec2::new(x - column * width, y + row * height), Vec2::new(width, -height))
                }
                (_, _, &[width, 0.0, _, x, 0.0, height, _, y, ..]) => {
                    (Vec2::new(x, y), Vec2::new(width, height))
                }
                (_, [], []) => {
                    return Err(Diagnostic::error(format!(
                        "{file} does not say where on Earth it is"
                    ))
                    .help("export it as GeoTIFF; gdal_translate takes in a .tfw file beside it"));
                }
                _ => return Err(unknown_crs(path, "a grid that is turned or warped")),
            };
        if self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) {
            corner = corner - step * 0.5;
        }
        let crs = self.crs().ok_or_else(|| self.refuse_crs(path))?;
        let frame = Frame { crs, corner, step, columns, rows };
        if frame.is_possible() { Ok(frame) } else { Err(misplaced(path)) }
    }

    pub fn units(&self) -> Units {
        let item = |role: &str| {
            let (_, rest) = self.metadata.split_once(&format!("role=\"{role}\">"))?;
            rest.split('<').next().map(|text| text.trim().to_lowercase())
        };
        let number = |role: &str| item(role)?.parse::<f64>().ok();
        let says_feet =
            |unit: String| ["ft", "foot", "feet"].iter().any(|word| unit.contains(word));
        let is_in_feet = self.is_among(VERTICAL_UNITS, &FEET)
            || self.is_among(VERTICAL_CRS, &NAVD_88_IN_FEET)
            || item("unittype").is_some_and(says_feet);
        let unit_m = if is_in_feet { METRES_PER_FOOT } else { 1.0 };
        Units {
            void: self.no_data.trim().parse::<f64>().ok().map(|void| void as f32),
            scale: number("scale").unwrap_or(1.0) * unit_m,
            offset: number("offset").unwrap_or(0.0) * unit_m,
        }
    }

    fn crs(&self) -> Option<Crs> {
        let is_like_wgs_84 = match self.code(GEOGRAPHIC_CRS) {
            Some(code) => epsg::crs(code) == Some(Crs::Degrees),
            None => {
                self.code(DATUM) == Some(DATUM_WGS_84)
                    || self.is_among(ELLIPSOID, &ELLIPSOIDS_GRS_80_AND_WGS_84)
                    || self.real(SEMI_MAJOR_AXIS) == Some(6_378_137.0)
            }
        };
        if self.code(MODEL_TYPE) == Some(MODEL_GEOGRAPHIC) {
            return is_like_wgs_84.then_some(Crs::Degrees);
        }
        // The projections from 16001 are the northern UTM zones, and from 16101 the southern.
        let crs = match (self.code(PROJECTED_CRS), self.code(PROJECTION)) {
            (Some(code), _) => epsg::crs(code),
            (None, Some(code @ 16001..=16160)) if is_like_wgs_84 => {
                UtmZone::new((code % 100) as u8, code < 16100).map(Crs::Utm)
            }
            _ => None,
        };
        crs.filter(|_| self.code(LINEAR_UNITS).is_none_or(|unit| unit == METRE))
    }

    fn refuse_crs(&self, path: &Path) -> Diagnostic {
        let is_geographic = self.code(MODEL_TYPE) == Some(MODEL_GEOGRAPHIC);
        let code = self.code(if is_geographic { GEOGRAPHIC_CRS } else { PROJECTED_CRS });
        let name = match (code, CITATIONS.iter().find_map(|&key| self.text(key))) {
            (Some(code), Some(citation)) => format!("EPSG:{code} ({citation})"),
            (Some(code), None) => format!("EPSG:{code}"),
            (None, Some(citation)) => format!("{citation:?}"),
            (None, None) => {
                let help =
                    "say which it is, as in: gdalwarp -s_srs EPSG:32632 -t_srs EPSG:4326 IN OUT";
                return unknown_crs(path, "which it does not name").help(help);
            }
        };
        unknown_crs(path, &name)
    }

    /// The count and the value or offset of a key whose value is kept in that tag, or in none.
    fn entry(&self, key: u16, tag: Option<Tag>) -> Option<(usize, u16)> {
        let wanted = [key, tag.map_or(0, |tag| tag.to_u16())];
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry[..2] == wanted).map(|entry| (entry[2].into(), entry[3]))
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key, None).map(|(_, code)| code).filter(|code| ![0, USER_DEFINED].contains(code))
    }

    fn is_among(&self, key: u16, codes: &[u16]) -> bool {
        self.code(key).is_some_and(|code| codes.contains(&code))
    }

    fn real(&self, key: u16) -> Option<f64> {
        let (_, index) = self.entry(key, Some(Tag::GeoDoubleParamsTag))?;
        self.doubles.get(usize::from(index)).copied()
    }

    fn text(&self, key: u16) -> Option<&str> {
        let (length, start) = self.entry(key, Some(Tag::GeoAsciiParamsTag))?;
        self.texts.get(start.into()..)?.get(..length)?.split('|').next()
    }
}
