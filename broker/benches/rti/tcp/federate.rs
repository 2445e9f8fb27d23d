//! A federate of the bare hub.

use std::io::Write;
use std::net::TcpStream;

use sandtable_sdk::Failure;

use super::link::{self, EMPTY, Link};
use crate::job::Workload;
use crate::meter::{Meter, VALUE_BYTES};

pub fn federate(mut meter: Meter, address: &str) -> Result<(), Failure> {
    let mut stream = TcpStream::connect(address)?;
    stream.write_all(&[meter.is_sender().into()])?;
    let mut hub = Link::new(stream)?;
    let mut buffer = Vec::new();
    while !meter.is_done() {
        match (meter.workload(), meter.is_sender()) {
            (Workload::LockStep { objects, .. }, true) => {
                hub.send(link::frame(&mut buffer, (0..objects).map(|object| meter.value(object))))?;
                receive(&mut hub, &mut meter)?;
            }
            (Workload::LockStep { .. }, false) => {
                hub.send(EMPTY)?;
                receive(&mut hub, &mut meter)?;
            }
            (Workload::RoundTrip, true) => {
                hub.send(link::frame(&mut buffer, [meter.value(0)]))?;
                receive(&mut hub, &mut meter)?;
            }
            (Workload::RoundTrip, false) => {
                receive(&mut hub, &mut meter)?;
                hub.send(link::frame(&mut buffer, [meter.value(0)]))?;
            }
        }
        meter.end_step();
    }
    meter.print_report()
}

fn receive(hub: &mut Link, meter: &mut Meter) -> Result<(), Failure> {
    link::body(hub.receive()?).chunks(VALUE_BYTES).try_for_each(|value| meter.check(value))
}
