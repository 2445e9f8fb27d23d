//! Passes a request for attribute values on to the owners of the objects.

use std::collections::BTreeMap;

use sandtable_proto::rti::Batch;

use super::Core;
use super::objects::Object;
use super::subscriptions::lineage;
use crate::wire::{ALL_OBJECTS, Batcher, Header};

impl Core {
    /// Objects that have gone, or that the sender's audiences do not cover, are passed over.
    pub(super) fn forward_update_request(&mut self, request: &Batch) {
        let all_members = 0..self.catalogue.classes[request.class as usize].members.len() as u32;
        let members = if request.members.is_empty() {
            all_members.collect()
        } else {
            request.members.clone()
        };
        let audiences = &self.federates[request.sender as usize].entry.audiences;
        let is_meant = |(id, object): &(u64, &Object)| {
            object.owner != request.sender
                && *id >= self.federates[object.owner as usize].stay.first_object
                && (object.audience.is_empty() || audiences.contains(&object.audience))
                && lineage(&self.catalogue, object.class).any(|class| class == request.class)
        };
        let objects: Vec<_> = match request.objects.contains(&ALL_OBJECTS) {
            true => self.objects.in_order().collect(),
            false => {
                request.objects.iter().filter_map(|&id| Some((id, self.objects.get(id)?))).collect()
            }
        };
        let mut by_owner: BTreeMap<u32, Batcher> = BTreeMap::new();
        for (id, object) in objects.into_iter().filter(is_meant) {
            let header =
                Header { class: object.class, audience: &object.audience, ..Header::of(request) };
            let values = members.iter().map(|&member| (member, &[][..]));
            by_owner.entry(object.owner).or_default().add(&header, Some(id), None, values);
        }
        for (owner, mut batcher) in by_owner {
            let owner = &mut self.federates[owner as usize];
            if owner.has_entered() {
                for batch in batcher.take() {
                    owner.deliver(self.frontier, batch, self.federation.queue_limit());
                }
            }
        }
    }
}
