//! Reads users' arguments, with errors that name the argument and show the value.

use std::fmt::Display;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::Signed;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyMapping, PySet, PyString,
};

use super::exit::{CallGuard, inside};
use crate::error::require;
use crate::machine::{Amount, MAX_TOKENS};
use crate::text::{self, grouped};

/// The most items read from one list, so that an endless iterator cannot hang a constructor.
pub const MAX_ITEMS: usize = 1_000_000;

/// The most words that a suggestion is sought among.
const MAX_SUGGESTED: usize = 10_000;

/// A value's `repr`, shortened for a message.
#[pyfunction]
pub fn shown(value: &Bound<'_, PyAny>) -> String {
    let Ok(repr) = inside(|| value.repr()) else {
        return format!("an unprintable {}", type_name(value));
    };
    let repr = text::printable(&repr.to_string_lossy());
    match repr.char_indices().nth(100) {
        Some((end, _)) => format!("{}...", &repr[..end]),
        None => repr,
    }
}

pub fn type_name(value: &Bound<'_, PyAny>) -> String {
    let name = value.get_type().name();
    name.map_or_else(|_| "object".into(), |name| name.to_string())
}

/// The error for a value of the wrong type: "`what` must be `wanted`, not `value`".
pub fn wrong_type(what: impl Display, wanted: &str, value: &Bound<'_, PyAny>) -> PyErr {
    PyTypeError::new_err(format!("{what} must be {wanted}, not {}", shown(value)))
}

/// False for the likes of `Decimal("1e999999999")`, whose exact ratio would take hours to write out.
fn has_modest_exponent(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(match value.extract::<f64>() {
        Ok(0.0) => !value.is_truthy()?,
        Ok(float) => !float.is_infinite(),
        Err(_) => true,
    })
}

/// Whether a number is whole but for the rounding of floats, as `1.10 * 100` is.
fn is_nearly_whole(number: f64) -> bool {
    (number - number.round()).abs() <= (1e-12 * number.abs()).clamp(1e-12, 1e-4)
}

/// An integer of any size, from an `int`, a numpy integer or an integral number such as `2.0`.
fn integer(value: &Bound<'_, PyAny>, what: &impl Display) -> PyResult<BigInt> {
    let is_bool = value.is_instance_of::<PyBool>() || value.extract::<bool>().is_ok();
    if !is_bool {
        if let Ok(number) = value.extract() {
            return Ok(number);
        }
        if let Ok(ratio) = value.getattr("as_integer_ratio") {
            require!(
                value.is_instance_of::<PyFloat>() || has_modest_exponent(value)?,
                "{what} must be a whole number in the range of a float, not {}",
                shown(value)
            );
            let ratio = ratio
                .call0()
                .and_then(|pair| pair.extract::<(BigInt, BigInt)>());
            return match ratio {
                Ok((number, denominator)) if denominator == 1.into() => Ok(number),
                _ => Err(PyValueError::new_err(format!(
                    "{what} must be a whole number, not {}{}",
                    shown(value),
                    match value.extract().is_ok_and(is_nearly_whole) {
                        true => "; floats are inexact, so put round() around it",
                        false => "",
                    }
                ))),
            };
        }
    }
    Err(wrong_type(what, "a whole number", value))
}

/// A whole number of any size, from `least` up.
pub fn natural(value: &Bound<'_, PyAny>, what: impl Display, least: u64) -> PyResult<BigUint> {
    match integer(value, &what)?.to_biguint() {
        Some(number) if number >= least.into() => Ok(number),
        _ => Err(PyValueError::new_err(format!(
            "{what} must be at least {least}, not {}",
            shown(value)
        ))),
    }
}

/// A whole number from `least` to [`MAX_TOKENS`].
#[inline]
pub fn whole(value: &Bound<'_, PyAny>, what: impl Display, least: u64) -> PyResult<u64> {
    if value.is_exact_instance_of::<PyInt>()
        && let Ok(number) = value.extract::<u64>()
        && (least..=MAX_TOKENS).contains(&number)
    {
        return Ok(number);
    }
    match u64::try_from(natural(value, &what, least)?) {
        Ok(number) if number <= MAX_TOKENS => Ok(number),
        _ => Err(PyOverflowError::new_err(format!(
            "{what} must be at most {}, not {}",
            grouped(MAX_TOKENS),
            shown(value)
        ))),
    }
}

