//! The process in the middle.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};

use sandtable_sdk::Failure;

use super::link::{EMPTY, Link};
use crate::job::{Job, Workload};

pub fn hub(job: Job) -> Result<(), Failure> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    println!("{}", listener.local_addr()?);
    let (mut sender, mut others) = (None, Vec::new());
    for stream in listener.incoming().take(job.workload.federates()) {
        let (mut stream, mut is_sender) = (stream?, [0]);
        stream.read_exact(&mut is_sender)?;
        let link = Link::new(stream)?;
        if is_sender == [1] {
            sender = Some(link);
        } else {
            others.push(link);
        }
    }
    let mut sender = sender.ok_or("the sender did not join")?;
    for _ in 0..job.all_steps() {
        match job.workload {
            Workload::LockStep { .. } => lock_step(&mut sender, &mut others)?,
            Workload::RoundTrip => round_trip(&mut sender, &mut others[0])?,
        }
    }
    Ok(())
}

fn lock_step(sender: &mut Link, subscribers: &mut [Link]) -> io::Result<()> {
    for subscriber in &mut *subscribers {
        subscriber.receive()?;
    }
    let values = sender.receive()?;
    for subscriber in subscribers {
        subscriber.send(values)?;
    }
    sender.send(EMPTY)
}

fn round_trip(sender: &mut Link, echo: &mut Link) -> io::Result<()> {
    echo.send(sender.receive()?)?;
    sender.send(echo.receive()?)
}
