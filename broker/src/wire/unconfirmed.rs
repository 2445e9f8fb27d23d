use bytes::Bytes;

/// The encoded frames that one end would have to send again if the connection were lost now.
///
/// The ends take turns, so a frame from the other confirms all of them.
#[derive(Default)]
pub struct Unconfirmed(Vec<(u64, Bytes)>);

impl Unconfirmed {
    /// Keeps a frame, with its number.
    pub fn push(&mut self, number: u64, frame: Bytes) {
        self.0.push((number, frame));
    }

    /// Call it when a frame has come.
    pub fn confirm(&mut self) {
        self.0.clear();
    }

    /// Those that follow the frame with a number.
    pub fn after(&self, received: u64) -> impl Iterator<Item = Bytes> {
        self.0.iter().filter(move |(number, _)| *number > received).map(|(_, frame)| frame.clone())
    }
}
