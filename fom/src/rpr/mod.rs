//! The classes and data types of the RPR FOM 2.0 that ground forces need.

mod identity;
mod spatial;

pub use identity::{
    AggregateMarking, EntityIdentifier, EntityType, EventIdentifier, Marking, ObjectId, ObjectIds,
};
pub use spatial::{Spatial, WorldLocation};

use crate::DecodeError;

/// The object class of a tank, carrier or truck.
pub const GROUND_VEHICLE: &str = "BaseEntity.PhysicalEntity.Platform.GroundVehicle";
/// The object class of people.
pub const HUMAN: &str = "BaseEntity.PhysicalEntity.Lifeform.Human";
/// The object class above those two.
pub const PHYSICAL_ENTITY: &str = "BaseEntity.PhysicalEntity";
/// The object class of a unit.
pub const AGGREGATE_ENTITY: &str = "BaseEntity.AggregateEntity";
/// The interaction class of a shot.
pub const WEAPON_FIRE: &str = "WeaponFire";
/// The interaction class of a shot that lands.
pub const MUNITION_DETONATION: &str = "MunitionDetonation";
/// The interaction class that carries Low-level BML. See [`radio`](crate::radio).
pub const RADIO_SIGNAL: &str = "RadioSignal.ApplicationSpecificRadioSignal";

/// A value with an encoding in the RPR FOM.
pub trait Value: Sized {
    /// The bytes of an attribute or parameter that holds this.
    fn encode(&self) -> Vec<u8>;

    /// The same, at the end of some others.
    #[doc(hidden)]
    fn encode_onto(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.encode());
    }

    /// Reads the bytes of an attribute or parameter.
    fn decode(bytes: &[u8]) -> Result<Self, DecodeError>;
}

/// [`Value::encode`], for a value that has its own [`Value::encode_onto`] and takes at most about so many bytes.
fn encoded(value: &impl Value, most_bytes: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(most_bytes);
    value.encode_onto(&mut bytes);
    bytes
}

fn exactly<const N: usize>(data_type: &str, bytes: &[u8]) -> Result<[u8; N], DecodeError> {
    let found = bytes.len();
    bytes.try_into().map_err(|_| DecodeError::new(data_type, format!("{found} bytes, not {N}")))
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Value for $integer {
            fn encode(&self) -> Vec<u8> {
                self.to_be_bytes().into()
            }

            fn encode_onto(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_be_bytes());
            }

            fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
                exactly(stringify!($integer), bytes).map(Self::from_be_bytes)
            }
        }
    )*};
}

integers!(u8, u16, u32);

/// An `RPRboolean`.
impl Value for bool {
    fn encode(&self) -> Vec<u8> {
        vec![u8::from(*self)]
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        exactly("RPRboolean", bytes).map(|[byte]| byte != 0)
    }
}

/// An enumeration stays open, as in the FOM: a value with no name here is still a value.
macro_rules! enumeration {
    ($(#[$doc:meta])* $name:ident($integer:ty) { $($(#[$about:meta])* $case:ident = $value:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $integer);

        impl $name {
            $($(#[$about])* pub const $case: Self = Self($value);)*
        }

        impl Value for $name {
            fn encode(&self) -> Vec<u8> {
                self.0.encode()
            }

            fn encode_onto(&self, bytes: &mut Vec<u8>) {
                self.0.encode_onto(bytes);
            }

            fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
                exactly(stringify!($name), bytes).map(|bytes| Self(<$integer>::from_be_bytes(bytes)))
            }
        }
    };
}

enumeration! {
    /// A side. Further sides go on from 4 as friendly, opposing and neutral in turn.
    ForceIdentifier(u8) {
        /// The first friendly side.
        FRIENDLY = 1,
        /// The first opposing side.
        OPPOSING = 2,
        /// The first neutral side.
        NEUTRAL = 3,
    }
}

impl ForceIdentifier {
    /// Whether this side is friendly, opposing or neutral, as the first side of that kind.
    pub fn affiliation(self) -> Self {
        Self(self.0.checked_sub(1).map_or(0, |index| index % 3 + 1))
    }
}

enumeration! {
    /// How badly a vehicle is hit.
    DamageState(u32) {
        /// Unharmed.
        NO_DAMAGE = 0,
        /// It cannot move, or cannot fire.
        MODERATE_DAMAGE = 2,
        /// Out of the fight for good.
        DESTROYED = 3,
    }
}

enumeration! {
    /// Whether an aggregate's vehicles are objects too.
    AggregateState(u8) {
        /// They are not.
        AGGREGATED = 1,
        /// They are.
        DISAGGREGATED = 2,
    }
}

enumeration! {
    /// The shape that an aggregate keeps.
    Formation(u32) {
        /// Abreast.
        LINE = 4,
        /// One behind the other.
        COLUMN = 5,
    }
}

enumeration! {
    /// What a shot struck.
    DetonationResult(u8) {
        /// Its target.
        ENTITY_IMPACT = 1,
        /// The ground nearby.
        GROUND_PROXIMATE_DETONATION = 4,
    }
}
