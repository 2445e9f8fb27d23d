//! How fast the viewer draws and seeks: `cargo bench --bench viewer`. It needs chromium and chromedriver.

#[path = "../tests/viewer/browser.rs"]
mod browser;

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use self::browser::Browser;

/// Of twelve vehicles each.
const COMPANIES: usize = 417;
const COLUMNS: usize = 28;
/// Each company drives round a triangle so many times, which takes it over four hours.
const LAPS: usize = 45;

/// Plays at 60 times real time and pans in circles for ten seconds, once the tiles have come.
const DRAW: &str = "
    state.layers.level = 'vehicle';
    seek(3600, 60);
    while (state.scene.time < 3600 || document.getElementById('map').ariaBusy !== 'false') await frame();
    const { targets } = await import('./map/forces.js');
    const began = performance.now();
    const vehicles = () => state.scene.units.flatMap((unit) => unit.vehicles);
    const before = vehicles();
    let [frames, fewest] = [0, Infinity];
    for (; performance.now() - began < 10000; frames++) {
        pan(2 * Math.cos(frames / 8), 2 * Math.sin(frames / 8));
        await frame();
        fewest = Math.min(fewest, targets.filter(({ at: [x, y] }) => x > 0 && y > 0 && x < view.width && y < view.height).length);
    }
    const moved = vehicles().filter((it, index) => it[0] !== before[index][0] || it[1] !== before[index][1]).length;
    return `${(frames / (performance.now() - began) * 1000).toFixed(1)} frames a second; at least ${fewest} vehicles on screen, ${moved} moved`;";

/// From asking for a time until the frame that shows it has been drawn.
const SEEK: &str = "
    const times = [];
    for (let turn = 1; turn <= 60; turn++) {
        const [time, began] = [Math.floor((turn * 0.618034) % 1 * state.status.head), performance.now()];
        seek(time);
        while (state.scene.time !== time) await frame();
        await frame();
        times.push(performance.now() - began);
    }
    times.sort((a, b) => a - b);
    return `median ${times[30].toFixed(0)} ms, slowest ${times[59].toFixed(0)} ms, in ${(state.status.head / 3600).toFixed(1)} hours`;";

fn exercise() -> String {
    let place = |company: usize, [east, north]: [f64; 2]| {
        let lon = 10.0 + ((company % COLUMNS) as f64 * 1.5 + east) / 55.6;
        let lat = 60.0 + ((company / COLUMNS) as f64 * 1.5 + north) / 111.3;
        format!("<Location><Latitude>{lat:.5}</Latitude><Longitude>{lon:.5}</Longitude></Location>")
    };
    let unit = |it| {
        format!(
            "<ActorEntity><MilitaryOrganization><UUID>C{it}</UUID><SIDCString>SFGPUCIZ---E---</SIDCString>\
             <CurrentState>{}</CurrentState></MilitaryOrganization></ActorEntity>",
            place(it, [0.0; 2])
        )
    };
    let task = |it| {
        let lap = [[0.0, 1.0], [1.0, 0.5], [0.0, 0.0]].map(|corner| place(it, corner)).concat();
        format!(
            "<Task><UUID>T{it}</UUID><PerformingEntity>C{it}</PerformingEntity><TaskActionCode>MOVE</TaskActionCode>{}</Task>",
            lap.repeat(LAPS)
        )
    };
    let (units, tasks) =
        (String::from_iter((0..COMPANIES).map(unit)), String::from_iter((0..COMPANIES).map(task)));
    format!(
        "<Both><ObjectInitializationBody>{units}</ObjectInitializationBody><OrderBody>{tasks}</OrderBody></Both>"
    )
}

/// Runs an exercise, and then each script on its replay.
fn measure(
    folder: &Path,
    arguments: &[&str],
    scripts: &[(&str, &str)],
) -> Result<(), Box<dyn Error>> {
    let sandtable = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
        command.current_dir(folder).stderr(Stdio::null());
        command
    };
    if !sandtable()
        .args(["run", "--in-process", "--force", "--out", "out"])
        .args(arguments)
        .output()?
        .status
        .success()
    {
        return Err("the run failed".into());
    }
    let started = Instant::now();
    let mut replay =
        sandtable().args(["replay", "out", "--no-browser"]).stdout(Stdio::piped()).spawn()?;
    let line = BufReader::new(replay.stdout.take().ok_or("no output")?)
        .lines()
        .next()
        .ok_or("no link")??;
    let megabytes = std::fs::metadata(folder.join("out/recording.mcap"))?.len() / 1_000_000;
    println!("  opening {megabytes} MB: {:.1} s", started.elapsed().as_secs_f64());
    let page = Browser::start([1920, 1080], folder);
    page.open(line.rsplit(' ').next().unwrap_or_default());
    page.until("state.scene.time === 0 && document.getElementById('map').ariaBusy === 'false'");
    for (what, script) in scripts {
        println!("  {what}: {}", page.run(script).as_str().unwrap_or_default());
    }
    replay.kill()?;
    Ok(replay.wait().map(drop)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("many.xml"), exercise())?;
    println!("Targets: 30 frames a second, and 200 ms for any seek.\nThe built-in exercise");
    measure(folder.path(), &[], &[("seeking", SEEK)])?;
    println!("{} vehicles", COMPANIES * 12);
    measure(folder.path(), &["many.xml", "--until", "4h"], &[("drawing", DRAW), ("seeking", SEEK)])
}
