//! Reading and linking documents.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sandtable_c2::{Amendments, Fragment, Issue, Plan};
use sandtable_input::Source;
use sandtable_proto::bml::Location;

fn read(documents: &[&str]) -> Result<Plan, String> {
    let sources: Vec<_> = documents
        .iter()
        .enumerate()
        .map(|(i, text)| Source::new(format!("{i}.xml"), *text))
        .collect();
    Plan::read(&sources).map_err(|errors| errors[0].brief())
}

fn notes(plan: &Plan) -> Vec<String> {
    plan.diagnostics.iter().map(|diagnostic| diagnostic.message.clone()).collect()
}

fn latitudes(points: &[Location]) -> Vec<f64> {
    points.iter().map(|point| point.latitude).collect()
}

fn gdc(latitude: f64) -> String {
    format!("<GDC><Latitude>{latitude}</Latitude><Longitude>10</Longitude></GDC>")
}

/// An MSDL unit of an affiliation, with a latitude unless that is zero.
fn unit(id: &str, affiliation: char, latitude: f64, relation: &str) -> String {
    let position = if latitude == 0.0 { String::new() } else { gdc(latitude) };
    format!(
        "\n<Unit><ObjectHandle>{id}</ObjectHandle><Name>{id} Coy</Name><SymbolIdentifier>S{affiliation}GPUCI----E***\
         </SymbolIdentifier><Disposition>{position}</Disposition><Relations>{relation}</Relations></Unit>"
    )
}

fn under(superior: &str) -> String {
    format!("<CommandingSuperiorHandle>{superior}</CommandingSuperiorHandle>")
}

fn msdl(head: &str, units: &[String]) -> String {
    format!(
        "<MilitaryScenario>{head}<Organizations><Units>{}</Units></Organizations></MilitaryScenario>",
        units.concat()
    )
}

fn one_company() -> String {
    msdl("<ScenarioTime>2026-01-01T06:00:00Z</ScenarioTime>", &[unit("A", 'F', 60.0, "")])
}

fn ibml(taskee: &str, task: &str, measures: &str) -> String {
    format!(
        "<b:OrderPushIBML xmlns:b='x'><b:OrderPush><GroundTask><TaskeeWho><UnitID>{taskee}</UnitID></TaskeeWho>\
         <What><WhatCode>SEIZE</WhatCode></What>{task}<TaskID>T</TaskID></GroundTask>{measures}</b:OrderPush></b:OrderPushIBML>"
    )
}

/// Each side's key, its units, and the forces that it fights.
fn sides(plan: &Plan) -> Vec<String> {
    let describe = |side: &sandtable_c2::Side| {
        let units: String = side.scenario.units.iter().map(|unit| unit.id.as_str()).collect();
        format!("{} {} {units} {:?}", side.key, side.name, side.scenario.enemies)
    };
    plan.sides.iter().map(describe).collect()
}

#[test]
fn a_side_comes_from_the_link_then_the_symbol_then_the_superior() {
    let declared = "<ForceSide><ObjectHandle>n</ObjectHandle><ForceSideName>North</ForceSideName></ForceSide>\
                    <ForceSide><ObjectHandle>army</ObjectHandle><AllegianceHandle>n</AllegianceHandle></ForceSide>";
    let link = "<ForceSideHandle>army</ForceSideHandle>";
    let units = [
        unit("A", 'F', 60.0, link),
        unit("B", 'H', 60.0, link),
        unit("C", '-', 60.0, &under("A")),
        unit("D", 'H', 60.0, &under("A")),
    ];
    let plan = read(&[&msdl(declared, &units)]).unwrap();
    assert_eq!(sides(&plan), ["blue North ACB [2]", "red Hostile D [1]"]);
    assert_eq!(plan.sides[1].scenario.units[0].superior, "");
}

#[test]
fn a_stated_relation_outranks_the_symbols() {
    let declared = "<ForceSide><ObjectHandle>n</ObjectHandle><Association><AffiliateHandle>s</AffiliateHandle>\
                    <Relationship>NEUTRL</Relationship></Association></ForceSide>\
                    <ForceSide><ObjectHandle>s</ObjectHandle></ForceSide>";
    let units = [unit("A", 'F', 60.0, &under("n")), unit("B", 'H', 60.0, &under("s"))];
    assert_eq!(sides(&read(&[&msdl(declared, &units)]).unwrap()), ["blue n A []", "red s B []"]);
}

