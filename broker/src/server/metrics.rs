//! `GET /metrics`, for Prometheus. It is made from the status when asked for, so a step pays nothing.

use std::fmt;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, text};
use prometheus_client::metrics::MetricType::{self, Counter, Gauge};
use prometheus_client::registry::Registry;
use sandtable_proto::LogicalTime;
use sandtable_proto::rti::federate_status::State;
use sandtable_proto::rti::{FederateStatus, FederationStatus};

pub(super) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A name, what it means, its type, and how to read it.
type Metric<T> = (&'static str, &'static str, MetricType, fn(&T) -> f64);

const OF_FEDERATIONS: [Metric<FederationStatus>; 3] = [
    ("time_seconds", "The logical time", Gauge, |f| seconds(f.clock.unwrap_or_default().time_us)),
    ("paused", "1 if the clock is paused", Gauge, |f| f.clock.unwrap_or_default().paused.into()),
    ("objects", "The objects that exist", Gauge, |f| f.objects as f64),
];

const OF_FEDERATES: [Metric<FederateStatus>; 7] = [
    ("joined", "1 if it is joined", Gauge, |f| {
        matches!(f.state(), State::Joining | State::Working | State::Waiting).into()
    }),
    ("time_seconds", "The logical time granted", Gauge, |f| seconds(f.time_us)),
    ("awaited", "How many federates it waits for", Gauge, |f| f.waits_for.len() as f64),
    ("queued_bytes", "What the broker holds for it", Gauge, |f| f.queued_bytes as f64),
    ("steps", "Steps finished", Counter, |f| f.steps as f64),
    ("sent_messages", "Messages from it", Counter, |f| f.messages_sent as f64),
    ("delivered_messages", "Messages to it", Counter, |f| f.messages_delivered as f64),
];

pub(super) fn render(statuses: Vec<FederationStatus>) -> Result<String, fmt::Error> {
    let mut registry = Registry::with_prefix("sandtable");
    registry.register_collector(Box::new(Snapshot(statuses)));
    let mut page = String::new();
    text::encode(&mut page, &registry).map(|()| page)
}

#[derive(Debug)]
struct Snapshot(Vec<FederationStatus>);

impl Collector for Snapshot {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let federations = self.0.iter().map(|f| (vec![label("federation", &f.name)], f));
        encode(&mut encoder, "federation", &OF_FEDERATIONS, &federations.collect::<Vec<_>>())?;
        let federates = self.0.iter().flat_map(|federation| {
            let labels =
                |name| vec![label("federation", &federation.name), label("federate", name)];
            federation.federates.iter().map(move |federate| (labels(&federate.name), federate))
        });
        encode(&mut encoder, "federate", &OF_FEDERATES, &federates.collect::<Vec<_>>())
    }
}

type Label = (&'static str, String);

fn encode<T>(
    encoder: &mut DescriptorEncoder,
    prefix: &str,
    metrics: &[Metric<T>],
    subjects: &[(Vec<Label>, &T)],
) -> fmt::Result {
    for &(name, help, kind, read) in metrics {
        let name = format!("{prefix}_{name}");
        let mut family = encoder.encode_descriptor(&name, help, None, kind)?;
        for (labels, subject) in subjects {
            let mut sample = family.encode_family(labels)?;
            match kind {
                Counter => sample.encode_counter::<Vec<Label>, _, f64>(&read(subject), None)?,
                _ => sample.encode_gauge(&read(subject))?,
            }
        }
    }
    Ok(())
}

/// The encoder writes values as they are.
fn label(key: &'static str, value: &str) -> Label {
    (key, value.replace('\\', r"\\").replace('"', "\\\""))
}

fn seconds(micros: i64) -> f64 {
    LogicalTime::from_micros(micros).as_secs_f64()
}
