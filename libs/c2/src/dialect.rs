use std::str::FromStr;

/// A standard, or an edition of one, that documents are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// For scenarios. Orders and reports that go with it are in IBML09.
    Msdl,
    /// C-BML, as GMU's servers take it.
    Ibml09,
    /// C-BML Phase 1 Light.
    Light,
    /// C2SIM before 2.0.
    C2sim,
    /// C2SIM 2.0.
    C2sim2,
}

impl Dialect {
    /// The standard, as people write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Msdl => "MSDL",
            Self::Ibml09 => "IBML09",
            Self::Light => "C-BML Light",
            Self::C2sim | Self::C2sim2 => "C2SIM",
        }
    }

    /// What a setting calls it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Msdl => "msdl",
            Self::Ibml09 => "ibml09",
            Self::Light => "light",
            Self::C2sim => "c2sim",
            Self::C2sim2 => "c2sim-2",
        }
    }
}

impl FromStr for Dialect {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "msdl" => Ok(Self::Msdl),
            "ibml09" | "ibml" | "c-bml" | "cbml" => Ok(Self::Ibml09),
            "light" | "c-bml light" => Ok(Self::Light),
            "c2sim" => Ok(Self::C2sim),
            "c2sim-2" => Ok(Self::C2sim2),
            _ => Err(format!("{text:?} is not one of msdl, ibml09, light, c2sim and c2sim-2")),
        }
    }
}
