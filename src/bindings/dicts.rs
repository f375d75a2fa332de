//! The core's plain structs that Python holds as dicts, with a key for each field.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::casino::exact::chain::{Ends, Odds};
use crate::casino::followed::Summary;
use crate::casino::visit::Terms;
use crate::slots::sequence::Estimate;

macro_rules! as_dict {
    ($core:ty: $($field:ident),+) => {
        impl<'py> IntoPyObject<'py> for $core {
            type Target = PyDict;
            type Output = Bound<'py, PyDict>;
            type Error = PyErr;

            fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
                let dict = PyDict::new(py);
                $(dict.set_item(stringify!($field), self.$field)?;)+
                Ok(dict)
            }
        }

        impl FromPyObject<'_, '_> for $core {
            type Error = PyErr;

            fn extract(dict: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
                Ok(Self { $($field: dict.get_item(stringify!($field))?.extract()?),+ })
            }
        }
    };
}

as_dict!(Terms: tokens, goal, max_attempts);
as_dict!(Odds: cost, chances, edge);
as_dict!(Ends: ruin, success, stopped, endless, mean_attempts, mean_reserve);
as_dict!(Summary: ruin, success, stopped, mean_attempts, final_reserves);
as_dict!(Estimate: rtp, error, stretches);
