//! Which messages a federate gets, and how much of each.

use std::collections::BTreeMap;

use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Catalogue, Subscription};

use crate::wire;

/// A class, and then each above it.
pub(super) fn lineage(catalogue: &Catalogue, class: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(class), |&class| catalogue.classes[class as usize].parent)
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Subscriptions {
    audiences: Vec<String>,
    /// For each subscribed class, whether each of its members is wanted.
    classes: BTreeMap<u32, Vec<bool>>,
}

impl Subscriptions {
    pub fn new(audiences: Vec<String>) -> Self {
        Self { audiences, classes: BTreeMap::new() }
    }

    pub fn hears(&self, audience: &str) -> bool {
        audience.is_empty() || self.audiences.iter().any(|held| held == audience)
    }

    pub fn change(&mut self, catalogue: &Catalogue, subscription: &Subscription) {
        if subscription.cancel {
            self.classes.remove(&subscription.class);
            return;
        }
        let count = catalogue.classes[subscription.class as usize].members.len();
        let wanted = self.classes.entry(subscription.class).or_insert_with(|| vec![false; count]);
        if subscription.members.is_empty() {
            wanted.fill(true);
        }
        for &member in &subscription.members {
            wanted[member as usize] = true;
        }
    }

    /// The nearest subscribed class at or above `class`, with its wanted members.
    pub fn subscribed_above(&self, catalogue: &Catalogue, class: u32) -> Option<(u32, &[bool])> {
        lineage(catalogue, class).find_map(|class| Some((class, &self.classes.get(&class)?[..])))
    }

    /// The batch as this federate is to see it, if it is to see any of it.
    pub fn view(&self, catalogue: &Catalogue, batch: &Batch) -> Option<Batch> {
        if !self.hears(&batch.audience) {
            return None;
        }
        let (class, wanted) = self.subscribed_above(catalogue, batch.class)?;
        let is_wanted = |member: &u32| wanted.get(*member as usize) == Some(&true);
        if batch.kind() == Kind::Update && !batch.members.iter().any(is_wanted) {
            return None;
        }
        let mut view = Batch { class, ..batch.clone() };
        if !batch.members.iter().all(is_wanted) {
            let mut values = Vec::with_capacity(batch.values.len());
            view.members.retain(is_wanted);
            view.lengths.clear();
            for row in wire::rows(batch) {
                for (_, value) in row.values().filter(|(member, _)| is_wanted(member)) {
                    view.lengths.push(value.len() as u32);
                    values.extend_from_slice(value);
                }
            }
            // A queue's size is reckoned by the lengths of what it holds.
            values.shrink_to_fit();
            view.values = values.into();
        }
        Some(view)
    }
}
