//! `Picture`, a drawing for both the notebook and the terminal.

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::bindings::arguments::{shown, wrong_type};
use crate::bindings::pickling::{Reduced, VERSION, check_version};
use crate::error::require;
use crate::maze;

/// A drawing, from `draw()`. A notebook shows it in colour, and `print` shows it as text.
#[pyclass(frozen, eq, hash, module = "oddsmith")]
#[derive(PartialEq, Hash)]
pub struct Picture(pub maze::Picture);

#[pymethods]
impl Picture {
    /// The drawing as an SVG document.
    #[getter]
    fn svg(&self) -> &str {
        &self.0.svg
    }

    /// The drawing in plain letters, for a terminal.
    #[getter]
    fn text(&self) -> &str {
        &self.0.text
    }

    /// Write the drawing to an SVG file, which any web browser opens.
    fn save(&self, path: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = path.py();
        let file = py.import("pathlib")?.call_method1("Path", (path,));
        let file = file.map_err(|_| wrong_type("path", "a file's name", path))?;
        let suffix = file.getattr("suffix")?.to_string().to_lowercase();
        require!(
            suffix.is_empty() || suffix == ".svg",
            "a picture is saved as SVG, so its name must end in .svg, unlike {}",
            shown(path)
        );
        file.call_method1("write_bytes", (PyBytes::new(py, self.svg().as_bytes()),))?;
        Ok(())
    }

    fn _repr_svg_(&self) -> &str {
        self.svg()
    }

    fn __repr__(&self) -> &str {
        self.text()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        let rebuild = py.import("oddsmith._core")?.getattr("rebuild_picture")?;
        Ok((
            rebuild,
            (VERSION, self.svg(), self.text()).into_pyobject(py)?,
        ))
    }
}

/// Makes a pickled picture again. Stored pickles name this function.
#[pyfunction]
pub fn rebuild_picture(version: &Bound<'_, PyAny>, svg: String, text: String) -> PyResult<Picture> {
    check_version(version)?;
    Ok(Picture(maze::Picture { svg, text }))
}
