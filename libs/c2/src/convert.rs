//! Writes documents in another dialect.

use sandtable_input::{Diagnostic, Source, fold};

use crate::model::Documents;
use crate::write::{self, Draft, Losses, Setting, c2sim};
use crate::{Dialect, Kind, read, report};

/// C2SIM has an element for each vehicle, and no run takes more than this.
const MAX_VEHICLES: u64 = 50_000;

/// What has become of one document.
#[derive(Debug, Default)]
pub struct Conversion {
    /// Its scenario, each of its orders, and its reports.
    pub documents: Vec<String>,
    /// What was not read, and what the dialect could not hold.
    pub warnings: Vec<Diagnostic>,
}

/// One conversion for each source, or else every fault in them. An order's taskees are looked up in the
/// scenarios among them. MSDL and IBML09 stand for each other, since each has only one kind of document.
pub fn convert(sources: &[Source], dialect: Dialect) -> Result<Vec<Conversion>, Vec<Diagnostic>> {
    let (mut each, mut together) = (Vec::new(), Documents::default());
    for source in sources {
        let mut documents = Documents::default();
        if let Some((Kind::Scenario, _)) = read::document(source, &mut documents) {
            read::document(source, &mut together);
        }
        each.push(documents);
    }
    let errors = fold(sources.iter().zip(&each).flat_map(|(it, read)| faults(it, read, dialect)));
    if !errors.is_empty() {
        return Err(errors);
    }
    let setting = Setting::new(&together);
    Ok(each.iter().map(|documents| write_all(documents, &setting, dialect)).collect())
}

fn faults(source: &Source, documents: &Documents, dialect: Dialect) -> Vec<Diagnostic> {
    let tasks = documents.orders.iter().flat_map(|order| &order.tasks);
    let unreadable = tasks.filter_map(|task| Some(task.refusal(task.detail.as_ref().err()?)));
    let items = documents.units.iter().filter_map(|unit| unit.item.as_ref());
    let vehicles: u64 = items.map(|item| u64::from(item.quantity)).sum();
    let has_a_plan = !documents.scenarios.is_empty() || !documents.orders.is_empty();
    let others = [
        (vehicles > MAX_VEHICLES)
            .then(|| format!("this scenario has more than {MAX_VEHICLES} vehicles")),
        (!documents.commands.is_empty()).then(|| "a system command is not converted".into()),
        (has_a_plan && dialect == Dialect::Light)
            .then(|| "only reports are written in C-BML Light; use ibml09".into()),
    ];
    let others = others.into_iter().flatten().map(|it| Diagnostic::error(it).at(source.place(0)));
    documents.errors.iter().cloned().chain(unreadable).chain(others).collect()
}

fn write_all(documents: &Documents, setting: &Setting, dialect: Dialect) -> Conversion {
    let is_c2sim = matches!(dialect, Dialect::C2sim | Dialect::C2sim2);
    let (mut written, mut losses) = (Vec::new(), Losses::default());
    if !documents.scenarios.is_empty() {
        let text = match is_c2sim {
            true => c2sim::scenario::document(documents, dialect),
            false => write::msdl::scenario(documents),
        };
        written.push(text);
    }
    for index in 0..documents.orders.len() {
        let draft = Draft::new(documents, index, setting);
        let text = match is_c2sim {
            true => c2sim::order::document(&draft, dialect, &mut losses),
            false => write::ibml::order(&draft, &mut losses),
        };
        written.push(text);
    }
    written.extend(report::write(&documents.reports, dialect));
    let mut warnings = fold(documents.warnings.iter().cloned());
    losses.warn(if is_c2sim { dialect } else { Dialect::Ibml09 }, &mut warnings);
    Conversion { documents: written, warnings }
}
