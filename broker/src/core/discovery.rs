//! Brings a federate's picture of the objects into line with a change in its subscriptions.

use std::iter;

use sandtable_proto::rti::Subscription;
use sandtable_proto::rti::batch::Kind;

use super::Core;
use super::stamp::Stamp;
use crate::wire::{Batcher, Header};

impl Core {
    pub(super) fn change_subscriptions(
        &mut self,
        handle: u32,
        stamp: Stamp,
        changes: &[Subscription],
    ) {
        let federate = &mut self.federates[handle as usize];
        let before = federate.stay.subscriptions.clone();
        for change in changes {
            federate.stay.subscriptions.change(&self.catalogue, change);
        }
        let after = &federate.stay.subscriptions;
        if *after == before {
            return;
        }
        // Comings and goings first and then the values, so that each makes long batches.
        let (mut existence, mut values) = (Batcher::default(), Batcher::default());
        let visible =
            self.objects.in_order().filter(|(_, o)| o.owner != handle && after.hears(&o.audience));
        for (id, object) in visible {
            let header = |kind, class| Header { class, ..object.header(kind, stamp.time) };
            let [was, is] =
                [&before, after].map(|s| s.subscribed_above(&self.catalogue, object.class));
            match (was, is) {
                (Some((class, _)), None) => {
                    existence.add(&header(Kind::Delete, class), Some(id), None, iter::empty());
                }
                (None, Some((class, _))) => {
                    let name = Some(object.name.as_str());
                    existence.add(&header(Kind::Register, class), Some(id), name, iter::empty());
                }
                _ => {}
            }
            let wants = |view: Option<(u32, &[bool])>, member: u32| {
                view.is_some_and(|(_, wanted)| wanted.get(member as usize) == Some(&true))
            };
            let news =
                object.values().filter(|(member, _)| wants(is, *member) && !wants(was, *member));
            if let Some((class, _)) = is.filter(|_| news.clone().next().is_some()) {
                values.add(&header(Kind::Update, class), Some(id), None, news);
            }
        }
        for batch in existence.take().into_iter().chain(values.take()) {
            federate.deliver(stamp, batch, self.federation.queue_limit());
        }
    }
}
