"""Getting back the code that a student pasted into a platform's text box."""

from __future__ import annotations

import re
from html.parser import HTMLParser

_BLOCKS = {"p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote"}
_NOT_TYPED = {"head", "title", "style", "script", "h1"}  # Canvas puts its own heading in an h1


class _Page(HTMLParser):
    """The text as an editor showed it: all of it, and apart from that the part set as code."""

    def __init__(self) -> None:
        super().__init__()
        self.text = self.code = ""
        self._open: list[str] = []
        self._after_break = True

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "br":
            self._add("\n")
            self._after_break = True
        elif tag in _BLOCKS | _NOT_TYPED:
            self._end_line()
            self._open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._open:
            self._end_line()
            self._open.remove(tag)

    def handle_data(self, data: str) -> None:
        if self._after_break and "pre" not in self._open:  # the page's own layout
            data = re.sub(r"\A[ \t]*\n(?:[ \t\n]*\Z)?", "", data)
        self._after_break = False
        self._add(data.replace("\xa0", " ").replace("\u200b", ""))

    def _end_line(self) -> None:
        if not self.text.endswith("\n"):
            self._add("\n")
        self._after_break = True

    def _add(self, text: str) -> None:
        if not _NOT_TYPED.intersection(self._open):
            self.text += text
            self.code += text if "pre" in self._open else ""


def text_of_page(html: str) -> str:
    page = _Page()
    page.feed(html)
    page.close()
    return (page.code.strip() or page.text.strip()) + "\n"


def text_of_receipt(receipt: str) -> str:
    """Blackboard's receipt has three headings in the site's language: text, comments and files."""
    heading = r"\n\n\S[^\n]*:\n"
    found = re.search(f"{heading}(.*){heading}.*{heading}", receipt, re.DOTALL)
    text = found[1] if found else ""
    return text_of_page(text) if re.match(r"\s*<[a-z]\w*[\s/>]", text) else text
