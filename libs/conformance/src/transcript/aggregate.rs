//! The history of an aggregate's two required attributes.

use sandtable_fom::rpr::{ObjectIds, Spatial, Value};
use sandtable_geo::{Geocentric, Vec2};

use super::Heard;
use crate::check::{Judgement, require};
use crate::script::plane;

/// How far out dead reckoning may be.
pub(crate) const RECKONING_M: f64 = 50.0;

pub(crate) struct Aggregate {
    pub registered: f64,
    pub fixes: Vec<Fix>,
    /// Each value of `EntityIdentifiers`, with its time.
    pub strengths: Vec<(f64, Vec<String>)>,
}

/// A value of `Spatial`, on the map.
pub(crate) struct Fix {
    pub second: f64,
    pub position: Vec2,
    /// `None` at rest.
    pub velocity: Option<Vec2>,
}

impl Fix {
    fn decode(second: f64, bytes: &[u8]) -> Result<Self, String> {
        let (kind, length) = (bytes.first().copied().unwrap_or_default(), bytes.len());
        require!(
            matches!((kind, length), (1, 48) | (2, 60)),
            "Spatial begins with {kind} and has {length} bytes"
        );
        let mut padding = bytes[1..8].iter().chain(&bytes[32..36]);
        require!(padding.all(|&byte| byte == 0), "Spatial lacks the zeros around its centre");
        let spatial = Spatial::decode(bytes).map_err(|error| error.to_string())?;
        let ahead = spatial.location_after(1.0).0;
        require!(ahead.iter().all(|x| x.is_finite()), "Spatial has a number that is not finite");
        let on_map = |place| plane().project_geocentric(Geocentric(place).at_sea_level());
        let position = on_map(spatial.location.0);
        Ok(Self { second, position, velocity: (kind == 2).then(|| on_map(ahead) - position) })
    }

    pub fn reckon(&self, second: f64) -> Vec2 {
        self.position + self.velocity.unwrap_or_default() * (second - self.second)
    }
}

impl Aggregate {
    pub(super) fn new(registered: f64) -> Self {
        Self { registered, fixes: Vec::new(), strengths: Vec::new() }
    }

    pub(super) fn reflect(&mut self, message: &Heard) -> Judgement {
        if let Some(bytes) = message.values.get("EntityIdentifiers") {
            let ObjectIds(names) = ObjectIds::decode(bytes).map_err(|error| error.to_string())?;
            self.strengths.push((message.second, names));
        }
        if let Some(bytes) = message.values.get("Spatial") {
            self.fixes.push(Fix::decode(message.second, bytes)?);
        }
        Ok(())
    }

    fn fix(&self, second: f64) -> Option<&Fix> {
        self.fixes.iter().rfind(|fix| fix.second <= second)
    }

    pub fn position(&self, second: f64) -> Option<Vec2> {
        self.fix(second).map(|fix| fix.reckon(second))
    }

    /// Where it was in each second up to `end`.
    pub fn path(&self, end: i64) -> impl Iterator<Item = Vec2> {
        (0..end).filter_map(|second| self.position(second as f64))
    }

    pub fn is_at_rest(&self, second: f64) -> bool {
        self.fix(second).is_some_and(|fix| fix.velocity.is_none())
    }

    /// The times at which it lost entities.
    pub fn losses(&self) -> impl Iterator<Item = f64> {
        let changes = self.strengths.windows(2);
        changes.filter(|pair| pair[1].1.len() < pair[0].1.len()).map(|pair| pair[1].0)
    }

    /// When it lost its last entity.
    pub fn destroyed(&self) -> Option<f64> {
        self.strengths.iter().find(|(_, names)| names.is_empty()).map(|(second, _)| *second)
    }
}
