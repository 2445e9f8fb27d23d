/// Whatever makes a federate give up. It is then evicted, with this as the cause.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Why a federate could not join, or a federation did not reach its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The FOM or the roster is wrong, or lacks something that was asked for.
    #[error("{0}")]
    Setup(String),
    /// The broker turned down a join or another call. The federation goes on.
    #[error("the broker refused: {0}")]
    Refused(String),
    /// The broker could not be reached, or was lost.
    #[error("{0}")]
    Connection(String),
    /// A federate gave up or broke a rule. The others go on without it.
    #[error("{0}")]
    Evicted(String),
    /// The federation ended as failed.
    #[error("{0}")]
    Failed(String),
    /// The federation is being played again from its journal. Join it with a new federate.
    #[error("the federation is played again: {0}")]
    Restarted(String),
    /// A federation that recovers has ended before this federate came, or has no part for it.
    #[error("{0}")]
    Unneeded(String),
}