/// An integer, a fraction, or a float as the decimal that it prints as.
pub fn read_weight(weight: &Bound<'_, PyAny>, what: impl Display) -> PyResult<BigRational> {
    let _guard = CallGuard::enter()?;
    let is_rational = weight.hasattr("denominator")?;
    let is_decimal = weight.hasattr("as_integer_ratio")? && !weight.is_instance_of::<PyString>();
    if weight.is_instance_of::<PyBool>() || !(is_rational || is_decimal) {
        return Err(wrong_type(what, "a number", weight));
    }
    let exact: BigRational = if is_rational {
        let [top, bottom] =
            ["numerator", "denominator"].map(|part| weight.getattr(part)?.extract());
        let (top, bottom): (BigInt, BigInt) = (top?, bottom?);
        require!(bottom.is_positive(), "{what} is no proper fraction");
        BigRational::new(top, bottom)
    } else {
        let float: f64 = weight
            .py()
            .get_type::<PyFloat>()
            .call1((weight,))?
            .extract()?;
        require!(
            float.is_finite() && (float != 0.0 || !weight.is_truthy()?),
            "{what} must be a finite number in the range of a float, not {}",
            shown(weight)
        );
        let fraction = weight.py().import("fractions")?.getattr("Fraction")?;
        fraction.call1((weight.str()?,))?.extract()?
    };
    require!(
        !exact.is_negative(),
        "{what} must be at least 0, not {}",
        shown(weight)
    );
    Ok(exact)
}

/// The `error` for a wrong amount, with the remedy if that is a fraction of a token.
#[cold]
fn with_remedy(error: PyErr, value: &Bound<'_, PyAny>, what: impl Display) -> PyErr {
    let is_fraction = |number: &f64| number.is_finite() && !is_nearly_whole(*number);
    let Some(number) = value.extract().ok().filter(is_fraction) else {
        return error;
    };
    let factor = (2..=u16::MAX).find(|&factor| is_nearly_whole(number * f64::from(factor)));
    PyValueError::new_err(format!(
        "{what} must be a whole number, not {}; count in smaller tokens, by multiplying the cost \
         and every pay {}, and a casino's tokens and goal too. If another pay is then still a \
         fraction, take a larger factor. Last, put round() around each product",
        shown(value),
        factor.map_or("alike".into(), |factor| format!("by {factor}"))
    ))
}

/// A machine's cost or pay, from `least` up.
pub fn tokens(value: &Bound<'_, PyAny>, what: impl Display, least: u64) -> PyResult<u64> {
    whole(value, &what, least).map_err(|error| with_remedy(error, value, what))
}

/// A pay of either sign, whose size is at most [`MAX_TOKENS`].
#[inline]
pub fn signed(value: &Bound<'_, PyAny>, what: impl Display) -> PyResult<Amount> {
    if value.is_exact_instance_of::<PyInt>()
        && let Ok(number @ 0..) = value.extract::<Amount>()
    {
        return Ok(number);
    }
    match integer(value, &what).map_err(|error| with_remedy(error, value, &what))? {
        number if number >= BigInt::ZERO => Ok(whole(value, what, 0)? as Amount),
        number => Amount::try_from(-number).map(|size| -size).map_err(|_| {
            let (limit, value) = (grouped(MAX_TOKENS), shown(value));
            PyOverflowError::new_err(format!("{what} must be at least -{limit}, not {value}"))
        }),
    }
}

/// A `str`.
pub fn string(value: &Bound<'_, PyAny>, what: impl Display) -> PyResult<String> {
    match value.cast::<PyString>() {
        Ok(string) => Ok(string.to_string_lossy().into_owned()),
        Err(_) => Err(wrong_type(what, "a string", value)),
    }
}

/// Unlike pyo3's `cast`, this passes on an error, such as a Ctrl-C in the Python code that decides.
pub fn is_mapping(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(value.is_instance_of::<PyDict>()
        || inside(|| value.is_instance(&value.py().get_type::<PyMapping>()))?)
}