#[test]
fn a_unit_with_no_position_takes_its_superiors_or_is_left_off() {
    let units = [
        unit("A", 'F', 60.0, ""),
        unit("B", 'F', 0.0, &under("A")),
        unit("C", 'F', 0.0, ""),
        unit("D", 'F', 61.0, &under("C")),
        unit("E", 'F', 0.0, &under("C")),
    ];
    let plan = read(&[&msdl("", &units)]).unwrap();
    assert_eq!(sides(&plan), ["blue Friendly ABD []"]);
    assert_eq!(notes(&plan)[1], "2 units with no position left off the map: \"C Coy\", \"E Coy\"");
    let tasked = read(&[&msdl("", &units), &ibml("C", "", "")]).unwrap();
    assert_eq!(sides(&tasked), ["blue Friendly ABCDE []"]);
}

#[test]
fn a_scenario_that_cannot_be_so_is_an_error() {
    let error = |units: &[String]| read(&[&msdl("", units)]).unwrap_err();
    assert_eq!(
        error(&[unit("A", 'F', 60.0, ""), unit("a", 'F', 60.0, "")]),
        "the id \"a\" is also that of the unit at 0.xml:2:1 (0.xml:3:1)"
    );
    assert!(
        error(&[unit("A", 'F', 60.0, &under("B")), unit("B", 'F', 60.0, &under("A"))])
            .contains("in a circle")
    );
    assert!(
        error(&[unit("A", 'F', 60.0, ""), unit("B", 'H', 50.0, "")])
            .contains("stands 1112 km from")
    );
    assert!(error(&[unit("A", 'F', 0.0, "")]).contains("no unit with a position"));
}

#[test]
fn a_geocentric_position_and_a_decimal_comma_are_read() {
    let gcc = "<GCC><X>3194419,145</X><Y>3194419.145</Y><Z>4487348.409</Z></GCC>";
    let plan = read(&[&one_company().replace(&gdc(60.0), gcc)]).unwrap();
    let location = plan.sides[0].scenario.units[0].location.unwrap();
    assert!((location.latitude - 45.0).abs() < 1e-7 && (location.longitude - 45.0).abs() < 1e-7);
}

#[test]
fn a_taskee_is_an_id_or_a_name_that_only_one_unit_has() {
    let units = [
        unit("A", 'F', 60.0, ""),
        unit("B", 'F', 60.0, "").replace("B Coy", "A Coy"),
        unit("C", 'F', 60.0, ""),
    ];
    let task = |taskee| read(&[&ibml(taskee, "", ""), &msdl("", &units)]).unwrap().tasks.remove(0);
    assert_eq!((task("B").unit, task("c\u{a0}coy").unit), ("B".into(), "C".into()));
    assert!(task("A Coy").refusal.unwrap().ends_with("but 2 units have that name"));
}

#[test]
fn a_route_runs_from_via_to_and_measures_give_objective_and_phase_line() {
    let waypoint =
        |number, latitude| format!("<Waypoint seq='{number}'>{}</Waypoint>", gdc(latitude));
    let task = format!(
        "<Where><To>{}</To><Via>{}{}</Via><From>{}</From></Where><TaskControlMeasures>\
         <ControlMeasureLabel>OBJ</ControlMeasureLabel><ControlMeasureLabel>PL</ControlMeasureLabel>\
         <ControlMeasureLabel>gone</ControlMeasureLabel></TaskControlMeasures>",
        gdc(60.4),
        waypoint(10, 60.3),
        waypoint(9, 60.2),
        gdc(60.1),
    );
    let measure = |label, category, points: &[f64]| {
        let points: String = points.iter().map(|&latitude| gdc(latitude)).collect();
        format!(
            "<ControlMeasure><WhereID>{label}</WhereID><WhereCategory>{category}</WhereCategory>{points}</ControlMeasure>"
        )
    };
    let measures = measure("OBJ", "OBJECTIVEAREA", &[61.0, 61.1, 61.2])
        + &measure("PL", "PHASELINE", &[60.5, 60.6]);
    let plan = read(&[&one_company(), &ibml("A", &task, &measures)]).unwrap();
    let task = &plan.sides[0].order.tasks[0];
    assert_eq!(latitudes(&task.route), [60.1, 60.2, 60.3, 60.4]);
    assert_eq!((task.objective.len(), latitudes(&task.phase_line)), (3, vec![60.5, 60.6]));
    assert_eq!(notes(&plan), ["1 reference to a graphic that no document has, ignored: \"gone\""]);
}

