//! Who may see and do what. A link holds a key, and the key says who has it.

use sandtable_input::Diagnostic;

/// The RPR FOM has thirty forces, from 1.
const FORCES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Instructor,
    /// Of a force.
    Trainee(u32),
}

/// Whose knowledge is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picture {
    Truth,
    Of(u32),
}

impl Role {
    /// A trainee gets its own whatever it asks for.
    pub fn picture(self, wanted: Option<u32>) -> Picture {
        match (self, wanted) {
            (Self::Trainee(force), _) | (Self::Instructor, Some(force @ 1..)) => Picture::Of(force),
            (Self::Instructor, _) => Picture::Truth,
        }
    }
}

/// The instructor's, and then each force's.
pub(crate) struct Keys(Vec<String>);

impl Keys {
    pub fn new() -> Result<Self, Diagnostic> {
        let mut keys = [[0; 16]; 1 + FORCES];
        getrandom::fill(keys.as_flattened_mut()).map_err(|error| {
            Diagnostic::error(format!("cannot make the viewer's keys: {error}"))
        })?;
        Ok(Self(keys.map(hex::encode).into()))
    }

    pub fn instructor(&self) -> &str {
        &self.0[0]
    }

    /// It is empty for a force that cannot be.
    pub fn of_force(&self, force: u32) -> &str {
        self.0.get(force as usize).filter(|_| force > 0).map_or("", String::as_str)
    }

    pub fn role(&self, key: &str) -> Option<Role> {
        // Every byte is looked at, so that the time taken does not tell how many are right.
        let differences =
            |own: &String| own.bytes().zip(key.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        match self.0.iter().position(|own| own.len() == key.len() && differences(own) == 0)? {
            0 => Some(Role::Instructor),
            force => Some(Role::Trainee(force as u32)),
        }
    }
}
