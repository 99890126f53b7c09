import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from quizprop import QuizpropError
from quizprop.tables import limits
from quizprop.tables.read import read_tables
from quizprop.tables.table import DateCell
from quizprop.tables.write import csv_bytes, xlsx_bytes


@pytest.fixture
def cells(tmp_path):
    def read_back(data):
        (tmp_path / "table").write_bytes(data)
        [table] = read_tables(tmp_path / "table")
        return [row.cells for row in table.rows]

    return read_back


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_as_people_save_it(cells, encoding, separator, newline):
    text = 'id|name|1a\n\n007| José Müller |"1,5; 2\n3"\n'.replace("|", separator).replace("\n", newline)
    assert cells(text.encode(encoding)) == [["id", "name", "1a"], ["007", "José Müller", "1,5; 2\n3"]]


@pytest.mark.parametrize("text", ["2×3", "√2×10⁻³ σ·(1−σ)"])
def test_a_few_signs_among_digits_are_decoded_rightly(cells, text):
    table = "paper,1a\n" + "K7QX,0.5\n" * 20 + f"K7QX,{text}\n"
    assert cells(table.encode())[-1] == ["K7QX", text]


@pytest.mark.parametrize("rows", [1, 300])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("ทดสอบ ตัวอย่าง", "cp874"),
        ("นักเรียน หนึ่ง", "cp874"),
        ("학생 이름 예시", "cp949"),
        ("Przykładowy Słuchacz Trzeci", "cp1250"),
        ("Первый Студент", "cp1251"),
        ("测试学生，第一个例子", "gb18030"),
    ],
)
def test_windows_code_pages_are_read(cells, name, encoding, rows):
    assert cells(("id,name\n" + f"009001,{name}\n" * rows).encode(encoding))[-1] == ["009001", name]


def test_a_control_code_does_not_make_text_binary(cells):
    assert cells(b"id,name\n" + b"2,Student 02\n" * 20 + b"1,Student\x07 01\n")[-1] == ["1", "Student\x07 01"]


@pytest.mark.parametrize(("separator", "inner"), [(",", ";"), (";", ","), (",", "\t"), (",", "|")])
def test_separators_in_quoted_lines_do_not_count(cells, separator, inner):
    answer = f"1{inner}2\n3{inner}4\n5{inner}6\n7{inner}8"
    text = f"id{separator}1a\n" + f'7{separator}"{answer}"\n' * 3
    assert cells(text.encode()) == [["id", "1a"], *[["7", answer]] * 3]


def test_a_zipped_csv(cells):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("Quiz.csv", "id,1a\n007,5\n")
        archive.writestr("__MACOSX/._Quiz.csv", bytes(20))
    assert cells(file.getvalue()) == [["id", "1a"], ["007", "5"]]


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs an endless file")
def test_an_endless_file_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 1)
    with pytest.raises(QuizpropError, match="more than 1 MB"):
        read_tables(Path("/dev/zero"))


def test_decimal_commas_do_not_hide_the_semicolons(cells):
    assert cells(b"Exam, 2027\nid;1a\n1;1,5\n2;2,5\n")[-1] == ["2", "2,5"]


def test_a_workbook_keeps_sheets_rows_and_dates(tmp_path):
    book = openpyxl.Workbook()
    book.active["B3"], book.active["C3"], book.active["D3"] = 9001, 0.1 + 0.2, datetime.date(2027, 1, 2)
    book.create_sheet("Late")["A1"] = "007"
    book.create_sheet("Empty")
    book.save(tmp_path / "book.xlsx")
    first, second = read_tables(tmp_path / "book.xlsx")
    assert first.rows == [(3, ["", "9001", "0.3", "2027-01-02"])]
    assert isinstance(first.rows[0].cells[3], DateCell)
    assert second.place(second.rows[0]).endswith("book.xlsx, sheet Late, row 1")


def test_ods(cells):
    spaces = "".join(
        f' xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content{spaces}><table:table table:name="A"><table:table-row>'
            '<table:table-cell office:value-type="string"><text:p>007</text:p></table:table-cell>'
            '<table:table-cell office:value-type="float" office:value="1.5"/>'
            "</table:table-row></table:table></office:document-content>",
        )
    assert cells(file.getvalue()) == [["007", "1.5"]]


def test_html(cells):
    page = b"<!DOCTYPE html><title>x</title><table><tr><th>id<th>1a</tr><tr><td>007</td><td>a&lt;b<br>c</td></table>"
    assert cells(page) == [["id", "1a"], ["007", "a<b\nc"]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'id,1a\n1,"open\n2,3\n', "row 2"),
        (b"PK\x03\x04broken", "cannot be read as a spreadsheet"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "not a kind of file"),
        (b"1\n" * (limits.MAX_ROWS + 1), "limit"),
    ],
    ids=["open quote", "broken workbook", "picture", "too long"],
)
def test_bad_files_get_a_clear_error(cells, data, message):
    with pytest.raises(QuizpropError, match=message):
        cells(data)


def test_csv_holds_no_formula_and_reads_back(cells):
    row = ["=1+1", "@x", "-2+3", "+cmd", "-2.5", "'relu'", "ทดสอบ"]
    assert csv_bytes([row]).decode() == "\ufeff'=1+1,'@x,'-2+3,'+cmd,-2.5,'relu',ทดสอบ\r\n"
    assert cells(csv_bytes([row])) == [row]
    assert b";=" not in csv_bytes([["a;=1+1"]])


def test_xlsx_is_text_throughout_and_repeatable():
    rows = [["student", "1a"], ["007", ""], ["=1+1", ""]]
    sheet = openpyxl.load_workbook(io.BytesIO(xlsx_bytes(rows))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [("007", "s"), ("=1+1", "s")]
    assert (sheet["B2"].number_format, sheet.freeze_panes) == ("@", "A2")
    assert xlsx_bytes(rows) == xlsx_bytes(rows)