#[test]
fn an_axis_of_advance_is_driven_from_its_tail_to_its_tip() {
    let order = format!(
        "<OrderBody><TacticalGraphic><Line><Route><UUID>axis</UUID><SIDCString>GFGPOLAGM------</SIDCString>{}</Route></Line>\
         </TacticalGraphic><Task><ManeuverWarfareTask><PerformingEntity>A</PerformingEntity><MapGraphicID>axis</MapGraphicID>\
         <TaskActionCode>MOVE</TaskActionCode></ManeuverWarfareTask></Task></OrderBody>",
        [60.3, 60.2, 60.1, 60.29].map(gdc).concat()
    );
    let plan = read(&[&one_company(), &order]).unwrap();
    assert_eq!(latitudes(&plan.sides[0].order.tasks[0].route), [60.1, 60.2, 60.3]);
}

#[test]
fn dates_count_from_the_start_and_an_old_order_is_shifted_to_it() {
    let start = |date: &str| {
        let task = format!(
            "<Where>{}</Where><StartWhen><DateTime>{date}</DateTime></StartWhen>",
            gdc(60.1)
        );
        let plan = read(&[&one_company(), &ibml("A", &task, "")]).unwrap();
        (
            plan.sides[0].order.tasks.first().map(|task| task.not_before_us / 1_000_000),
            notes(&plan).concat(),
        )
    };
    assert_eq!(start("20260101061000.000"), (Some(600), String::new()));
    assert!(
        matches!(start("20091013131909.000"), (Some(0), note) if note.contains("shifted to the start"))
    );
    assert_eq!(
        start("20170320620139.000"),
        (None, "task T is refused: \"20170320620139.000\" is not a date and time".into())
    );
}

#[test]
fn mgrs_and_utm_positions_are_read() {
    let mgrs = "<MGRS><MGRSGridZone>32V</MGRSGridZone><MGRSGridSquare>NM</MGRSGridSquare><MGRSPrecision>2</MGRSPrecision>\
                <MGRSEasting>52</MGRSEasting><MGRSNorthing>86</MGRSNorthing></MGRS>";
    let utm = "<UTM><UTMGridZone>32V</UTMGridZone><UTMEasting>552500,0</UTMEasting><UTMNorthing>6686500</UTMNorthing></UTM>";
    let place = |position: &str| {
        read(&[&one_company().replace(&gdc(60.0), position)])
            .map(|plan| plan.sides[0].scenario.units[0].location.unwrap())
    };
    assert!(
        (place(utm).unwrap().latitude - 60.3117).abs() < 1e-3
            && (place(utm).unwrap().longitude - 9.9503).abs() < 1e-3
    );
    assert_eq!([place(mgrs), place("<MGRS>32V NM 52 86</MGRS>")], [place(utm), place(utm)]);
    assert!(
        place(&utm.replace("552500,0", "552,500"))
            .unwrap_err()
            .contains("may mark decimals or thousands")
    );
}

#[test]
fn a_position_needs_no_element_of_its_own() {
    let bare = one_company().replace("<GDC>", "").replace("</GDC>", "");
    let location = read(&[&bare]).unwrap().sides[0].scenario.units[0].location.unwrap();
    assert_eq!((location.latitude, location.longitude), (60.0, 10.0));
}

fn light(task: &str, measures: &str) -> String {
    format!(
        "<CBMLOrder><Tasks><Task><TaskID>T</TaskID><TaskeeWhoRef>A</TaskeeWhoRef><ActivityCode>SEIZE</ActivityCode>{task}</Task>\
         </Tasks><ControlMeasures>{measures}</ControlMeasures></CBMLOrder>"
    )
}

fn light_place(id: &str, shape: &str, latitudes: &[f64]) -> String {
    let points = String::from_iter(
        latitudes
            .iter()
            .map(|&it| format!("<GDC>{}</GDC>", gdc(it).replace("GDC", "SpecificPoint"))),
    );
    format!(
        "<ControlMeasure><AtWhere><OID>{id}</OID><LocationLight><{shape}>{points}</{shape}></LocationLight></AtWhere></ControlMeasure>"
    )
}

