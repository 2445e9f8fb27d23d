use sandtable_fom::{Fom, Module};
use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::{Catalogue, Class};

use super::{Core, Digest, Federate, Stamp};
use crate::{Federation, RosterEntry};

impl Core {
    /// A federation that waits for its federates.
    pub fn new(mut federation: Federation) -> Result<Self, Diagnostic> {
        federation.roster.sort_by(|a, b| a.name.cmp(&b.name));
        federation.check().map_err(Diagnostic::error)?;
        let catalogue = Catalogue {
            federates: federation.roster.iter().map(|entry| entry.name.clone()).collect(),
            classes: classes(&federation)?,
        };
        let seat = |entry: &RosterEntry| Federate { entry: entry.clone(), ..Federate::default() };
        Ok(Self {
            federates: federation.roster.iter().map(seat).collect(),
            started: federation.roster.iter().all(|entry| entry.optional),
            digest: Digest::new(&catalogue),
            federation,
            catalogue,
            pending: Default::default(),
            outside_bytes: 0,
            objects: Default::default(),
            points: Default::default(),
            frontier: Stamp::START,
            limit: LogicalTime::NEVER,
            stop: None,
            stop_due: None,
            ending: None,
            outputs: Default::default(),
            records: Default::default(),
        })
    }
}

fn classes(federation: &Federation) -> Result<Vec<Class>, sandtable_fom::Error> {
    let modules =
        federation.modules.iter().map(|name| Module::parse(name, &federation.files[name]));
    let fom = Fom::merge(&modules.collect::<Result<Vec<_>, _>>()?)?;
    let convert = |class: &sandtable_fom::Class| Class {
        name: class.name().into(),
        interaction: class.is_interaction(),
        parent: class.parent().map(|index| index as u32),
        members: class.members().into(),
    };
    Ok(fom.classes().iter().map(convert).collect())
}
