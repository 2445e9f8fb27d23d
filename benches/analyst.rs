//! The speed and memory of the analyst and its engine: `cargo bench --bench analyst`.

use std::path::Path;
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sandtable_analysis::{BATTLE_RULES, SHIPPED_RULES};
use sandtable_events::{Observer, Place, Rules, Value};

use self::figures::{Outcome, spread, verdict};
use self::meter::{MAX_RSS_BYTES, measure};

#[path = "exercises/figures.rs"]
mod figures;
#[path = "exercises/meter.rs"]
mod meter;

const ROUNDS: usize = 7;
const TARGET_ITEMS_A_SECOND: f64 = 1e6;
const TARGET_SNAPSHOT_MS: f64 = 1.0;
const TARGET_SLOWDOWN: f64 = 0.2;
/// Growth by less than this share counts as flat.
const FLAT: f64 = 0.1;
const FIELD_M: f64 = 30_000.0;
/// Has each platoon's state made into a data item, which no shipped rule needs.
const ON_EACH_STATE: &str = "version 1 event racing = every platoon(speed > 99)";

/// Platoons of two sides that drive about among objectives and phase lines, with a task for each four.
struct Field {
    observer: Observer,
    dice: ChaCha8Rng,
    /// Each platoon's id, force and task.
    platoons: Vec<[Value; 3]>,
    second: u64,
}

impl Field {
    fn new(count: usize, more_rules: &str) -> Outcome<Self> {
        let rules = Rules::parse("", BATTLE_RULES)?.and("", SHIPPED_RULES)?.and("", more_rules)?;
        let platoon = |it: usize| {
            [
                format!("P{it}").into(),
                ((it / 4 % 2) as u32 + 1).into(),
                format!("T{}", it / 4).into(),
            ]
        };
        let (platoons, dice) = ((0..count).map(platoon).collect(), ChaCha8Rng::seed_from_u64(1));
        let mut field = Self { observer: Observer::new(rules), dice, platoons, second: 0 };
        for index in 0..count {
            field.enlist(index)?;
        }
        Ok(field)
    }

    fn roll(&mut self, most: f64) -> f64 {
        f64::from(self.dice.next_u32()) / f64::from(u32::MAX) * most
    }

    fn enlist(&mut self, index: usize) -> Outcome<()> {
        let ([id, force, task], [x, y]) =
            (self.platoons[index].clone(), [0; 2].map(|_| self.roll(FIELD_M)));
        let mut update = self.observer.update("platoon", &id.to_string())?;
        update.set("force", force.clone())?.set("task", task.clone())?.set("unit", task.clone())?;
        self.steer(index)?;
        if index.is_multiple_of(4) {
            let (name, verb) = (task.to_string(), ["SEIZE", "DEFEND", "SUPPRT"][index % 3]);
            self.observer.add_place("objectives", Place::circle(&name, [x, y], 300.0))?;
            self.observer.add_place(
                "phase_lines",
                Place::line(&name, [[x, y], [x + 2000.0, y]]).owned_by(force.clone()),
            )?;
            let order = [
                ("unit", task.clone()),
                ("task", task.clone()),
                ("objective", task),
                ("force", force),
                ("verb", verb.into()),
            ];
            self.observer.tell(
                "ordered",
                order.into_iter().chain(
                    [("x", x), ("y", y), ("phase", 0.0)].map(|(name, it)| (name, it.into())),
                ),
            )?;
        }
        Ok(())
    }

    /// Sends a platoon towards a random place. Only a new one is put there.
    fn steer(&mut self, index: usize) -> Outcome<()> {
        let ([x, y], [east, north]) =
            ([0; 2].map(|_| self.roll(FIELD_M)), [0; 2].map(|_| self.roll(10.0) - 5.0));
        let mut update = self
            .observer
            .update("platoon", self.platoons[index][0].as_text().unwrap_or_default())?;
        update.velocity([east, north, 0.0]);
        if self.second == 0 {
            update.position([x, y, 0.0]);
        }
        Ok(())
    }

    /// A second in which each platoon turns, sights, fires, is fired upon or has a loss.
    fn fight(&mut self) -> Outcome<()> {
        for index in 0..self.platoons.len() {
            let [id, force, task] = self.platoons[index].clone();
            let (input, detail) = match self.dice.next_u32() % 16 {
                0..4 => {
                    self.steer(index)?;
                    continue;
                }
                4..7 => ("sighting", ("vehicles", 1.0)),
                7..12 => ("shot", ("since_fired_upon", self.roll(60.0))),
                12..15 => ("fired_upon", ("speed", 3.0)),
                _ => ("loss", ("vehicles", 1.0)),
            };
            let known = [
                ("id", id.clone()),
                ("name", id),
                ("force", force),
                ("unit", task.clone()),
                ("task", task),
            ];
            self.observer.tell(input, known.into_iter().chain([(detail.0, detail.1.into())]))?;
        }
        self.tick();
        Ok(())
    }