/// The items of a list, tuple, range, array or iterator. A string is refused because it would
/// fall apart into letters, and a set or mapping because it is no sequence.
pub fn items<'py>(
    value: &Bound<'py, PyAny>,
    what: impl Display,
    wanted: &str,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let _guard = CallGuard::enter()?;
    let unfit = value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
        || value.is_instance_of::<PySet>()
        || value.is_instance_of::<PyFrozenSet>()
        || is_mapping(value)?;
    let (false, Ok(iterator)) = (unfit, value.try_iter()) else {
        return Err(wrong_type(what, wanted, value));
    };
    // `collect` would ask for the length, which prints an error for the likes of `range(10**30)`.
    let mut items = Vec::new();
    for item in iterator.take(MAX_ITEMS + 1) {
        items.push(item?);
    }
    if items.len() > MAX_ITEMS {
        let limit = grouped(MAX_ITEMS);
        return Err(PyValueError::new_err(format!(
            "{what} has more than {limit} items"
        )));
    }
    Ok(items)
}

/// The keys and values of a mapping.
pub fn entries<'py>(
    value: &Bound<'py, PyAny>,
    what: impl Display,
    wanted: &str,
) -> PyResult<Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>)>> {
    if !is_mapping(value)? {
        return Err(wrong_type(what, wanted, value));
    }
    let pairs = inside(|| items(&value.call_method0("items")?, what, wanted))?;
    pairs.iter().map(|pair| pair.extract()).collect()
}

/// `; did you mean "..."?` if one of the `known` values looks like `unknown`, else nothing.
pub fn suggestion<'py>(unknown: &Bound<'py, PyAny>, known: &[Bound<'py, PyAny>]) -> String {
    let folded = |value: &Bound<'py, PyAny>| -> String {
        let text = printable(value).unwrap_or_default();
        text.to_lowercase().chars().take(100).collect()
    };
    let names: Vec<_> = known.iter().take(MAX_SUGGESTED).map(folded).collect();
    let nearest = || -> PyResult<Vec<String>> {
        let difflib = unknown.py().import("difflib")?;
        let arguments = (folded(unknown), names.clone(), 1);
        difflib
            .call_method1("get_close_matches", arguments)?
            .extract()
    };
    let nearest = inside(nearest).unwrap_or_default();
    match names.iter().position(|name| nearest.contains(name)) {
        Some(index) => format!("; did you mean {}?", shown(&known[index])),
        None => String::new(),
    }
}

/// "; did you mean ...?" if one of the `known` values looks like `unknown`, else "".
#[pyfunction(name = "suggestion")]
pub fn suggestion_for_python<'py>(
    unknown: &Bound<'py, PyAny>,
    known: &Bound<'py, PyAny>,
) -> PyResult<String> {
    let known = known.try_iter()?.take(MAX_SUGGESTED);
    Ok(suggestion(unknown, &known.collect::<PyResult<Vec<_>>>()?))
}

/// Checks that `value` is a whole number from `least` to 2^63 - 1, and gives it as an `int`.
#[pyfunction(name = "whole")]
pub fn whole_for_python(value: &Bound<'_, PyAny>, what: &str, least: u64) -> PyResult<u64> {
    whole(value, what, least)
}

/// Like `whole`, for a cost or a pay: a fraction of a token is told its remedy.
#[pyfunction(name = "tokens")]
pub fn tokens_for_python(value: &Bound<'_, PyAny>, what: &str, least: u64) -> PyResult<u64> {
    tokens(value, what, least)
}

/// Like `tokens`, for a pay of either sign.
#[pyfunction(name = "signed")]
pub fn signed_for_python(value: &Bound<'_, PyAny>, what: &str) -> PyResult<Amount> {
    signed(value, what)
}

/// The items of a sequence or an iterator. Anything else is told that it must be `wanted`.
#[pyfunction(name = "items")]
pub fn items_for_python<'py>(
    value: &Bound<'py, PyAny>,
    what: &str,
    wanted: &str,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    items(value, what, wanted)
}

/// `str(value)` with its control characters spelled out, so that it cannot steer a terminal.
#[pyfunction]
pub fn printable(value: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(text::printable(&value.str()?.to_string_lossy()))
}

/// The text of a file, in whatever encoding it was saved.
#[pyfunction(signature = (data, country))]
pub fn decode(data: &[u8], country: Option<&str>) -> String {
    text::decode(data, country).into_owned()
}