#[test]
fn a_light_order_gives_its_route_by_reference_and_its_measures_and_times() {
    let task = "<TaskWhenLight><EstimatedDuration>60000</EstimatedDuration><TaskStartWhenLight><StartAbsoluteTime><StartSpecifiedTime>\
        <Datetime>20260101061000.000</Datetime></StartSpecifiedTime></StartAbsoluteTime></TaskStartWhenLight></TaskWhenLight>\
        <RouteWhereLight><SpecificRoute><FromWhere><AtWhereRef>P1</AtWhereRef></FromWhere><ToWhere><AtWhereRef>P2</AtWhereRef></ToWhere>\
        </SpecificRoute></RouteWhereLight><TaskControlMeasures>PL OAK</TaskControlMeasures><TaskControlMeasures>OBJ 1</TaskControlMeasures>";
    let measures = [
        light_place("P1", "PointLight", &[60.1]),
        light_place("P2", "PointLight", &[60.2]),
        light_place("PL OAK", "Line", &[60.15, 60.16]),
        light_place("OBJ 1", "Surface", &[60.3, 60.31, 60.32]),
    ];
    let plan = read(&[&one_company(), &light(task, &measures.concat())]).unwrap();
    let given = &plan.sides[0].order.tasks[0];
    assert_eq!(
        (latitudes(&given.route), given.phase_line.len(), given.objective.len()),
        (vec![60.1, 60.2], 2, 3)
    );
    assert_eq!((given.not_before_us, given.duration_us), (600_000_000, Some(60_000_000)));
    let plan = read(&[&one_company(), &light(task, &measures[1..].concat())]).unwrap();
    assert_eq!(plan.tasks[0].refusal.as_deref(), Some("the order has no place \"P1\""));
}

#[test]
fn no_damage_to_a_document_makes_a_reader_panic() {
    let names = ["scenario.xml", "blue-order.xml"]
        .map(|name| format!("{}/../../exercise/alta/{name}", env!("CARGO_MANIFEST_DIR")));
    let [scenario, order] = names.map(|path| std::fs::read_to_string(path).unwrap());
    let scenario = scenario.replacen("<GDC>", "<MGRS>34W EC 94 42</MGRS><UTM><GridZone>34W</GridZone><Easting>6e5</Easting><Northing>77e5</Northing></UTM><GDC>", 2);
    let in_light = light(
        "<AtWhere><AtWhereRef>P</AtWhereRef></AtWhere>",
        &light_place("P", "Line", &[69.7, 69.8]),
    )
    .replace(">A<", ">A Coy<");
    let values = [
        "",
        "-1",
        "1e999",
        "NaN",
        "ø",
        "9999999999999999999999",
        "0000-00-99T99",
        "B3",
        "32X",
        "P",
        "1 Bn",
    ];
    let (mut random, mut accepted) = (ChaCha8Rng::seed_from_u64(1), 0);
    for round in 0..900 {
        let mut below = |count: usize| random.next_u32() as usize % count;
        let mut documents = [scenario.clone(), order.clone(), in_light.clone()];
        let text = &mut documents[round % 3];
        for _ in 0..=below(4) {
            let ends = Vec::from_iter(text.match_indices("</").map(|(at, _)| at));
            let end = ends[below(ends.len())];
            let start =
                text[..end].rfind('>').map_or(0, |at| at + 1).saturating_sub(below(12) / 11);
            text.replace_range(start..end, values[below(values.len())]);
        }
        accepted += usize::from(read(&documents.each_ref().map(String::as_str)).is_ok());
    }
    assert!((100..850).contains(&accepted), "{accepted}");
}

#[test]
fn too_many_units_or_tasks_are_refused_before_they_are_read() {
    let units = msdl("", &["<Unit/>".repeat(100_001)]);
    assert!(read(&[&units]).unwrap_err().starts_with("there are more than 100000 <Unit>"));
    let tasks = format!("<OrderBody>{}</OrderBody>", "<Task/>".repeat(100_001));
    assert!(read(&[&tasks]).unwrap_err().starts_with("there are more than 100000 <Task>"));
}

#[test]
fn a_live_order_that_is_dated_in_the_past_or_for_an_undated_exercise_starts_as_it_comes() {
    let start_s = |scenario: &str, date: &str| {
        let when = format!("<StartWhen><DateTime>{date}</DateTime></StartWhen>");
        let fragment = Fragment {
            issued: Issue { after: std::time::Duration::from_secs(90), serial: 1 },
            order: Some(Source::new("live", ibml("A", &when, ""))),
            cancelled: Vec::new(),
        };
        let amendments = Amendments { fragments: vec![fragment], overrides: Vec::new() };
        let plan = Plan::read_with(&[Source::new("scenario", scenario)], amendments).unwrap();
        plan.sides[0].fragments[0].1.tasks[0].not_before_us / 1_000_000
    };
    assert_eq!(start_s(&one_company(), "2026-01-01T07:00:00Z"), 3600);
    assert_eq!(start_s(&one_company(), "2009-01-01T07:00:00Z"), 90);
    assert_eq!(start_s(&msdl("", &[unit("A", 'F', 60.0, "")]), "2026-01-01T07:00:00Z"), 90);
}