    fn tick(&mut self) {
        self.second += 1;
        self.observer.advance(Duration::from_secs(self.second), |snapshot| {
            _ = std::hint::black_box(snapshot)
        });
    }

    /// Data items a second, over so many.
    fn throughput(&mut self, items: u64) -> Outcome<f64> {
        let (before, started) = (self.observer.items_seen(), Instant::now());
        while self.observer.items_seen() < before + items {
            self.fight()?;
        }
        Ok((self.observer.items_seen() - before) as f64 / started.elapsed().as_secs_f64())
    }
}

/// This program's peak. On Linux `getrusage` would give that of cargo, which started it, if that is higher.
fn megabytes() -> Outcome<f64> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let bytes = match peak {
        Some(kibibytes) => kibibytes.trim().parse::<f64>()? * 1024.0,
        None => getrusage(UsageWho::RUSAGE_SELF)?.max_rss() as f64 * MAX_RSS_BYTES,
    };
    Ok(bytes / 1e6)
}

fn throughput() -> Outcome<()> {
    let mut field = Field::new(100, "version 1")?;
    let rounds = (0..ROUNDS).map(|_| field.throughput(1_000_000)).collect::<Outcome<Vec<_>>>()?;
    let [least, median, most] = spread(rounds.iter().map(|it| it / 1e6));
    println!("100 platoons in a fight, through the shipped rules:");
    println!(
        "  {median:.2} million data items a second ({least:.2} to {most:.2}), target 1: {}",
        verdict(median * 1e6 >= TARGET_ITEMS_A_SECOND)
    );
    let early = megabytes()?;
    field.throughput(9 * ROUNDS as u64 * 1_000_000)?;
    let late = megabytes()?;
    println!(
        "  {early:.1} MB, and {late:.1} MB after ten times as long, target flat: {}",
        verdict(late < early * (1.0 + FLAT))
    );
    Ok(())
}

fn snapshots() -> Outcome<()> {
    let mut field = Field::new(1000, ON_EACH_STATE)?;
    let mut round = |index: usize| {
        let started = Instant::now();
        field.steer(index)?;
        field.tick();
        Ok(started.elapsed().as_secs_f64() * 1e3)
    };
    round(0)?;
    let [least, median, most] = spread((0..1000).map(round).collect::<Outcome<Vec<_>>>()?);
    println!(
        "A snapshot of 1,000 moving platoons among 500 places, with their contexts and through the rules:"
    );
    println!(
        "  {median:.2} ms ({least:.2} to {most:.2}), target {TARGET_SNAPSHOT_MS}: {}",
        verdict(median < TARGET_SNAPSHOT_MS)
    );
    Ok(())
}

fn slowdown(folder: &Path, (mode, cores, flags): (&str, usize, &[&str])) -> Outcome<()> {
    let run = |seed: usize, analyst: &[&str]| {
        let reading = measure(
            folder,
            cores,
            &[&["run", "--out=run", &format!("--seed={seed}")], flags, analyst].concat(),
        )?;
        std::fs::remove_dir_all(folder.join("run"))?;
        Outcome::Ok((reading.seconds, reading.megabytes))
    };
    let pairs = (1..=3 * ROUNDS).map(|seed| Ok([run(seed, &["--no-analyst"])?, run(seed, &[])?]));
    let pairs = pairs.collect::<Outcome<Vec<_>>>()?;
    let [least, median, most] =
        spread(pairs.iter().map(|[without, with]| (with.0 / without.0 - 1.0) * 100.0));
    let [_, megabytes, _] = spread(pairs.iter().map(|[without, with]| with.1 - without.1));
    let verdict = verdict(median < TARGET_SLOWDOWN * 100.0);
    println!(
        "  {mode}: {median:.0}% longer ({least:.0} to {most:.0}), with {megabytes:.0} MB more, target 20%: {verdict}"
    );
    Ok(())
}

fn main() -> Outcome<()> {
    meter::serve()?;
    throughput()?;
    snapshots()?;
    println!("The built-in exercise with the analyst, against without:");
    let folder = tempfile::tempdir()?;
    slowdown(folder.path(), ("In one process on one core", 1, &["--in-process"]))?;
    slowdown(folder.path(), ("Across processes", 2, &[]))
}
