//! `sandtable terrain`.

use std::fs;
use std::path::{Path, PathBuf};

use sandtable_geo::LatLon;
use sandtable_gis::{Layer, picture, prepare, synthetic};
use sandtable_input::Diagnostic;

use crate::terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the height of a file's own cell at a point
    Probe {
        /// A GeoTIFF, SRTM, DTED or ESRI ASCII file, or a run's terrain.grid
        file: PathBuf,
        /// In degrees, with south and west negative
        #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = parse_point)]
        at: LatLon,
        /// Print a JSON object, with null for a void
        #[arg(long)]
        json: bool,
    },
    /// Draw terrain files, or the tracks of a run on its terrain
    Draw {
        /// Terrain files, or the folder of one run; none means the built-in, synthetic terrain
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Where to write the picture
        #[arg(long, value_name = "PICTURE.png", value_parser = parse_picture)]
        out: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> Result<(), Diagnostic> {
        match self {
            Self::Probe { file, at, json } => probe(&file, at, json),
            Self::Draw { files, out } => {
                let picture = match &files[..] {
                    [folder] if folder.is_dir() => sandtable_exercise::picture::of_run(folder)?,
                    _ => draw_files(&files)?,
                };
                fs::write(&out, picture).map_err(|error| Diagnostic::io("write", &out, &error))
            }
        }
    }
}

fn probe(file: &Path, at: LatLon, as_json: bool) -> Result<(), Diagnostic> {
    terminal::print(&match (Layer::read(file)?.probe(at)?, as_json) {
        (Some(height), true) => format!("{{\"elevation_m\": {height:?}}}\n"),
        (None, true) => "{\"elevation_m\": null}\n".into(),
        (Some(height), false) => format!("{height} m\n"),
        (None, false) => "void\n".into(),
    });
    Ok(())
}

fn draw_files(files: &[PathBuf]) -> Result<Vec<u8>, Diagnostic> {
    if let Some(folder) = files.iter().find(|path| path.is_dir()) {
        return Err(Diagnostic::error(format!("{} is a folder", folder.display()))
            .help("give the folder of one run by itself, or only terrain files"));
    }
    let layers = match files {
        [] => synthetic::layers(),
        _ => files.iter().map(|file| Layer::read(file)).collect::<Result<_, _>>()?,
    };
    let prepared = prepare(&layers, &[])?;
    terminal::complain(&prepared.warnings);
    Ok(picture::png(Some(&prepared.terrain), &[]).expect("there is a terrain to draw"))
}

fn parse_point(text: &str) -> Result<LatLon, &'static str> {
    let degrees =
        |text: &str, most: f64| text.trim().parse().ok().filter(|d: &f64| d.abs() <= most);
    let point = |(lat, lon)| Some(LatLon { lat: degrees(lat, 90.0)?, lon: degrees(lon, 180.0)? });
    text.split_once(',').and_then(point).ok_or("give latitude and longitude, as in 42.5,-1.47")
}

/// The ending also keeps a slip of the hand from overwriting an input.
fn parse_picture(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".png").then(|| text.into()).ok_or("the name must end in .png")
}
