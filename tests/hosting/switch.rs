//! A port that passes connections on, and can drop them. It outlasts the brokers behind it.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::thread;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Switch {
    pub address: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    target: String,
    /// Gives how many bytes get through each way of a new connection.
    dice: Option<ChaCha8Rng>,
    /// The two ends of each connection, while it lasts.
    calls: Vec<Weak<[TcpStream; 2]>>,
    frayed: usize,
}

impl Switch {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, state) = (listener.local_addr().unwrap(), Arc::<Mutex<State>>::default());
        let shared = state.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut state = shared.lock().unwrap();
                let Ok(far) = TcpStream::connect(&state.target) else { continue };
                let ends = Arc::new([near, far]);
                state.calls.push(Arc::downgrade(&ends));
                for (from, to) in [(0, 1), (1, 0)] {
                    let dice = state.dice.as_mut();
                    let bytes =
                        dice.map_or(u64::MAX, |it| it.next_u64() >> (41 + it.next_u32() % 11));
                    let (ends, shared) = (ends.clone(), shared.clone());
                    thread::spawn(move || {
                        let is_spent = pass_on(&ends[from], &ends[to], bytes);
                        shared.lock().unwrap().frayed += usize::from(is_spent);
                    });
                }
            }
        });
        Self { address: address.to_string(), state }
    }

    /// With the empty address it hangs up on every caller.
    pub fn lead_to(&self, target: &str) {
        self.state.lock().unwrap().target = target.into();
    }

    /// Has each new connection dropped at some byte: often an early one, and now and then after the largest frame.
    pub fn fray(&self, seed: u64) {
        self.state.lock().unwrap().dice = Some(ChaCha8Rng::seed_from_u64(seed));
    }

    /// How many have reached that byte.
    pub fn frayed(&self) -> usize {
        self.state.lock().unwrap().frayed
    }

    /// Drops the connections that are open now.
    pub fn hang_up(&self) {
        for ends in self.state.lock().unwrap().calls.drain(..).filter_map(|it| it.upgrade()) {
            cut(ends.each_ref());
        }
    }
}

/// Says whether it ended because so many bytes had come.
fn pass_on(from: &TcpStream, mut to: &TcpStream, bytes: u64) -> bool {
    let _ = to.set_nodelay(true);
    let (mut allowed, mut buffer) = (from.take(bytes), [0; 1 << 14]);
    while let Ok(count @ 1..) = allowed.read(&mut buffer)
        && to.write_all(&buffer[..count]).is_ok()
    {}
    cut([from, to]);
    allowed.limit() == 0
}

fn cut(ends: [&TcpStream; 2]) {
    let _ = ends.map(|end| end.shutdown(Shutdown::Both));
}
