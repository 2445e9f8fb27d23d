//! The analyst's findings, as columns.

use super::skirmish;

#[test]
fn a_column_says_in_which_runs_a_rule_has_found_something_of_the_judged_side() {
    let desk = skirmish();
    let rules = r#"version 1
        event costly for force = 2 times loss report "" called "two vehicles were lost"
        expect unhurt for s: started then always not loss(_, _, s.force)"#;
    desk.write("ours.rules", rules);
    let printed = desk.succeed("batch exercise.toml --runs 100 --rules ours.rules --out b");
    let rows = desk.rows("b");
    for row in &rows {
        let lost: u32 = row["lost"].parse().unwrap();
        assert_eq!(row["found:unhurt was violated"], u32::from(lost > 0).to_string());
        assert!(lost >= 2 || row["found:two vehicles were lost"] == "0");
    }
    let count = rows.iter().filter(|row| row["found:two vehicles were lost"] == "1").count();
    let sentence = format!("two vehicles were lost in {count}% of runs");
    assert!((1..100).contains(&count) && printed.contains(&sentence), "{printed}");
    let page = desk.read("b/report.html");
    assert!(page.contains(&sentence));
    for (column, title) in rows[0].keys().filter_map(|it| Some((it, it.strip_prefix("found:")?))) {
        let varies = rows.iter().any(|row| row[column] != rows[0][column]);
        assert_eq!(page.contains(&format!("Found: {title}<")), varies, "{title}");
    }
}
