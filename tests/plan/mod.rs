//! `sandtable plan`.

mod cases;
mod later;
mod restating;

use sandtable_geo::{LatLon, Vec2};
use serde_json::Value;

use crate::documents::{self, BLUE_BATTALION, RED_TANKS, after, place_of, plane, task, unit};
use crate::harness::{Desk, Output, find, list, number, text};

const BLUE_TANKS: &str = "SFGPUCA----E---";
const BLUE_SCOUTS: &str = "SFGPUCR----E---";
const HILL: (f64, f64) = (0.0, 4.0);

fn lat_lon((x, y): (f64, f64)) -> String {
    let LatLon { lat, lon } = plane().to_lat_lon(Vec2::new(x, y) * 1e3);
    format!("lat = {lat}\nlon = {lon}\n")
}

/// Blue knows of tanks on a hill, which are truly at `truth`. One unit is to seize it, while the other drives aside.
pub fn hill(seizer: &str, other: &str, truth: (f64, f64)) -> Desk {
    let desk = Desk::new();
    let units = [
        unit("Bn", BLUE_BATTALION, "", (0.0, -1.0)),
        unit("Scouts", BLUE_SCOUTS, "Bn", (-0.5, 0.0)),
        unit("Tanks", BLUE_TANKS, "Bn", (0.5, -0.5)),
        unit("Red", RED_TANKS, "", truth),
    ];
    documents::write(&desk, &units, &hill_tasks(seizer, other));
    let exercise = format!(
        "version = 1\ndocuments = ['scenario.xml', 'order.xml']\n[[success.objective]]\nname = 'Hill'\n{0}\
         [[known_enemy]]\nknown_to = 'blue'\nvehicles = {{ T-72 = 3 }}\n{0}",
        lat_lon(HILL)
    );
    desk.write("exercise.toml", &exercise);
    desk
}

fn hill_tasks(seizer: &str, other: &str) -> [String; 2] {
    [
        task("Aside", other, "SECURE", &[(1.0, -1.5)], ""),
        task("Take", seizer, "SEIZE", &[HILL], &after("", "Start", "PT2M")),
    ]
}

fn call(desk: &Desk, arguments: &[&str]) -> Output {
    let output =
        desk.call(&[&["plan", "--out", "plan", "--force", "--runs", "8"], arguments].concat());
    assert_eq!(output.code, Some(0), "{output:#?}");
    output
}

fn plan(desk: &Desk, arguments: &[&str]) -> Value {
    call(desk, arguments);
    serde_json::from_str(&desk.read("plan/plan.json")).unwrap()
}

/// The name of the unit that has the last task with an id, in a run.
fn taskee<'a>(summary: &'a Value, id: &str) -> &'a str {
    let task = list(summary, "tasks").iter().rfind(|task| task["id"] == id).unwrap();
    text(find(summary, "units", text(task, "unit")), "name")
}

#[test]
fn a_poor_order_is_mended_and_the_new_one_runs_and_succeeds() {
    let desk = hill("Scouts", "Tanks", HILL);
    let Output { stdout, stderr, .. } = call(&desk, &["."]);
    assert!(stdout.contains("Take, SEIZE: Tanks in place of Scouts"), "{stdout}");
    assert!(
        stdout.contains("The planner's order is better than the officer's: on 8 fresh seeds"),
        "{stdout}"
    );
    assert!(stdout.contains("no more orders to try after 4 of 300 evaluations"), "{stdout}");
    assert!(stderr.contains("Searching on the aggregate CGF: 1 of 300"), "{stderr}");
    assert!(desk.read("plan/report.html").contains("is better than the officer"));
    assert!(
        desk.read("plan/order.xml").lines().count() == desk.read("order.xml").lines().count()
            && !stderr.contains("anew")
    );
    assert_eq!(desk.run(&[".", "--in-process"])["verdict"]["success"], false);
    let mended = desk.run(&[".", "--in-process", "--plan", "plan/order.xml"]);
    assert_eq!((taskee(&mended, "Take"), &mended["verdict"]["success"]), ("Tanks", &true.into()));
    let command =
        stdout.lines().find_map(|line| line.strip_prefix("The truth  sandtable ")).unwrap();
    let batch = desk.call(&Vec::from_iter(command.split(' ').chain(["--runs", "8"])));
    assert!(batch.stdout.contains("\"planner\" is better than \"officer\""), "{batch:#?}");
}

