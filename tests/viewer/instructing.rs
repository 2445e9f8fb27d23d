//! The instructor's acts, drafts, and recordings, without a browser.

use std::fs;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use super::{Shown, distance, point, standing};
use crate::documents::{self, BLUE_COMPANY, RED_TRUCKS, task, unit};
use crate::harness::{Broker, Desk, find, list, number, project, text};

#[test]
fn an_instructor_adds_moves_reveals_and_destroys_and_the_journal_repeats_it() {
    for cgf in ["entity", "aggregate"] {
        let desk = Desk::new();
        let units =
            [unit("A", BLUE_COMPANY, "", (0.0, 0.0)), unit("R", RED_TRUCKS, "", (30.0, 0.0))];
        documents::write(&desk, &units, &[task("T", "A", "MOVE", &[(0.0, 90.0)], "")]);
        let mut shown = Shown::start(
            &desk,
            &["serve", "scenario.xml", "order.xml", "--view", "--speed", "200", "--cgf", cgf],
        );
        let (instructor, blue) = (&shown.instructor, &shown.blue);
        instructor.act(json!({ "act": "start" }));
        instructor.until("the march", |it| standing(it, "A")["context"] == "Move");

        instructor.act(json!({ "act": "move", "unit": "A", "to": [1000, 89_000] }));
        instructor.until("the move", |it| point(&standing(it, "A")["at"])[1] > 88_000.0);
        instructor.act(json!({ "act": "reveal", "unit": "R" }));
        let told = blue.until("the news", |it| !list(&it["scene"], "beliefs").is_empty());
        let belief = &told["scene"]["beliefs"][0];
        assert!(
            belief["text"] == "3 × Truck"
                && distance(point(&belief["at"]), [30_000.0, 0.0]) < 100.0,
            "{belief}"
        );
        let reports =
            || list(&blue.get("board"), "events").iter().filter(|it| it[2] == "contact").count();
        instructor.act(json!({ "act": "reveal", "unit": "R" }));
        blue.until("the second report", |_| reports() == 2);
        assert_eq!(list(&blue.get("moment")["scene"], "beliefs").len(), 1);
        instructor.act(json!({ "act": "destroy", "unit": "R" }));
        instructor.until("the loss", |it| {
            standing(it, "R")["left"] == 0 && list(&it["scene"], "wrecks").len() == 3
        });

        let new = json!({ "act": "add", "name": "Reserve", "force": 1, "symbol": "UCA", "echelon": 5, "at": [-9000, 0] });
        instructor.act(new.clone());
        blue.until("the reserve", |it| {
            list(&it["scene"], "units").iter().filter(|unit| unit["all"] == 12).count() == 2
        });
        assert_eq!(
            instructor.post("act", new)["message"],
            "there is a unit called Reserve already"
        );
        let reserve = blue.id_of("Reserve");
        assert_eq!(blue.post("task", json!({ "unit": reserve, "verb": "MOVE", "route": [[-9000, 1500]], "is_cbml": true }))["is_done"], true);
        blue.until("its march", |it| {
            distance(point(&standing(it, &reserve)["at"]), [-9000.0, 1500.0]) < 50.0
        });
        let is_done = |task: &Value| {
            list(task, "reports").last().is_some_and(|report| report[1] == "completed")
        };
        blue.until("both tasks", |_| list(&blue.get("board"), "tasks").iter().all(is_done));

        instructor.act(json!({ "act": "pause" }));
        let log = |link: &super::Link| link.get("board")["events"].to_string();
        assert!(
            log(instructor).contains("The instructor moves A to 32V")
                && !log(blue).contains("instructor")
        );
        instructor.act(json!({ "act": "save" }));
        instructor.act(json!({ "act": "stop" }));
        let digest = shown.digest();
        let program = if cgf == "entity" { "cgf" } else { "cgf-aggregate" };
        assert_eq!(Broker::replay(&desk, "live", program), digest);
        let saved = desk.run(&["live/saved", "--in-process", "--until", "10s"]);
        assert_eq!(
            (&find(&saved, "units", "Reserve")["vehicles"], list(&saved, "tasks").len()),
            (&json!(12), 2)
        );
    }
}

#[test]
fn a_drawn_task_is_never_lost_or_changed_without_a_word() {
    let desk = Desk::new();
    let shown = Shown::start(&desk, &["demo", "--paused", "--speed", "200"]);
    let (blue, unit) = (&shown.blue, shown.blue.id_of("D Coy"));
    let ask = |name, mut form: Value| {
        form["unit"] = form.get("unit").cloned().unwrap_or(json!(unit));
        form["verb"] = form.get("verb").cloned().unwrap_or(json!("DEFEND"));
        blue.post(name, form)
    };
    let says = |name, form| text(&ask(name, form), "message").to_owned();
    assert_ne!(says("order", json!({})), says("order", json!({})));
    assert!(says("order", json!({ "rules": 1, "is_cbml": true })).contains("use C2SIM"));
    assert_eq!(says("task", json!({ "route": [[90_000, 0]] })), "a point is off the terrain");
    let first = ask("task", json!({}));
    assert_eq!(first["message"], "task B13 is accepted");
    assert!(first["warnings"].to_string().contains("where the unit stands"));
    says("task", json!({ "after": ["B13", true] }));
    assert_eq!(
        says("task", json!({ "verb": "CANCEL", "replaces": "B13" })),
        "task B14 waits for task B13; cancel B14 first"
    );

    shown.instructor.act(json!({ "act": "start" }));
    blue.until("the platoons", |it| number(&it["status"], "head") > 10.0);
    says("task", json!({ "unit": blue.id_of("1/D Coy"), "verb": "MOVE", "route": [[0, 0]] }));
    let has_started =
        |task: &Value| task["id"] == "B15" && task["reports"].to_string().contains("started");
    blue.until("the platoon's task", |_| list(&blue.get("board"), "tasks").iter().any(has_started));
    let numbers = Vec::from_iter(
        list(&blue.get("board"), "tasks").iter().map(|it| number(it, "number") as u32),
    );
    assert_eq!(numbers, Vec::from_iter(0..13));
}

