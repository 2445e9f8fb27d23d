//! How long documents take to read, and to refuse: `cargo bench --bench documents`.
//!
//! Each measure is the whole `sandtable check` command.

use std::error::Error;
use std::io::Write;
use std::process::Command;
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};

const RUNS: usize = 5;
const LARGEST: usize = 64 << 20;

/// The unit that the system gives peak memory in.
const MAX_RSS_BYTES: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

/// Each unit has this symbol, and a remark of so many bytes.
fn scenario(units: usize, symbol: &str, padding: usize) -> String {
    let unit = |index: usize| {
        let (lat, lon) = (60.0 + (index % 300) as f64 / 300.0, 10.0 + (index / 300) as f64 / 300.0);
        format!(
            "<Unit><ObjectHandle>u{index}</ObjectHandle><SymbolIdentifier>{symbol}</SymbolIdentifier>\
             <Remark>{:padding$}</Remark><Disposition><GDC><Latitude>{lat:.5}</Latitude>\
             <Longitude>{lon:.5}</Longitude></GDC></Disposition></Unit>\n",
            ""
        )
    };
    organisations(&String::from_iter((0..units).map(unit)))
}

fn organisations(units: &str) -> String {
    format!("<MilitaryScenario><Organizations>{units}</Organizations></MilitaryScenario>")
}

/// As many of a part as a file has room for.
fn most(part: &str) -> String {
    part.repeat((LARGEST - 100) / part.len())
}

/// The median time. The document is let go of first, since a child starts with its parent's memory.
fn seconds(document: String, is_sound: bool) -> Result<f64, Box<dyn Error>> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(document.as_bytes())?;
    drop(document);
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let started = Instant::now();
        let output =
            Command::new(env!("CARGO_BIN_EXE_sandtable")).arg("check").arg(file.path()).output()?;
        times.push(started.elapsed().as_secs_f64());
        if output.status.success() != is_sound {
            return Err(String::from_utf8_lossy(&output.stdout).into());
        }
    }
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}

fn main() -> Result<(), Box<dyn Error>> {
    const PLATOON: &str = "SFGPUCIZ---D---";
    let [few, many] = [1_200, 12_000].map(|units| seconds(scenario(units, PLATOON, 0), true));
    let (few, many) = (few?, many?);
    println!("1,200 units: {few:.3} s; 12,000: {many:.3} s; ratio {:.1}", many / few);
    let cases: [(&str, &dyn Fn() -> String); 8] = [
        ("200 MiB", &|| "x".repeat(200 << 20)),
        ("nested to the size limit", &|| most("<a>")),
        ("empty elements to the size limit", &|| organisations(&most("<Unit/>"))),
        ("attributes to the size limit", &|| format!("<a {}/>", most("b='' "))),
        ("300,000 units", &|| scenario(300_000, PLATOON, 0)),
        ("13,000 platoons, too many vehicles", &|| scenario(13_000, PLATOON, 0)),
        ("5,000 corps, too many vehicles", &|| scenario(5_000, "SFGPUCIZ---J---", 0)),
        ("100,000 platoons in 64 MiB", &|| scenario(100_000, PLATOON, 440)),
    ];
    println!("Refusals, with a target of 1 s:");
    for (name, document) in cases {
        println!("  {name:36} {:.2} s", seconds(document(), false)?);
    }
    let megabytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * MAX_RSS_BYTES / 1e6;
    println!("Peak memory of any, with a target of 500 MB: {megabytes:.0} MB");
    Ok(())
}
