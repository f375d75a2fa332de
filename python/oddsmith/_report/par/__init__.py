"""A machine's PAR sheet: the figures that a designer checks, as text, JSON or an HTML page.

`workbook` has it as a spreadsheet. That is imported apart, since openpyxl is slow to load.
"""

from .figures import ParFigures
from .page import as_html
from .parts import as_text

__all__ = ["ParFigures", "as_html", "as_text"]
