"""The rows of an HTML table, which is the one Moodle download that leaves code answers whole."""

from html.parser import HTMLParser


class _Rows(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[list[str]]] = []
        self._cell: list[str] | None = None
        self._covered: dict[int, int] = {}  # for a column, the last row that a merged cell reaches

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th") and self.rows:
            row, spans = self.rows[-1], dict(attrs)
            while self._covered.get(len(row), 0) >= len(self.rows):
                row.append([])
            self._cell = []
            for column in range(_span(spans.get("colspan"))):
                self._covered[len(row)] = len(self.rows) + _span(spans.get("rowspan")) - 1
                row.append([] if column else self._cell)
        elif tag == "br":
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._cell = None

    def handle_data(self, data: str) -> None:
        if self._cell is not None:
            self._cell.append(data)


def _span(text: str | None) -> int:
    return max(int(text), 1) if text and text.isdecimal() and len(text) <= 2 else 1


def html_rows(text: str) -> list[list[str]]:
    parser = _Rows()
    parser.feed(text)
    parser.close()
    return [["".join(pieces).strip() for pieces in row] for row in parser.rows]
