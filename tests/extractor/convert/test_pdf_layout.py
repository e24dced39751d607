import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refdesk.common.document import Style
from refdesk.extractor.convert import convert
from refdesk.extractor.convert.pdf import pages
from tests.extractor.convert.pdfs import box, lines, pdf, rule, text


def document(body: bytes, links: bool = True):
    return convert(body, "application/pdf", "https://example.org/a/b.pdf", Style(links=links))


def read(content: str, links: bool = True, **extras) -> str:
    return document(pdf(content, **extras), links).text.removeprefix("## Page 1\n\n")


CODE = "def brew(kettle):\n    if kettle.empty:\n        fill(kettle)   # first\n\n    return 1"


def test_code_is_fenced_with_its_indentation_and_empty_lines():
    page = text(50, 50, "Brew like this:") + lines(70, 70, CODE, "M") + text(50, 140, "Done.")
    assert read(page) == f"Brew like this:\n\n```\n{CODE}\n```\n\nDone."


def test_a_monospaced_font_is_known_by_its_widths():
    widths = " ".join(["600"] * 95)
    font = f"/Type/Font/Subtype/Type1/BaseFont/F17/FirstChar 32/LastChar 126/Widths[{widths}]"
    assert read(lines(70, 70, CODE, "X"), font=font) == f"```\n{CODE}\n```"


def test_code_keeps_its_indentation_on_the_next_page():
    body = pdf(lines(70, 700, "while True:\n    heat()", "M"), lines(70, 50, "    wait()", "M"))
    assert document(body).text.endswith("## Page 2\n\n```\n    wait()\n```")


def test_small_line_numbers_are_left_out():
    numbers = "".join(text(50, 70 + 12 * n, str(n + 1), size=6) for n in range(5))
    assert read(numbers + lines(70, 70, CODE, "M")) == f"```\n{CODE}\n```"


def test_code_in_a_proportional_font_is_known_by_its_statements():
    assert re.fullmatch(
        r"```\nif \(hot\) \{\n +pour\(\);\n\}\n```", read(lines(70, 70, "if (hot) {\n  pour();\n}"))
    )


def test_typewriter_quotes_are_made_straight():
    assert read(text(50, 50, "echo ’a’ ”b”", "M")) == "```\necho 'a' \"b\"\n```"


def test_a_name_in_the_font_of_code_keeps_its_hyphen():
    page = text(50, 50, "Install") + text(82, 50, "tea-", "M")
    page += text(50, 62, "timer", "M") + text(84, 62, "first")
    assert read(page) == "Install tea-timer first"


def test_a_name_that_ends_a_sentence_is_no_listing():
    page = text(50, 50, "The settings are read from") + text(50, 62, "__main__.py", "M")
    assert read(page) == "The settings are read from\n`__main__.py`"


CELLS = [["Pin", "Use", "Pull"], ["3", "reset", ""], ["4", "", "up"], ["5", "a|b", "down"]]
TABLE = """| Pin | Use | Pull |
| --- | --- | --- |
| 3 | reset |  |
| 4 |  | up |
| 5 | a\\|b | down |"""


@pytest.mark.parametrize("by_column", [False, True])
def test_aligned_cells_make_a_table_in_which_empty_cells_keep_their_place(by_column):
    places = sorted(((r, c) for r in range(4) for c in range(3)), key=lambda at: at[by_column])
    assert read("".join(text(50 + 80 * c, 50 + 14 * r, CELLS[r][c]) for r, c in places)) == TABLE


@pytest.mark.parametrize("is_ruled", [False, True])
def test_a_cell_may_take_several_lines(is_ruled):
    cells = [
        text(55, 62, "Mode", "B") + text(155, 62, "Effect", "B"),
        lines(55, 80, "slow and\nquiet") + lines(155, 80, "heats in\nten\nminutes"),
        text(55, 122, "fast") + text(155, 122, "boils"),
    ]
    frame = [rule(x, 50, height=78) for x in (50, 150, 250)]
    frame += [rule(50, y, width=200) for y in (50, 68, 110, 128)]
    assert read("".join(cells + frame * is_ruled)) == (
        "| Mode | Effect |\n| --- | --- |\n"
        "| slow and quiet | heats in ten minutes |\n| fast | boils |"
    )


