//! Who may see and do what. A link holds a key, and the key says who has it.

use sandtable_access::Secret;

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
pub(crate) struct Keys(Vec<Secret>);

impl Keys {
    /// The same secret gives the same keys, so links outlast a viewer that is restarted.
    pub fn of(secret: &Secret) -> Self {
        Self((0..=FORCES).map(|force| secret.derive(&format!("viewer/{force}"))).collect())
    }

    pub fn instructor(&self) -> &str {
        self.0[0].reveal()
    }

    /// It is empty for a force that cannot be.
    pub fn of_force(&self, force: u32) -> &str {
        self.0.get(force as usize).filter(|_| force > 0).map_or("", Secret::reveal)
    }

    pub fn role(&self, key: &str) -> Option<Role> {
        match self.0.iter().position(|own| own.matches(key))? {
            0 => Some(Role::Instructor),
            force => Some(Role::Trainee(force as u32)),
        }
    }

    /// For a viewer at a URL with no path.
    pub fn links(&self, base: &str) -> String {
        let [own, blue, red] = [self.instructor(), self.of_force(1), self.of_force(2)]
            .map(|key| format!("{base}/{key}/"));
        format!("Viewer        {own}\nBlue trainee  {blue}\nRed trainee   {red}\n")
    }
}
