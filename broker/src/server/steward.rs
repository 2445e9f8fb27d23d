use std::collections::BTreeMap;

use bytes::Bytes;
use sandtable_proto::rti::Petition;

use crate::{Ending, Marks};

/// The program that holds a broker, and knows what its federation is about.
pub trait Steward: Send + Sync {
    /// The federate that a guest's name stands for, unless there is no part for it.
    fn federate_of(&self, guest: &str) -> Option<String>;

    /// What a joining federate may be checked against, besides the federation's seed and files.
    fn marks(&self) -> Marks;

    /// Has some other federate play the part of one that the federation has gone on without, since that is being
    /// played again. It must not block.
    fn stand_in(&self, federate: &str);

    /// May block, and may call the broker.
    fn answer(&self, petition: Petition) -> Result<Bytes, String>;

    /// Is given the federates' parting notes by name, once a federation has ended well and its recording is
    /// whole. If the broker is killed before this returns, the federation is played again. It may not call the
    /// broker.
    fn conclude(&self, ending: &Ending, notes: &BTreeMap<String, Bytes>) -> Result<(), String>;
}
