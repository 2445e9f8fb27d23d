//! The page, in Chromium.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use super::browser::Browser;
use super::{Shown, point};
use crate::documents::{self, BLUE_PLATOON, PHASE_LINE, graphic, task, unit, using};
use crate::harness::{Desk, await_condition, corpus, find, list, number, text};

fn browser(desk: &Desk) -> Browser {
    Browser::start([1366, 768], &desk.path(""))
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_demo_is_watched_paused_and_given_an_order_which_the_unit_obeys() {
    let desk = Desk::new();
    let (mut shown, page) = (Shown::start(&desk, &["demo"]), browser(&desk));
    page.open(&shown.instructor.0);
    page.until("text('#phase') === 'Live' && named('A Coy')?.context === 'Move' && document.getElementById('map').ariaBusy === 'false'");
    assert!(text(&page.run("return { dtg: text('#dtg') }"), "dtg").ends_with("Z SEP 26"));
    page.click("#picture-1");
    page.until("state.status.picture === 1 && state.board.units.every((unit) => unit.force === 1) && state.scene.beliefs.length");

    page.press(" ");
    page.until("text('#phase') === 'Paused'");
    page.click("#orbat [title='D Coy']");
    page.until("text('#right').includes('Strength') && text('#why')");
    page.click("#give-order");
    let [x, y] = point(&page.run("return named('D Coy').at"));
    let goal = format!("[{}, {}]", x + 1200.0, y + 1200.0);
    page.click_map(&format!("[{}, {y}]", x + 1200.0));
    page.click_map(&format!("[{x}, {}]", y + 3000.0));
    page.press("\u{e003}");
    page.click_map(&goal);
    page.until("text('#draw-route') === '2 points' && /34W [A-Z]{2} \\d{5} \\d{5}.* m, /.test(text('#cursor'))");
    page.click("#save-order");
    await_condition("the download", || {
        std::fs::read_to_string(desk.path("order.xml")).is_ok_and(|it| it.ends_with("</Message>\n"))
    });
    assert!(
        desk.call(&["check", "order.xml"]).stdout.starts_with("order.xml: order (C2SIM), 0 errors")
    );
    page.click("#send-order");
    page.until("text('#notices').includes('B12 is accepted')");

    let held = page.run("return state.status.head").as_f64().unwrap();
    page.press(".");
    page.until(&format!("state.status.phase === 'paused' && state.status.head >= {held} + 10 && text('#matrix').includes('B12 MOVE')"));
    page.press("+");
    page.until("state.status.speed === 120");
    page.click("#pause");
    page.until(&format!("Math.hypot(...named('D Coy').at.map((it, axis) => it - {goal}[axis])) < 250 && text('#right').includes('B12 MOVE completed')"));
    page.click("#stop");
    page.confirm();
    shown.digest();
    page.until("text('#phase') === 'Replay'");
    page.assert_console_is_clean();
    let summary: serde_json::Value = serde_json::from_str(&desk.read("live/summary.json")).unwrap();
    assert_eq!(find(&summary, "tasks", "B12")["status"], "completed");
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_replay_is_scrubbed_and_played_backwards_and_jumps_to_an_event() {
    let desk = Desk::new();
    desk.run(&["--in-process"]);
    let (shown, page) = (Shown::start(&desk, &["replay", "out"]), browser(&desk));
    page.open(&shown.instructor.0);
    page.until("text('#elapsed') === 'H+00:00:00' && text('#phase') === 'Replay' && text('#matrix').includes('SEIZE')");
    let bar = page.run("const box = document.getElementById('scrub').getBoundingClientRect(); return [box.left, box.width, box.top + box.height / 2]");
    let along = |share: f64| [point(&bar)[0] + share * point(&bar)[1], bar[2].as_f64().unwrap()];
    page.drag(&[along(0.5), along(0.99)]);
    let wrecks = page
        .until("state.scene.time > 0.95 * state.status.head && state.scene.wrecks.length")
        .as_u64()
        .unwrap();
    page.drag(&[along(0.99), along(0.6), along(0.1)]);
    page.until("state.scene.time < 0.15 * state.status.head");
    assert!(wrecks > 20 && page.run("return state.scene.wrecks.length") == 0);

    page.click("#backward");
    page.press("+");
    page.press("+");
    page.until("state.scene.time === 0 && state.rate === 0");
    page.click("[data-tab=log]");
    page.type_in("#log-search", "loses");
    page.until("[...document.querySelectorAll('#log-entries li')].every((it) => it.textContent.includes('Loss'))");
    page.click("#log-entries button");
    page.until("state.scene.wrecks.length > 0 && state.scene.wrecks.length < 4 && text('#right').includes('Why')");
    page.click("#next");
    page.until("document.querySelector('#log-entries .latest button')?.value > 0");
    page.assert_console_is_clean();
}

#[test]
#[ignore = "needs the corpus, chromium and chromedriver"]
fn an_exercise_is_made_on_a_geotiff_and_saved_and_then_runs() {
    let desk = Desk::new();
    let heights = corpus("terrain/geotiff/finse_norway_aster_utm32.tif");
    let (shown, page) = (Shown::start(&desk, &["serve", "--view", &heights]), browser(&desk));
    page.open(&shown.instructor.0);
    page.click("#add-unit");
    page.type_in("#unit-name", "Attackers");
    page.click_map("[-2000, 0]");
    page.until("named('Attackers') && !document.getElementById('unit-name').value");
    page.pick("unit-side", "2");
    page.pick("unit-size", "4");
    page.click_map("[1500, 0]");
    page.until("named('Red Pl 1')");
    page.click("#units-done");
    for (name, verb) in [("Attackers", "ATTACK"), ("Red Pl 1", "DEFEND")] {
        page.click_map(&format!("named('{name}').at"));
        page.click("#give-order");
        page.pick("verb", verb);
        page.click("#draw-objective");
        ["[1200, 300]", "[1800, 300]", "[1500, -400]"]
            .iter()
            .for_each(|corner| page.click_map(corner));
        if verb == "ATTACK" {
            page.click("#draw-phase_line");
            ["[-500, 900]", "[-500, -900]"].iter().for_each(|end| page.click_map(end));
            page.pick("start-when", "at");
            page.type_in("#start-time", "00:05");
        }
        page.click("#send-order");
        page.until(&format!("!state.form && text('#matrix').includes('{verb}')"));
    }
    page.click("#save");
    page.until("text('#notices').includes('sandtable run live/saved')");
    page.assert_console_is_clean();

    let summary = desk.run(&["live/saved"]);
    let tasks =
        list(&summary, "tasks").iter().map(|it| (text(it, "verb"), number(it, "start_s").max(5.0)));
    assert_eq!(Vec::from_iter(tasks), [("ATTACK", 300.0), ("DEFEND", 5.0)]);
    assert_eq!(
        [&find(&summary, "sides", "Blue")["vehicles"], &find(&summary, "sides", "Red")["vehicles"]],
        [12, 3]
    );
    assert!(list(&summary, "sides").iter().any(|side| number(side, "lost") > 0.0), "{summary:#}");
    assert!(desk.path("out/inputs/terrain.grid").exists());
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn dropped_files_are_loaded_with_their_messages_and_markup_in_them_stays_text() {
    const NAME: &str = "<img src=x onerror=alert(1)><b>";
    let (desk, escaped) = (Desk::new(), NAME.replace('<', "&lt;"));
    let tasks = [
        graphic(&escaped, PHASE_LINE, &[(-1.0, 0.5), (1.0, 0.5)]),
        task(&escaped, &escaped, "MOVE", &[(0.0, 1.0)], &using(&escaped)),
        task("U", &format!("{escaped}x"), "MOVE", &[], ""),
    ];
    documents::write(&desk, &[unit(&escaped, BLUE_PLATOON, "", (0.0, 0.0))], &tasks);
    let (shown, page) =
        (Shown::start(&desk, &["serve", "--view", "--speed", "100"]), browser(&desk));
    page.open(&shown.instructor.0);
    let files = json!(["order.xml", "scenario.xml"].map(|name| [name.into(), desk.read(name)]));
    page.run(&format!(
        "const dataTransfer = new DataTransfer();
         for (const [name, contents] of {files}) dataTransfer.items.add(new File([contents], name));
         document.body.dispatchEvent(new DragEvent('drop', {{ dataTransfer, bubbles: true }}));"
    ));
    page.until("text('#notices').includes('which the scenario does not have (order.xml:4:')");
    page.click("#start");
    page.until("state.status.phase === 'running' && state.board.events.length > 1");
    page.click("#orbat .pick");
    let shows_it = |part: &str| page.until(&format!("text('{part}').includes({})", json!(NAME)));
    ["#notices", "#orbat", "#right h2", "#matrix"].iter().for_each(|part| drop(shows_it(part)));
    page.click("[data-tab=log]");
    shows_it("#log-entries");
    assert_eq!(
        page.run("return document.querySelectorAll('img[src=x], #orbat b, #right b').length"),
        0
    );
    page.assert_console_is_clean();
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn browsers_that_come_go_and_freeze_change_nothing_and_a_lost_connection_mends() {
    let desk = Desk::new();
    let (plain, page) = (desk.run(&["--in-process"]), browser(&desk));
    let mut shown = Shown::start(&desk, &["run", "--view", "--speed", "800", "--out", "watched"]);
    page.open(&shown.blue.0);
    page.until("state.status.head > 100");
    page.open(&shown.instructor.0);
    page.call("/refresh", json!({}));
    page.until("state.status?.head > 200");

    let network = |offline| {
        let conditions = json!({ "offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
        page.devtools("Network.emulateNetworkConditions", conditions);
    };
    page.devtools("Network.enable", json!({}));
    network(true);
    page.until("!document.getElementById('offline').hidden");
    network(false);
    page.until("document.getElementById('offline').hidden");

    page.devtools("Page.setWebLifecycleState", json!({ "state": "frozen" }));
    assert_eq!(shown.digest(), plain["digest"]);
    page.devtools("Page.setWebLifecycleState", json!({ "state": "active" }));
    await_condition("the end", || page.run("return text('#phase')") == "Replay");
    kill(Pid::from_raw(shown.process.0.id().cast_signed()), Signal::SIGINT).unwrap();
    assert!(shown.process.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_replay_is_branched_from_and_the_branch_takes_an_order_and_is_written_when_all_ends() {
    let desk = Desk::new();
    desk.run(&["--in-process", "--until", "40m"]);
    let (mut shown, page) = (Shown::start(&desk, &["replay", "out"]), browser(&desk));
    assert_eq!(shown.blue.post("act", json!({ "act": "branch", "seconds": 60 }))["is_done"], false);
    page.open(&shown.instructor.0);
    page.run("seek(1200)");
    let place = point(&page.until("state.scene.time === 1200 && named('B Coy').at"));
    page.click("#branch");
    let link = page.until("document.querySelector('#notices a')?.href");
    page.open(link.as_str().unwrap());
    assert_eq!(
        point(&page.until(
            "text('#phase') === 'Paused' && state.scene.time === 1200 && named('B Coy').at"
        )),
        place
    );
    page.until("document.title.includes('branched at 00:20:00')");
    page.click("#orbat [title='D Coy']");
    page.click("#give-order");
    page.click_map(&format!("[{}, {}]", place[0], place[1]));
    page.click("#send-order");
    let id = page.until("text('#notices').match(/(B\\d+) is accepted/)?.[1]");
    page.click("#pause");
    page.until(&format!("state.board.tasks.some((task) => task.id === {id})"));
    page.assert_console_is_clean();

    kill(Pid::from_raw(shown.process.0.id() as i32), Signal::SIGINT).unwrap();
    assert!(shown.process.0.wait().unwrap().success());
    assert!(desk.read("runs/1/summary.json").contains(&id.to_string()));
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_mark_on_the_time_line_leads_the_instructor_to_a_finding_and_a_trainee_has_none() {
    let desk = Desk::new();
    let summary = desk.run(&["--in-process", "--until", "50m"]);
    let first = list(&summary, "findings").iter().find(|it| it["status"] == "occurred").unwrap();
    let (shown, page) = (Shown::start(&desk, &["replay", "out"]), browser(&desk));
    page.open(&shown.instructor.0);
    let tip = page.until("document.querySelector('#findings button')?.title");
    assert!(tip.as_str().unwrap().ends_with(text(first, "text")), "{tip}");
    page.click("#findings button");
    page.until(&format!(
        "state.scene.time === {} && state.chosen === {}",
        first["time_s"], first["unit"]
    ));
    page.open(&shown.blue.0);
    page.until("state.board.events.length");
    assert_eq!(
        page.run("return state.board.events.some((it) => it[2] === 'finding')"),
        json!(false)
    );
}
