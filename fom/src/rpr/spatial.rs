use super::{Value, encoded, exactly};
use crate::DecodeError;

const STATIC: u8 = 1;
/// Fixed orientation and constant velocity, in world axes.
const FPW: u8 = 2;
/// The last of the algorithms whose velocity is in world axes.
const FVW: u8 = 5;

const LOCATION_OFFSET: usize = 8;
const ORIENTATION_OFFSET: usize = 36;
const STATIC_BYTES: usize = 48;
const FPW_BYTES: usize = 60;

/// Metres along the Earth-centred, Earth-fixed axes of WGS 84.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WorldLocation(pub [f64; 3]);

impl Value for WorldLocation {
    fn encode(&self) -> Vec<u8> {
        encoded(self, size_of::<Self>())
    }

    fn encode_onto(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self.0.map(f64::to_be_bytes).as_flattened());
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let bytes: [u8; 24] = exactly("WorldLocation", bytes)?;
        Ok(Self(std::array::from_fn(|axis| f64::from_be_bytes(bytes.as_chunks().0[axis]))))
    }
}

/// Where something is, which way it faces and how it moves, all in world axes.
///
/// It is encoded as `Static` when at rest, and as `DRM_FPW` otherwise. The other algorithms in
/// world axes are decoded too, without their acceleration and rate of turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spatial {
    /// Where it is.
    pub location: WorldLocation,
    /// Psi, theta and phi, in radians.
    pub orientation: [f32; 3],
    /// Metres per second.
    pub velocity: [f32; 3],
}

impl Spatial {
    /// Something that keeps its orientation and velocity.
    pub fn new(location: WorldLocation, orientation: [f32; 3], velocity: [f32; 3]) -> Self {
        Self { location, orientation, velocity }
    }

    /// Where dead reckoning puts it that many seconds later.
    pub fn location_after(&self, seconds: f64) -> WorldLocation {
        let along = |axis: usize| self.location.0[axis] + f64::from(self.velocity[axis]) * seconds;
        WorldLocation(std::array::from_fn(along))
    }
}

impl Value for Spatial {
    fn encode(&self) -> Vec<u8> {
        encoded(self, FPW_BYTES)
    }

    fn encode_onto(&self, bytes: &mut Vec<u8>) {
        let (is_moving, mut all) = (self.velocity != [0.0; 3], [0; FPW_BYTES]);
        let mut put =
            |offset: usize, part: &[u8]| all[offset..][..part.len()].copy_from_slice(part);
        put(0, &[if is_moving { FPW } else { STATIC }]);
        put(LOCATION_OFFSET, self.location.0.map(f64::to_be_bytes).as_flattened());
        put(ORIENTATION_OFFSET, self.orientation.map(f32::to_be_bytes).as_flattened());
        put(STATIC_BYTES, self.velocity.map(f32::to_be_bytes).as_flattened());
        bytes.extend_from_slice(&all[..if is_moving { FPW_BYTES } else { STATIC_BYTES }]);
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let needed = match bytes.first() {
            Some(&STATIC) => STATIC_BYTES,
            Some(FPW..=FVW) => FPW_BYTES,
            _ => {
                return Err(DecodeError::new("Spatial", "its dead reckoning is not in world axes"));
            }
        };
        if bytes.len() < needed {
            return Err(DecodeError::new(
                "Spatial",
                format!("{} bytes, not {needed}", bytes.len()),
            ));
        }
        let three = |offset: usize| {
            std::array::from_fn(|axis| f32::from_be_bytes(bytes[offset..].as_chunks().0[axis]))
        };
        Ok(Self {
            location: WorldLocation::decode(
                &bytes[LOCATION_OFFSET..][..size_of::<WorldLocation>()],
            )?,
            orientation: three(ORIENTATION_OFFSET),
            velocity: if needed == FPW_BYTES { three(STATIC_BYTES) } else { [0.0; 3] },
        })
    }
}
