use sandtable_fom::{Fom, Module};
use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::{Catalogue, Class};

use super::{Core, Digest, Federate};
use crate::Federation;

impl Core {
    /// A federation that waits for its federates.
    pub fn new(mut federation: Federation) -> Result<Self, Diagnostic> {
        federation.roster.sort_by(|a, b| a.name.cmp(&b.name));
        check_roster(&federation).map_err(Diagnostic::error)?;
        let catalogue = Catalogue {
            federates: federation.roster.iter().map(|entry| entry.name.clone()).collect(),
            classes: classes(&federation)?,
        };
        Ok(Self {
            federates: federation.roster.iter().map(Federate::new).collect(),
            digest: Digest::new(&catalogue),
            federation,
            catalogue,
            pending: Default::default(),
            objects: Default::default(),
            frontier: LogicalTime::ZERO,
            limit: LogicalTime::NEVER,
            stop: None,
            ending: None,
            frames: Default::default(),
            records: Default::default(),
        })
    }
}

fn check_roster(Federation { roster, files, .. }: &Federation) -> Result<(), String> {
    if roster.first().is_none_or(|entry| entry.name.is_empty()) {
        return Err("the roster needs at least one federate, and each needs a name".into());
    }
    if let Some(twins) = roster.windows(2).find(|pair| pair[0].name == pair[1].name) {
        return Err(format!("the roster has two federates named {:?}", twins[0].name));
    }
    for entry in roster {
        if let Some(file) = entry.files.iter().find(|file| !files.contains_key(*file)) {
            return Err(format!("{:?} is to get {file:?}, which the federation lacks", entry.name));
        }
    }
    Ok(())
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