fn c2sim_unit(class: &str, id: &str, more: &str) -> String {
    format!("<{class}><UUID>{id}</UUID>{more}<CurrentState>{}</CurrentState></{class}>", gdc(60.0))
}

#[test]
fn c2sim_units_are_read_in_each_shape_that_they_come_in() {
    let below = "<Subordinate>B</Subordinate><SIDCString>10031000161211020000</SIDCString>";
    let units = c2sim_unit("Unit", "A", below) + &c2sim_unit("Unit", "B", "<Resource/>");
    let ship = c2sim_unit("SurfaceVessel", "S", "<SIDCString>SF</SIDCString>");
    let plan = read(&[&format!(
        "<ObjectInitializationBody><ActorEntity><MilitaryOrganization>{units}</MilitaryOrganization>\
         <Platform>{ship}</Platform></ActorEntity></ObjectInitializationBody>"
    )]).unwrap();
    let [a, b, ship] = &plan.sides[0].scenario.units[..] else { panic!("{plan:?}") };
    assert_eq!(
        (a.function.as_str(), a.echelon, b.superior.as_str(), ship.ground),
        ("UCIZ", 6, "A", false)
    );
    assert_eq!(notes(&plan)[0], "a unit's Resource is ignored");
}

#[test]
fn timing_and_rules_in_another_shape_are_read_or_refused() {
    let c2sim = |more: &str| {
        format!(
            "<OrderBody><Task><PerformingEntity>A</PerformingEntity><TaskActionCode>MOVE</TaskActionCode>{more}</Task></OrderBody>"
        )
    };
    let start = |inner: &str| {
        c2sim(&format!("<StartTime><SimulationTime>{inner}</SimulationTime></StartTime>"))
    };
    let task =
        |order: String| read(&[&one_company(), &order]).unwrap().sides.remove(0).order.tasks.pop();
    for order in [
        ibml("A", "<StartWhen>20260101063000.000</StartWhen>", ""),
        ibml(
            "A",
            "<StartWhen><WhenTime><Datetime>20260101063000.000</Datetime></WhenTime></StartWhen>",
            "",
        ),
        start("<IsoTimeDuration>PT30M</IsoTimeDuration>"),
    ] {
        assert_eq!(task(order).unwrap().not_before_us, 1_800_000_000);
    }
    assert_eq!(
        task(c2sim("<RuleOfEngagement><WeaponROECode>ROEHold</WeaponROECode></RuleOfEngagement>"))
            .unwrap()
            .rules,
        1
    );
    for unclear in [
        "<IsoTimeDuration>3600</IsoTimeDuration>",
        "<TimeReferenceCode>IntervalEnd</TimeReferenceCode>",
    ] {
        assert_eq!(task(start(unclear)), None);
    }
    let far = ibml("A", "<StartWhen>20270101063000.000</StartWhen>", "");
    assert!(notes(&read(&[&one_company(), &far]).unwrap())[0].contains("waits until then"));
    assert_eq!(read(&[&one_company(), &far, &far]).unwrap().tasks.len(), 1);
}

#[test]
fn the_chosen_system_gives_the_position_and_short_figures_are_not_guessed_at() {
    let at = |precision: u8| {
        let place = format!(
            "<Location><CoordinateChoice>MGRS</CoordinateChoice>{}<MGRS><MGRSGridZone>32V</MGRSGridZone>\
             <MGRSGridSquare>NM</MGRSGridSquare><MGRSPrecision>{precision}</MGRSPrecision>\
             <MGRSEasting>52</MGRSEasting><MGRSNorthing>86</MGRSNorthing></MGRS></Location>",
            gdc(1.0)
        );
        let plan = read(&[&one_company().replace(&gdc(60.0), &place)])?;
        Ok::<_, String>(plan.sides[0].scenario.units[0].location.unwrap().latitude)
    };
    assert!((at(2).unwrap() - 60.3117).abs() < 1e-3);
    assert!(at(5).unwrap_err().contains("precision"));
}
