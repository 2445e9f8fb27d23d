//! The audience labels of an exercise. A force is an RPR `ForceIdentifier`.
//!
//! A side's MAS holds that side's three labels and no others, so the broker itself keeps the truth
//! about the enemy from it.

/// Every vehicle, shot and detonation.
pub const TRUTH: &str = "truth";

/// The documents that come from outside during a live exercise. Only the gateway holds it.
pub const DOCUMENTS: &str = "documents";

/// What an instructor does that no federate has to hear of.
pub const INSTRUCTOR: &str = "instructor";

/// What the gateway and a force's MAS say to each other.
pub fn c2(force: u32) -> String {
    format!("c2/{force}")
}

/// What a force's agents decided, and why.
pub fn decisions(force: u32) -> String {
    format!("decisions/{force}")
}

/// The Low-level BML between a force's MAS and the CGF.
pub fn bml(force: u32) -> String {
    format!("bml/{force}")
}

/// The force whose Low-level BML has this label.
pub fn force_of_bml(label: &str) -> Option<u32> {
    label.strip_prefix("bml/")?.parse().ok()
}

/// The force whose aggregates have this label.
pub fn force_of_units(label: &str) -> Option<u32> {
    label.strip_prefix("units/")?.parse().ok()
}

/// The force that any of these labels is of.
pub fn force_of(label: &str) -> Option<u32> {
    label.split_once('/')?.1.parse().ok()
}

/// A force's aggregates, and their assessments.
pub fn units(force: u32) -> String {
    format!("units/{force}")
}
