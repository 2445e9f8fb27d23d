use crate::write;

/// What a C2SIM system command asks of a simulation.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// `StartScenario`.
    Start,
    /// `PauseScenario`.
    Pause,
    /// `ResumeScenario`.
    Resume,
    /// `StopScenario`.
    Stop,
    /// `ResetScenario`.
    Reset,
    /// `SetSimulationRealtimeMultiple`, with a multiple that is above zero.
    Speed(f64),
    /// Any other, by its name.
    Other(String),
}

impl Command {
    pub(crate) const PLAIN: [Self; 5] =
        [Self::Start, Self::Pause, Self::Resume, Self::Stop, Self::Reset];

    /// As the schema has it.
    pub fn name(&self) -> &str {
        match self {
            Self::Start => "StartScenario",
            Self::Pause => "PauseScenario",
            Self::Resume => "ResumeScenario",
            Self::Stop => "StopScenario",
            Self::Reset => "ResetScenario",
            Self::Speed(_) => "SetSimulationRealtimeMultiple",
            Self::Other(name) => name,
        }
    }

    /// A document that holds it. That has no message id, and so may be sent again and again.
    pub fn to_xml(&self) -> String {
        write::c2sim::command(self)
    }
}
