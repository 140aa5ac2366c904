import csv
import io
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mmddp import InputError
from mmddp.report.document import Bars, Interval, Matrix, Report, Section, Spread, Table
from mmddp.report.folder import write_report
from mmddp.report.markup import latex, markdown, spreadsheet
from mmddp.report.text import file_stem, one_line

ODD = r"=<b>$\x{$ 李 | _a_ &amp; 5%"


def report(*tables, charts=()):
    return Report("Title", "Method.", [Section("Section", tables, charts, [ODD])])


def test_a_cell_of_several_numbers_is_several_columns_of_csv():
    rows = [[ODD, Spread(1.234, 0.5), Interval(-2, -3, -1)], ["baseline", 7.0, None]]
    text = spreadsheet(Table("t", "T", ["System", "F1", "Δ"], rows))
    assert list(csv.reader(io.StringIO(text.removeprefix("\ufeff")))) == [
        ["System", "F1 mean", "F1 sd", "Δ difference", "Δ low", "Δ high"],
        ["'" + ODD, "1.234", "0.5", "-2", "-3", "-1"],
        ["baseline", "7.0", "", "", "", ""],
    ]


def test_latex():
    rows = [[r"\input{x}_%", Spread(1.234, 0.5), Interval(-2, -3, -1)]]
    text = latex(Table("t", "T", ["Q-Elab", "Link&Rel", "Δ"], rows))
    assert r"{lrr}" in text and r"Q-Elab & Link\&Rel & $\Delta$ \\" in text
    assert (
        r"\textbackslash{}input\{x\}\_\% & 1.23 $\pm$ 0.50 & $-$2.00 {[}$-$3.00, $-$1.00{]}{*} \\"
    ) in text


@given(st.text(r"a1 _*`|\<>[]()&#;!~$", min_size=1).filter(str.strip))
def test_text_in_markdown_stays_text(text):
    document = markdown(report(Table("t", "T", ["Name"], [[text]])))
    cell = [t for t in MarkdownIt("js-default").parse(document) if t.type == "inline"][-1]
    assert [(part.type, part.content) for part in cell.children] == [("text", one_line(text))]


@given(st.text(), st.text())
def test_different_names_get_different_files(a, b):
    assert (file_stem(a).casefold() == file_stem(b).casefold()) == (a == b)
    assert file_stem(a).isascii() and "/" not in file_stem(a) and len(file_stem(a)) < 100


def test_plots_show_labels_as_they_are_and_repeat_exactly(tmp_path):
    charts = [Bars("bars", "B", "F1", [ODD], {"_x": [Spread(1, 0.5)], "y": [None]})]
    content = report(Matrix("m", "M", ["Gold", ODD], [[ODD, 2]]), charts=charts)
    pages = [write_report(content, tmp_path / name) for name in "ab"]
    assert "<b>" not in pages[0].read_text("utf-8")
    assert {ODD, "_x"} <= set(ElementTree.parse(tmp_path / "a/plots/bars.svg").getroot().itertext())
    for name in ("report.html", "plots/m.svg", "plots/m.pdf"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_a_report_replaces_only_the_files_of_an_earlier_one(tmp_path):
    write_report(report(Table("old", "T", ["A"], [])), tmp_path)
    (tmp_path / "tables/mine.csv").touch()
    write_report(report(Table("new", "T", ["A"], [])), tmp_path)
    assert sorted(p.name for p in tmp_path.glob("tables/*")) == ["mine.csv", "new.csv", "new.tex"]
    (tmp_path / "plots/results.json").parent.mkdir()
    (tmp_path / "plots/results.json").touch()
    with pytest.raises(InputError, match=r"has a results\.json of its own"):
        write_report(report(), tmp_path / "plots")
