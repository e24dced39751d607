"""Definitions and lines in source files."""

import pytest

from refdesk.common.document import MOST_HEADINGS, Style
from refdesk.common.errors import RefdeskError
from refdesk.extractor.convert import convert
from refdesk.extractor.convert.structure import syntax_tree
from refdesk.gateway.reading.forms import find_section
from refdesk.gateway.reading.forms.paths import outline_headings
from tests.support.gateway import fail, succeed
from tests.support.origin import Reply

# What each file's names select is between « and ».
SOURCES = {
    "a.go": (
        "package a // é\n\n«// Boil heats {.\nfunc (k *Kettle[T]) Boil() {\n\t_ = `}`\n}\n»"
        "\nfunc (p Pot) Boil() {}\n",
        ["Kettle.Boil", "(*Kettle).Boil", "kettle.boil", "func (k *Kettle) Boil()", "Boil"],
    ),
    "a.py": (
        'class Kettle:\n    """é😀"""\n\n«    # Why.\n    @property\n    def boil(self):\n'
        "        pass\n\n    @boil.setter\n    async def boil(self, x): ...\n»\nx = 1\n",
        ["Kettle.boil", "Kettle > boil", "boil", "`Kettle.boil()`", "def boil"],
    ),
    "a.js": (
        "(function () {\n«  /** é */\n  Kettle.prototype.boil = () => /}/;\n»  go();\n})();\n",
        ["Kettle.boil", "Kettle.prototype.boil", "Kettle#boil", "boil"],
    ),
    "b.h": ("«ZEXTERN uLong ZEXPORT boil OF((kettle k,\n uLong heat));\n»", ["boil"]),
    "b.js": ('var é="}";«const boil=function(){return 1};»function b(){}', ["boil"]),
    "a.ts": (
        "export class Kettle<T> {\n«  /** Doc. */\n  @log()\n  boil(): void;\n"
        "  boil(x?: T) {}\n»  pour() {}\n}\n",
        ["Kettle.boil"],
    ),
    "a.tsx": ("«export default () => <p>it's</p>;\n»", ["default"]),
    "a.rs": (
        "//! Crate.\nstruct Kettle;\nimpl<T> Heat for Kettle<T> {\n«    /// Doc.\n    #[inline]\n"
        "    fn boil<'a>(&'a self) {}\n»}\n",
        ["Kettle::boil", "Kettle.boil", "Heat::boil", "impl Heat for Kettle > boil"],
    ),
    "b.rs": ("cfg_rt! {\n«    /// Doc.\n    pub fn spawn() {}\n»}\n", ["spawn"]),
    "A.java": (
        "class A {\n  int x; // x\n  class Kettle {\n«    /** Doc. */\n    @Override\n"
        "    void boil() {}\n    void boil(int x) {}\n»  }\n}\n",
        ["A.Kettle.boil", "Kettle.boil", "boil(int)"],
    ),
    "a.c": (
        '#ifdef __cplusplus\nextern "C" {\n#endif\nint boil(void);\n«/* Doc. */\n'
        "MY_API my_int boil(void) {\n#if A\n  if (a) {\n#else\n  EACH(b, '}') {\n#endif\n  }\n}\n»"
        "int pour(void) { return 0; }\n#ifdef __cplusplus\n}\n#endif\nEND_DECLS\n",
        ["boil"],
    ),
    "a.h": (
        "namespace a {\nclass API Kettle {\n«  template <class T>\n  T boil() const {}\n»};\n}\n",
        ["Kettle::boil"],
    ),
}


def read(text, name):
    return convert(text.encode(), "text/plain; charset=utf-8", f"https://a.test/{name}", Style())


def selected(document, name):
    section = find_section(document, name)
    return document.text[section.start : section.end]


def unmarked(text):
    return text.replace("«", "").replace("»", "")


@pytest.mark.parametrize("file", SOURCES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_definition_comes_whole_with_what_stands_above_it(file, newline):
    marked, names = SOURCES[file]
    marked = marked.replace("\n", newline)
    document = read("\ufeff" + unmarked(marked), file)
    assert document.text == unmarked(marked)
    for name in names:
        assert selected(document, name) == marked[marked.index("«") + 1 : marked.index("»")], name
    for entry in outline_headings(document, 0, len(document.text)):
        assert find_section(document, entry.text).start == entry.offset


@pytest.mark.parametrize("name", ["Pot.boil", "boi", "Kettle.boil.x", "Kettle.boil #3"])
def test_a_name_that_is_only_similar_is_a_miss(name):
    with pytest.raises(RefdeskError) as miss:
        find_section(read(unmarked(SOURCES["a.py"][0]), "a.py"), name)
    assert "Kettle.boil" in miss.value.details["suggestions"]


def test_a_file_that_is_cut_short_is_text():
    for file, text in {
        "a.go": "package a\nfunc A() {}\nfunc B() {\n\tif x {\n",
        "a.py": "def a(): pass\ndef b():\n    call(1,",
        "a.c": "int a(void) {}\nint b(void) {\n",
        "a.rs": "<html>Not found, sorry</html>",
    }.items():
        document = read(text, file)
        assert (document.text, document.headings) == (text, ())
        with pytest.raises(RefdeskError, match="plain text"):
            find_section(document, "a")


def test_one_statement_that_the_grammar_does_not_know_costs_nothing_else():
    text = "function a() {\n  x |> y;\n}\n\nfunction b() {\n  return 1;\n}\n"
    assert [heading.text for heading in read(text, "a.js").headings] == ["a", "b"]


def test_a_file_that_takes_too_long_to_parse_is_text_with_a_warning(monkeypatch):
    monkeypatch.setattr(syntax_tree, "_LONGEST_PARSE_SECONDS", -1)
    assert "too complex" in read("def a(): pass\n", "a.py").warnings[0]


def test_definitions_that_are_too_many_to_list_can_still_be_named():
    document = read("".join(f"function f{n}(){{}}" for n in range(MOST_HEADINGS + 9)), "a.js")
    assert (len(document.headings), document.warnings) == (MOST_HEADINGS, ())
    assert selected(document, "f3") == "function f3(){}"


async def test_source_is_read_by_outline_name_and_line(client, origin):
    text = unmarked(SOURCES["a.ts"][0])
    url = origin.serve("/a.ts", Reply(text, content_type="video/mp2t"))
    assert (await succeed(client, "web_fetch", url=url))["text"] == text
    cut = await succeed(client, "web_fetch", url=url, max_content_chars=20)
    names = ["Kettle", "Kettle.boil", "Kettle.boil #2", "Kettle.pour"]
    assert [entry["heading"] for entry in cut["outline"]] == names
    assert (await succeed(client, "web_fetch", url=f"{url}#pour"))["text"] == "  pour() {}\n"

    lines = text.splitlines(keepends=True)
    assert (await succeed(client, "web_fetch", url=f"{url}#L2C1-L3C4"))["text"] == "".join(
        lines[1:3]
    )
    past = await succeed(client, "web_fetch", url=url, section="l7-90")
    assert (past["text"], past["warnings"]) == ("}\n", ["The file ends at line 7."])
    assert "L1-L7" in (await fail(client, "web_fetch", url=url, section="L8"))["message"]
    assert "not found" in (await succeed(client, "web_fetch", url=f"{url}#L8"))["warnings"][0]


def test_a_heading_comes_before_a_line_of_that_name():
    document = read("# Caches\n\n## L1\n\nFast.\n", "a.md")
    assert selected(document, "L1") == "## L1\n\nFast.\n"
    assert selected(document, "L1-L1") == "# Caches\n"
