//! Placing, moving and removing units.

use sandtable_c2::{Affiliation, compose, id_key};
use sandtable_fom::rpr::ForceIdentifier;
use sandtable_proto::c2::Echelon;
use serde::Deserialize;

use super::Drafts;
use crate::access::Picture;
use crate::history::usual_name;
use crate::{Answer, Request, Shared, lock};

const SCENARIO: &str = "units.xml";
const MAX_NAME_LENGTH: usize = 60;

#[derive(Deserialize)]
pub(crate) struct UnitForm {
    name: String,
    force: u32,
    symbol: String,
    echelon: i32,
    superior: Option<String>,
    at: [f64; 2],
}

impl Shared {
    pub(crate) fn place_unit(&self, form: UnitForm) -> Result<Answer, Answer> {
        let (host, has_started) = self.host()?;
        let unit = self.unit_of(form)?;
        if has_started {
            let id = unit.id.clone();
            if lock(&self.drafts).added_ids.contains(&id) {
                return Err(Answer::refused(format!(
                    "there is a unit called {} already",
                    unit.name
                )));
            }
            let description = format!("The instructor adds {}", unit.name);
            let answer = host
                .ask(Request::Reinforce(format!("{}.xml", unit.name), compose::scenario(&[unit])));
            if answer.is_done {
                lock(&self.drafts).added_ids.insert(id);
                let _ = self.note(description);
            }
            return Ok(answer);
        }
        self.redraft_units(|units| units.push(unit))
    }

    /// Before the start, and only if it was placed on the page.
    pub(crate) fn shift_draft(&self, id: &str, to: [f64; 2]) -> Result<Answer, Answer> {
        let at = self.locate(to)?;
        self.check_draft(id)?;
        self.redraft_units(|units| {
            units.iter_mut().filter(|unit| unit.id == id).for_each(|unit| unit.at = at)
        })
    }

    /// The same. Its tasks go with it, and its subordinates stay.
    pub(crate) fn remove_draft(&self, id: &str) -> Result<Answer, Answer> {
        self.check_draft(id)?;
        let forces = Vec::from_iter(lock(&self.drafts).tasks.keys().copied());
        for force in forces {
            self.redraft_tasks(force, |tasks| tasks.retain(|task| task.unit != id))?;
        }
        self.redraft_units(|units| {
            units.retain(|unit| unit.id != id);
            units.iter_mut().for_each(|unit| drop(unit.superior.take_if(|above| above == id)));
        })
    }

    fn check_draft(&self, id: &str) -> Result<(), Answer> {
        let is_draft = lock(&self.drafts).units.iter().any(|unit| unit.id == id);
        is_draft.then_some(()).ok_or(Answer::refused(
            "that unit comes from a file; it can be moved once the exercise has started",
        ))
    }

    fn redraft_units(
        &self,
        change: impl FnOnce(&mut Vec<compose::Unit>),
    ) -> Result<Answer, Answer> {
        let (host, Drafts { units, .. }) = (self.host()?.0, &mut *lock(&self.drafts));
        let mut next = units.clone();
        change(&mut next);
        let answer = host.ask(Request::Redraft(
            SCENARIO.into(),
            (!next.is_empty()).then(|| compose::scenario(&next)),
        ));
        answer.is_done.then(|| *units = next);
        Ok(answer)
    }

    fn unit_of(&self, form: UnitForm) -> Result<compose::Unit, Answer> {
        let (at, name) = (self.locate(form.at)?, form.name.trim());
        let history = self.read();
        if name.is_empty() || name.chars().count() > MAX_NAME_LENGTH {
            return Err(Answer::refused(format!(
                "give the unit a name of up to {MAX_NAME_LENGTH} letters"
            )));
        }
        if history
            .sides
            .values()
            .flat_map(|side| &side.units)
            .any(|unit| id_key(&unit.name) == id_key(name))
        {
            return Err(Answer::refused(format!("there is a unit called {name} already")));
        }
        if form
            .superior
            .as_ref()
            .is_some_and(|id| history.find(Picture::Of(form.force), id).is_none())
        {
            return Err(Answer::refused("its superior is not a unit of that side"));
        }
        let echelon = Echelon::try_from(form.echelon).ok().filter(|&it| it != Echelon::Unspecified);
        Ok(compose::Unit {
            // An id that is not the name cannot be that of a subunit which the agents make up.
            id: id_key(&format!("unit {name}")).to_string(),
            name: name.into(),
            side: history
                .sides
                .get(&form.force)
                .map_or(usual_name(form.force), |side| &side.name)
                .into(),
            affiliation: match ForceIdentifier(form.force as u8).affiliation() {
                ForceIdentifier::FRIENDLY => Affiliation::Friendly,
                ForceIdentifier::OPPOSING => Affiliation::Hostile,
                _ => Affiliation::Neutral,
            },
            function: form.symbol,
            echelon: echelon.ok_or(Answer::refused("that is no echelon"))?,
            superior: form.superior,
            at,
        })
    }
}
