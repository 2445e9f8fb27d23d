//! Free ports for HELICS, which would otherwise take fixed ones.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicU32, Ordering};

use sandtable_sdk::Failure;

/// Below the ports that the system hands out, so no outgoing connection takes one in the meantime.
const FIRST_PORT: u32 = 10_000;
const PAIRS: u32 = 10_000;
/// Keeps apart the ports of benchmarks that were started together.
const PAIRS_PER_PROCESS: u32 = 997;

/// A port that is free, as is the next, which a ZeroMQ broker takes too. Each call gives another.
pub fn free_pair() -> Result<u16, Failure> {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let first_pair = std::process::id() % PAIRS * PAIRS_PER_PROCESS;
    let is_free = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok();
    (0..PAIRS)
        .map(|_| (first_pair + TRIED.fetch_add(1, Ordering::Relaxed)) % PAIRS)
        .map(|pair| (FIRST_PORT + 2 * pair) as u16)
        .find(|&port| is_free(port) && is_free(port + 1))
        .ok_or_else(|| "no port is free for HELICS".into())
}
