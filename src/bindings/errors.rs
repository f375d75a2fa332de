//! The one place where the core's errors become Python exceptions.

use pyo3::create_exception;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyOverflowError, PyValueError};
use pyo3::prelude::*;

use crate::error::Error;

create_exception!(
    oddsmith,
    TooCostlyError,
    PyValueError,
    "An exact figure would take too much time or memory. `simulate` can estimate it."
);
create_exception!(
    oddsmith._core,
    OutOfStepsError,
    TooCostlyError,
    "The work passed its budget of steps. A larger budget may be enough."
);
create_exception!(
    oddsmith._core,
    ImpureError,
    PyValueError,
    "A machine or strategy depends on more than its argument, so no table can stand for it."
);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(message) => PyValueError::new_err(message),
            Error::Overflow(message) => PyOverflowError::new_err(message),
            Error::TooCostly(message) => TooCostlyError::new_err(message),
            Error::OutOfSteps => OutOfStepsError::new_err(error.to_string()),
            Error::System(message) => PyOSError::new_err(message),
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        }
    }
}