def test_a_list_is_no_table():
    items = (text(50, 50 + 12 * n, f"{n + 1}.") + text(80, 50 + 12 * n, "Stir") for n in range(3))
    assert read("".join(items)) == "1. Stir\n2. Stir\n3. Stir"


PROSE = " ".join(f"the kettle number {n} is filled with cold water and then" for n in range(18))


@pytest.mark.parametrize("columns", [2, 3])
@pytest.mark.parametrize("is_drawn_across", [False, True])
def test_columns_are_read_one_after_another(columns, is_drawn_across):
    wrapped = textwrap.wrap(PROSE, 34)
    height = -(-len(wrapped) // columns)
    order = sorted(range(len(wrapped)), key=lambda n: n % height if is_drawn_across else n)
    page = text(50, 30, "A title that is long enough to reach over the gutter between the columns")
    page += "".join(
        text(50 + 180 * (n // height), 60 + 12 * (n % height), wrapped[n]) for n in order
    )
    assert " ".join(read(page).split()).endswith(f"columns {PROSE}")


def test_the_left_column_comes_first_even_if_it_is_drawn_last():
    left, right = (textwrap.fill(half, 40) for half in (PROSE, PROSE.upper()))
    assert read(lines(320, 50, right) + lines(50, 50, left)) == f"{left}\n\n{right}"


def test_text_on_its_side_is_read():
    assert read(f"q 0 1 -1 0 800 0 cm {lines(70, 300, CODE, 'M')} Q") == f"```\n{CODE}\n```"


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("BT /R 10 Tf 50 700 Td (ho) Tj 2.6 Tc (tt) Tj 0 Tc 19.3 0 Td (ea) Tj ET", "hot tea"),
        ("BT /R 10 Tf 50 700 Td 1.8 Tc (KETTLE) Tj ET", "KETTLE"),
        (text(50, 50, "tea") + rule(64.5, 49.6, width=3.6) + text(68.2, 50, "pot"), "tea_pot"),
        (text(50, 50, "tea pot") + rule(50, 51, width=31), "tea pot"),
        (text(50, 50, "10") + text(61.2, 46, "6", size=7) + text(68, 50, "cups"), "10^6 cups"),
        (text(50, 50, "log") + text(63.4, 52, "2", size=7) + text(70, 50, "n"), "log₂ n"),
        (lines(50, 50, "# no heading\n```\n<b>[a](b)"), "\\# no heading\n\\`\\`\\`\n\\<b>[a]\\(b)"),
    ],
    ids=["space", "spread", "underscore", "underline", "superscript", "subscript", "markup"],
)
def test_words_are_written_as_they_look(page, expected):
    assert read(page) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("an exam-\nple", "an example"),
        ("pass --keep-\nwarm now", "pass --keep-warm now"),
        ("in UTF-\n8", "in UTF-8"),
        ("a tea-\npot or a tea-pot", "a tea-pot or a tea-pot"),
        ("a tea-\npot or a teapot", "a teapot or a teapot"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_if_it_belongs_to_the_word(source, expected):
    assert read(lines(50, 50, source)) == expected


@pytest.mark.parametrize(
    ("address", "links", "expected"),
    [
        ("https://example.org/tea", True, "See [the\nguide](https://example.org/tea) now"),
        ("c.pdf", True, "See [the\nguide](https://example.org/a/c.pdf) now"),
        ("https://example.org/tea", False, "See the\nguide now"),
        ("javascript:pour", True, "See the\nguide now"),
    ],
)
def test_a_link_keeps_its_address(address, links, expected):
    action = f"/Subtype/Link/A<</S/URI/URI({address})>>"
    annotations = (action + box(70, 50, 16), action + box(49, 64, 26))
    page = text(50, 50, "See the") + text(50, 64, "guide now")
    assert read(page, links, annotations=annotations) == expected


def test_form_values_stand_beside_their_labels():
    fields = (
        f"/Subtype/Widget/FT/Tx/T(a)/V(Assam){box(100, 50, 80)}",
        f"/Subtype/Widget/FT/Btn/T(b)/V/Yes/AS/Yes/AP<</N<</Yes 3 0 R>>>>{box(100, 100, 12)}",
        f"/Subtype/Widget/FT/Tx/Ff 8192/T(c)/V(secret){box(100, 150, 80)}",
    )
    page = text(50, 50, "Tea:") + text(50, 100, "Milk:") + text(50, 150, "PIN:")
    assert read(page, annotations=fields) == "Tea: Assam\n\nMilk: [x]\n\nPIN:"


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("CBA git pull 12 FED", "דהו git pull 12 אבג"),
        ("the word is FED CBA in that tongue", "the word is אבג דהו in that tongue"),
        ("(CBA) FED", "דהו (אבג)"),
        (".CBA 3.5 FED", "דהו 3.5 אבג."),
    ],
)
def test_mixed_directions_come_in_reading_order(shown, expected):
    """The capitals are drawn as Hebrew letters."""
    font = "/Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 3 0 R"
    mapping = "1 beginbfrange <41> <46> <05D0> endbfrange"
    assert read(text(50, 50, shown, "X"), font=font, mapping=mapping) == expected