#[test]
fn it_says_that_an_outside_cgf_is_not_used() {
    let said = call(&hill("Tanks", "Scouts", HILL), &[".", "--cgf-command", "mine"]).stderr;
    assert!(said.contains("own CGFs, and not on mine"), "{said}");
}

#[test]
fn a_good_order_is_kept_and_the_report_says_so() {
    let desk = hill("Tanks", "Scouts", HILL);
    let plan = plan(&desk, &["."]);
    assert!(plan["better"] == false && text(&plan, "verdict").contains("no better"), "{plan:#}");
    assert!(desk.read("plan/report.html").contains("no better than the officer"));
    assert_eq!(desk.read("plan/order.xml"), desk.read("order.xml"));
    assert_eq!(
        taskee(&desk.run(&[".", "--in-process", "--plan", "plan/order.xml"]), "Take"),
        "Tanks"
    );
}

#[test]
fn neither_the_true_enemy_nor_the_jobs_nor_an_earlier_search_changes_the_result() {
    let result = |desk: &Desk, jobs| {
        call(desk, &[".", "--jobs", jobs]);
        ["order.xml", "plan.json", "report.html"].map(|name| desk.read(&format!("plan/{name}")))
    };
    let [here, elsewhere] = [HILL, (-30.0, 1.0)].map(|truth| hill("Scouts", "Tanks", truth));
    let first = result(&here, "1");
    assert!(first == result(&elsewhere, "3") && first == result(&here, "2"));
}

#[test]
fn a_march_is_led_round_a_suspected_enemy() {
    let desk = Desk::new();
    documents::write(
        &desk,
        &[unit("Scouts", BLUE_SCOUTS, "", (0.0, 0.0))],
        &[task("Go", "Scouts", "MOVE", &[(0.0, 4.0), (0.0, 8.0)], "")],
    );
    let enemy = format!(
        "[[suspected_enemy]]\nknown_to = 'blue'\nvehicles = {{ T-72 = 6 }}\n{}",
        lat_lon((0.2, 4.0))
    );
    desk.write(
        "exercise.toml",
        &format!("version = 1\ndocuments = ['scenario.xml', 'order.xml']\n{enemy}"),
    );
    let plan = plan(&desk, &[".", "--evaluations", "10"]);
    assert!(
        plan["changed"] == true && number(&plan["finalists"][0], "route_coefficient") > 1.0,
        "{plan:#}"
    );
    let order = desk.read("plan/order.xml");
    let numbers = |tag: &str| {
        Vec::from_iter(
            order
                .split(tag)
                .skip(1)
                .map(|it| it.split('<').next().unwrap().parse::<f64>().unwrap()),
        )
    };
    let places = Vec::from_iter(
        numbers("<Latitude>")
            .into_iter()
            .zip(numbers("<Longitude>"))
            .map(|(lat, lon)| place_of(lat, lon)),
    );
    assert!(
        places.len() > 1 && places.iter().all(|(x, y)| (x - 0.2).hypot(y - 4.0) > 1.4),
        "{places:?}"
    );
}

#[test]
fn the_budget_is_kept_and_a_time_limit_that_cuts_it_short_is_told() {
    assert_eq!(
        plan(&hill("Scouts", "Tanks", HILL), &[".", "--evaluations", "2"])["evaluations"],
        2
    );
    let arguments = [".", "--time-limit", "0s"];
    assert!(
        call(&hill("Scouts", "Tanks", HILL), &arguments)
            .stdout
            .contains("The time limit cut the search short, at ")
    );
}

#[test]
fn what_cannot_be_planned_is_refused_and_nothing_is_overwritten() {
    let desk = hill("Scouts", "Tanks", HILL);
    let refusal = |arguments: &[&str]| {
        let output = desk.call(&[&["plan"], arguments].concat());
        assert_eq!(output.code, Some(1), "{output:#?}");
        output.stderr
    };
    let order = desk.read("order.xml");
    assert!(refusal(&[".", "--out", ".", "--force"]).contains("order.xml exists already"));
    assert!(refusal(&[".", "--cases", "order.xml"]).contains("order.xml is not a case base"));
    assert!(refusal(&["scenario.xml"]).contains("has no task left to plan"));
    assert!(desk.read("order.xml") == order && !desk.path("plans/1").exists());
    assert!(
        call(&desk, &["scenario.xml", "order.xml"])
            .stderr
            .contains("the plan is made against nobody")
    );
}
