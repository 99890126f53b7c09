"""A workbook's cell is read as it shows, with every digit that it holds."""

import datetime
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlwt

from quizprop import QuizpropError
from quizprop.tables.read import read_tables
from quizprop.tables.table import DateCell

SHOWN = [
    (0.8, "0%", "80%"),
    (0.07, "0.00%", "7%"),
    (0.66667, "0.0%", "66.667%"),
    (80, '0"%"', "80%"),
    (9001, "000000", "009001"),
    (9001, '"S"00000', "S09001"),
    (6501001, r"00\-00000", "65-01001"),
    (-784200, "#,##0_);(#,##0)", "(784,200)"),
    (-784200, "#,##0", "-784,200"),
    (-5, "#,##0_);(#,##0)", "-5"),
    (0.66667, "0.00", "0.66667"),
    (0.00309, "0.00E+00", "0.00309"),
    (12345, "General", "12345"),
    ("007", "0%", "007"),
]


def cells_of(path):
    [table] = read_tables(path)
    return [row.cells for row in table.rows]


def test_xlsx(tmp_path):
    book = openpyxl.Workbook()
    for y, (value, number_format, _) in enumerate(SHOWN, 3):
        book.active.cell(y, 2, value).number_format = number_format
    book.save(tmp_path / "book.xlsx")
    assert cells_of(tmp_path / "book.xlsx") == [["", shown] for *_, shown in SHOWN]


def test_xls(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Class")
    dated = (datetime.date(2027, 1, 2), "d-mmm", "2027-01-02")
    for y, (value, number_format, _) in enumerate([*SHOWN, dated]):
        sheet.write(y, 0, value, xlwt.easyxf(num_format_str=number_format))
    book.save(tmp_path / "book.xls")
    cells = cells_of(tmp_path / "book.xls")
    assert cells == [[shown] for *_, shown in [*SHOWN, dated]]
    assert isinstance(cells[-1][0], DateCell)


def save_ods(path, rows):
    spaces = "".join(
        f' xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        table = f'<table:table table:name="A">{rows}</table:table>'
        archive.writestr("content.xml", f"<office:document-content{spaces}>{table}</office:document-content>")
    return path


def ods_row(kind, value, shown, before=""):
    cell = f'<table:table-cell office:value-type="{kind}" office:value="{value}"><text:p>{shown}</text:p>'
    return f"<table:table-row>{before}{cell}</table:table-cell></table:table-row>"


@pytest.mark.parametrize(
    ("kind", "value", "shown", "read"),
    [
        ("percentage", 0.8, "80,00 %", "80%"),
        ("float", 9001, "009001", "009001"),
        ("float", -784200, "(784,200)", "(784,200)"),
        ("float", -5, "-5", "-5"),
        ("float", 0.66667, "0,67", "0.66667"),
        ("float", 12345, "12.345", "12,345"),
    ],
)
def test_ods(tmp_path, kind, value, shown, read):
    assert cells_of(save_ods(tmp_path / "book.ods", ods_row(kind, value, shown))) == [[read]]


def test_a_stray_cell_is_refused_before_the_sheet_is_loaded(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["AZ1048576"] = "id", "x"
    book.save(tmp_path / "book.xlsx")
    gap = '<table:table-row table:number-rows-repeated="1048574"><table:table-cell/></table:table-row>'
    stray = ods_row("float", 1, "1", '<table:table-cell table:number-columns-repeated="51"/>')
    save_ods(tmp_path / "book.ods", ods_row("float", 1, "1") + gap + stray)
    monkeypatch.delattr("python_calamine.CalamineWorkbook.get_sheet_by_name")  # its memory is not traced
    monkeypatch.setattr("quizprop.tables.limits.MAX_MEGABYTES", 1)  # reserved for reading, though never used
    tracemalloc.start()
    for name in ("book.xlsx", "book.ods"):
        with pytest.raises(QuizpropError, match="row 1048576 and column AZ"):
            read_tables(tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000
