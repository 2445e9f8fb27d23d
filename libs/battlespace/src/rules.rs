use sandtable_proto::bml::RulesOfEngagement;
use serde::{Deserialize, Serialize};

/// Rules of engagement, as data files spell them.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rules {
    /// Never fire.
    Hold,
    /// Return fire.
    WhenFiredUpon,
    /// Fire on any enemy.
    AtWill,
}

impl From<Rules> for RulesOfEngagement {
    fn from(rules: Rules) -> Self {
        match rules {
            Rules::Hold => Self::HoldFire,
            Rules::WhenFiredUpon => Self::FireWhenFiredUpon,
            Rules::AtWill => Self::FireAtWill,
        }
    }
}
