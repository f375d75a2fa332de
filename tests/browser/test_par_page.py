"""The PAR sheet's page, laid out by a browser."""

from pathlib import Path

import pytest
from oddsmith import load
from oddsmith._report.par import ParFigures, as_html

EXAMPLES = Path(__file__).parents[2] / "examples"
#: The text of every cell that is cut off or reaches beyond its section or the page.
SPILLED = """() => [...document.querySelectorAll("td, th, dd")].filter(cell => {
    const within = (cell.closest("section") ?? document.body).getBoundingClientRect();
    const edge = Math.min(within.right, innerWidth) + 1;
    return cell.getBoundingClientRect().right > edge || cell.scrollWidth > cell.clientWidth + 1;
}).map(cell => cell.textContent)"""


@pytest.mark.parametrize("name", ["lighthouse-draft", "tin-star"])
@pytest.mark.parametrize(("media", "width"), [("screen", 360), ("screen", 700), ("print", 688)])
def test_every_figure_is_in_view_on_a_phone_and_on_paper(browser, name, media, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.emulate_media(media=media)
    page.set_content(as_html(ParFigures(load(EXAMPLES / f"{name}.toml"))))
    assert page.evaluate(SPILLED) == []
    assert page.locator(".wins th:visible").all_text_contents()[-5:].count("return") == 1
    page.close()


@pytest.mark.parametrize(
    ("media", "scheme", "level"),
    [("screen", "light", 0), ("screen", "dark", 255), ("print", "dark", 0)],
)
def test_the_page_follows_a_dark_theme_but_not_on_paper(browser, media, scheme, level):
    page = browser.new_page()
    page.emulate_media(media=media, color_scheme=scheme)
    page.set_content(as_html(ParFigures(load(EXAMPLES / "tin-star.toml"))))
    colour = page.evaluate("getComputedStyle(document.querySelector('td')).color")
    assert colour == f"rgb({level}, {level}, {level})"
    page.close()
