//! The gateway as a member: the federate, and the endpoint for C2 systems beside it.

use std::thread;
use std::time::Duration;

use sandtable_c2::{Kind, Outline};
use sandtable_c2_gateway::live::{Endpoint, Hub, Receipt, Verdict};
use sandtable_c2_gateway::{Gateway, Herald};
use sandtable_input::Source;
use sandtable_sdk::{Briefing, Error, Failure};

use super::Member;
use super::member::{apology, petition};
use super::steward::subject;

/// How often the federate is looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(20);

impl Member {
    /// The endpoint and its clients stay through every recovery but the gateway's own.
    pub(super) fn be_the_gateway(&self) -> Result<(), Failure> {
        let endpoint =
            Endpoint::open(self.listen, self.credentials.as_ref()).map_err(|it| it.brief())?;
        let (hub, secure) =
            (endpoint.hub().clone(), if self.credentials.is_some() { "s" } else { "" });
        hub.relay_what_is_heard();
        hub.set_state("waiting for the broker");
        let address = endpoint.address();
        (self.tell)(&format!(
            "listening for C2 systems on ws{secure}://{address}/ and http{secure}://{address}/"
        ));
        let ended = thread::scope(|scope| {
            let (federate, mut broker) = (scope.spawn(|| self.take_part(&hub)), None);
            while !federate.is_finished() {
                let Some(submission) = endpoint.receive(WATCH_PERIOD) else { continue };
                let receipt = hub.hand_in(&submission, || {
                    let (name, bytes) = (submission.name.as_deref(), submission.bytes.clone());
                    petition(
                        (&self.dial, &mut broker),
                        (subject::DOCUMENT, name.unwrap_or(""), bytes),
                    )
                    .unwrap_or_else(|error| Receipt {
                        is_for_now: matches!(error, Error::Connection(_)),
                        ..Receipt::new(Verdict::Refused, apology(&error))
                    })
                });
                submission.answer(receipt);
            }
            federate.join().map_err(|_| "the gateway has failed")
        })?;
        endpoint.close(
            &ended.as_ref().map_or_else(Error::to_string, |()| "the exercise has ended".into()),
        );
        ended?;
        (self.tell)("the exercise has ended");
        Ok(())
    }

    fn take_part(&self, hub: &Hub) -> Result<(), Error> {
        let herald = Herald::new(hub.clone());
        let build = |briefing: &Briefing| {
            (self.tell)(&format!("joined as {}", briefing.name()));
            keep_scenarios(hub, briefing);
            hub.set_state("started");
            Ok(Gateway::new(briefing, self.reports.as_deref())?.with_herald(herald.clone()))
        };
        self.dial.clone().open()?.attend(&self.name, build).map(drop)
    }
}

/// Only the first briefing has any that the hub lacks, and those who have come before it get them then.
fn keep_scenarios(hub: &Hub, briefing: &Briefing) {
    if hub.has_scenarios() {
        return;
    }
    for (name, bytes) in briefing.files() {
        let identity = Source::decode(name, bytes).ok().and_then(|it| Outline::read(&it).identity);
        if let Some((Kind::Scenario, _)) = identity {
            hub.share_scenario(bytes.to_vec().into(), None);
        }
    }
}