def test_a_scanned_page_is_named_but_an_empty_one_is_not():
    scan = "q 600 0 0 800 0 0 cm BI /W 1/H 1/BPC 8/CS/G ID x EI Q " + text(50, 780, "Copy")
    (warning,) = document(pdf(text(50, 50, "Tea"), "", scan)).warnings
    assert re.search(r"1 of 3 pages .* scans \(page 3\)", warning)


def test_text_with_no_unicode_mapping_is_flagged():
    font = (
        "/Type/Font/Subtype/Type0/BaseFont/F/Encoding/Identity-H/DescendantFonts"
        "[<</Type/Font/Subtype/CIDFontType2/BaseFont/F/CIDToGIDMap/Identity>>]"
    )
    (warning,) = document(pdf("BT /X 10 Tf 50 700 Td <003700480044> Tj ET", font=font)).warnings
    assert "no Unicode mapping" in warning


def test_the_rest_of_a_very_long_pdf_is_plain_text(monkeypatch):
    monkeypatch.setattr(pages, "_MOST_LAID_OUT_CHARS", 10)
    result = document(pdf(lines(70, 70, CODE, "M"), lines(70, 70, CODE, "M")))
    assert result.text.count("```") == 2
    assert result.text.endswith("return 1")
    assert re.search(r"plain lines .*\(page 2\)", result.warnings[0])


PLACES = st.tuples(st.integers(0, 12), st.integers(0, 30))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(PLACES, st.sampled_from("RBM")), max_size=50), st.lists(PLACES))
def test_no_arrangement_loses_or_repeats_a_word(words, rules):
    fonts = dict(words)
    page = "".join(
        text(20 + 40 * x, 40 + 13 * y, f"w{x}y{y}", font) for (x, y), font in fonts.items()
    )
    page += "".join(rule(17 + 40 * x, 30 + 13 * y, height=70) for x, y in rules)
    assert sorted(re.findall(r"w\d+y\d+", read(page))) == sorted(f"w{x}y{y}" for x, y in fonts)


SYMBOLS = "/Type/Font/Subtype/Type1/BaseFont/Symbol"
# The code of the square root in that font.
ROOT = "Ö"


def test_a_root_stays_on_its_line_with_what_is_under_its_bar():
    page = text(50, 50, "The line above.") + text(50, 62, "It is") + text(72, 54, ROOT, "X")
    page += rule(77.5, 54, 14) + text(77.5, 62, "a") + text(86, 62, "b") + text(96, 62, "or so.")
    assert read(page, font=SYMBOLS) == "The line above.\nIt is √(a b) or so."


def test_a_struck_relation_is_negated():
    page = text(50, 50, "a") + text(60, 50, "6", "B") + text(60, 50, "= b, and 6 = 6")
    assert read(page) == "a ≠ b, and 6 = 6"


def test_formulas_with_large_signs_get_a_warning():
    font = "/Type/Font/Subtype/Type1/BaseFont/CMEX10"
    body = pdf(text(50, 50, "Plain."), text(50, 50, "X", "X"), font=font)
    (warning,) = document(body).warnings
    assert "formulas" in warning
    assert "(page 2)" in warning
