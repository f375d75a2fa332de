//! Everything that can go wrong in the core.

/// A failure, with a message for the user. The bindings turn each kind into one Python exception.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The input breaks a rule.
    #[error("{0}")]
    Invalid(String),
    /// A number has outgrown its limit.
    #[error("{0}")]
    Overflow(String),
    /// The answer would take too much time or memory.
    #[error("{0}")]
    TooCostly(String),
    /// The work passed its budget of steps. Unlike `TooCostly`, a larger budget may be enough.
    #[error("it takes too many steps")]
    OutOfSteps,
    /// The operating system would not give something, such as entropy.
    #[error("{0}")]
    System(String),
    /// The caller asked the work to stop.
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<realfft::FftError> for Error {
    fn from(error: realfft::FftError) -> Self {
        Self::System(error.to_string())
    }
}

pub fn too_much_memory() -> Error {
    Error::TooCostly("it takes too much memory".into())
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::error::Error::Invalid(format!($($message)+)).into());
        }
    };
}
pub(crate) use require;