#[test]
fn the_viewer_outlives_a_run_that_fails() {
    let desk = Desk::new();
    let mut shown = Shown::start(&desk, &["demo", "--cgf-command", "false"]);
    let is_over = |it: &Value| ["ended", "cut_short"].contains(&text(&it["status"], "phase"));
    shown.instructor.until("the end", is_over);
    assert_eq!(
        shown.instructor.post("act", json!({ "act": "save" }))["message"],
        "the exercise has ended"
    );
    kill(Pid::from_raw(shown.process.0.id() as i32), Signal::SIGINT).unwrap();
    assert_eq!(shown.process.0.wait().unwrap().code(), Some(1));
}

#[test]
fn what_is_drawn_before_the_start_can_be_moved_and_taken_back() {
    let desk = Desk::new();
    let link = &Shown::start(&desk, &["serve", "--view"]);
    let link = &link.instructor;
    let add = |name, echelon, superior: Option<&str>| {
        link.act(json!({ "act": "add", "name": name, "force": 1, "symbol": "UCIZ", "echelon": echelon, "superior": superior, "at": [0, echelon * 100] }));
        link.id_of(name)
    };
    let battalion = add("1 Bn", 6, None);
    let (first, second) = (add("A", 5, Some(&battalion)), add("B", 5, Some(&battalion)));
    for unit in [&first, &second, &second] {
        assert_eq!(
            link.post("task", json!({ "unit": unit, "verb": "MOVE", "route": [[0, 4000]] }))["is_done"],
            true
        );
    }
    link.act(json!({ "act": "move", "unit": second, "to": [700, 0] }));
    link.act(json!({ "act": "destroy", "unit": first }));
    assert_eq!(
        link.post("task", json!({ "unit": second, "verb": "CANCEL", "replaces": "B2" }))["is_done"],
        true
    );
    assert_eq!(link.post("task", json!({ "unit": second, "verb": "FLY" }))["is_done"], false);
    let board = link.get("board");
    let names = |key, name| Vec::from_iter(list(&board, key).iter().map(|it| text(it, name)));
    assert_eq!((names("units", "name"), names("tasks", "id")), (vec!["1 Bn", "B"], vec!["B3"]));
    assert_eq!(point(&standing(&link.get("moment"), &second)["at"]), [700.0, 0.0]);
}

#[test]
fn a_recording_plays_as_far_as_it_goes_and_ends_as_the_summary_says() {
    let desk = Desk::new();
    let summary = desk.run(&["--in-process"]);
    let end = Shown::start(&desk, &["replay", "out"]).instructor.get("moment");
    assert_eq!(
        (&end["status"]["phase"], &end["status"]["head"]),
        (&json!("ended"), &summary["sim_seconds"])
    );
    for unit in list(&summary, "units") {
        let shown = standing(&end, text(unit, "id"));
        assert_eq!(number(shown, "all") - number(shown, "left"), number(unit, "lost"), "{unit}");
    }

    let whole = fs::read(desk.path("out/recording.mcap")).unwrap();
    fs::write(desk.path("cut.mcap"), &whole[..whole.len() - 300_000]).unwrap();
    let status = &Shown::start(&desk, &["replay", "cut.mcap"]).instructor.get("moment")["status"];
    assert!(
        status["phase"] == "cut_short"
            && (600.0..number(&summary, "sim_seconds")).contains(&number(status, "head")),
        "{status}"
    );
    fs::write(desk.path("cut.mcap"), &whole[..1000]).unwrap();
    for (path, cause) in [
        ("cut.mcap", "ends before anything"),
        ("out/summary.json", "cannot read"),
        ("none", "cannot read"),
    ] {
        let output = desk.call(&["replay", path]);
        assert!(output.code == Some(1) && output.stderr.contains(cause), "{output:#?}");
    }
}

#[test]
fn a_recording_of_version_1_is_shown() {
    let path = project("tests/samples/v1/recording.mcap");
    let moment =
        Shown::start(&Desk::new(), &["replay", path.to_str().unwrap()]).instructor.get("moment");
    assert!(
        moment["status"]["sides"][0]["name"] == "Blue"
            && number(&moment["scene"]["units"][0], "left") > 0.0,
        "{moment}"
    );
}

#[test]
fn a_backdrop_is_drawn_where_it_lies() {
    let desk = Desk::new();
    let mut encoder = png::Encoder::new(fs::File::create(desk.path("map.png")).unwrap(), 2, 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[255, 0, 0, 0, 255, 0, 0, 0, 255, 9, 9, 9])
        .unwrap();
    desk.write("map.pgw", "0.02\n0\n0\n-0.01\n9.99\n60.005");
    let shown = Shown::start(&desk, &["serve", "--view", "--backdrop", "map.png"]);
    let middle = |query: &str| {
        let file = shown.blue.fetch(&format!("api/tile?level=0&{query}")).1;
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        pixels[4 * (256 * 128 + 128)..][..3].to_vec()
    };
    let corners =
        ["x=-1&y=0", "x=0&y=0", "x=-1&y=-1"].map(|tile| middle(&format!("{tile}&backdrop=true")));
    assert_eq!(corners, [[255, 0, 0], [0, 255, 0], [0, 0, 255]]);
    assert_eq!(middle("x=40&y=0&backdrop=true"), middle("x=0&y=0"));
}
