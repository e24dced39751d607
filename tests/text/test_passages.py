"""What comes with a match, and what the reply says of itself."""

import json

import pytest

from refdesk.common.document import Style
from refdesk.extractor.convert import convert
from refdesk.text.terms import LINK_TARGET
from tests.gateway.reading.pages import FILLER, html_page
from tests.text.asking import ask, markdown

PADDING = "".join(f"<h2>Year {n}</h2><p>{FILLER * 3}</p>" for n in range(20))
LONG = "It is described here at some length, so that nothing joins it for being short. " * 6
BUDGETS = pytest.mark.parametrize("budget", [900, 4000])


def page_with(body):
    html = html_page(f"<h1>Manual</h1>{PADDING}<h2>Options</h2>{body}{PADDING}")
    return convert(html.encode(), "text/html", "https://example.com/", Style())


@BUDGETS
def test_a_defined_term_brings_its_definition(budget):
    page = page_with(f"<dl><dt>Sluice gate</dt><dd><p>{LONG}</p><p>It is shut.</p></dd></dl>")
    text, _ = ask(page, "sluice gate", budget)
    assert LONG.strip() in text
    assert "It is shut." in text


@BUDGETS
def test_a_line_that_introduces_a_list_brings_the_list(budget):
    items = [f"Number {n}, which is good for most purposes and some more" for n in range(12)]
    listed = "".join(f"<li>{item}</li>" for item in items)
    page = page_with(f"<p>{LONG}</p><p>There are codecs, which include:</p><ul>{listed}</ul>")
    text, _ = ask(page, "codecs", budget)
    assert all(item in text for item in items)


@BUDGETS
@pytest.mark.parametrize(
    "option",
    [
        "<p><code>--{name}</code> {text}</p>",
        "<dl><dt>--{name}</dt><dd><p>{text}</p></dd></dl>",
        '<dl><dt id="{name}">--{name}</dt><dd><p>{text}</p></dd></dl>',
    ],
)
def test_a_version_note_travels_with_the_option_below_it(option, budget):
    page = page_with(
        f"<p>New in version 2.0.</p>{option.format(name='drain', text=LONG)}"
        f"<p>New in version 3.0.</p>{option.format(name='flood', text=LONG)}"
    )
    before, _, after = ask(page, "--flood", budget)[0].partition("flood")
    assert after
    assert before.rpartition("New in version ")[2].startswith("3.0")


def test_a_note_that_closes_one_entry_is_not_given_to_the_next():
    page = page_with(
        f'<dl><dt id="drain">drain</dt><dd><p>{LONG}</p><p>New in version 2.0.</p></dd>'
        f'<dt id="flood">flood</dt><dd><p>{LONG}</p></dd></dl>'
    )
    assert "2.0" not in ask(page, "flood", 600)[0]
    assert "2.0" in ask(page, "drain", 600)[0]


@pytest.mark.parametrize("name", ["scale.js", "scale.md"])
@pytest.mark.parametrize(
    "caller", ["function use{n}() {{ return weigh({n}); }}\n", "weigh({n});\n"]
)
def test_a_definition_outranks_its_callers_and_comes_whole(name, caller):
    callers = [caller.format(n=n) for n in range(200)]
    definition = "function weigh(x) {\n  const grams = x * 28;\n\n  return grams;\n}\n"
    code = "".join([*callers[:150], definition, *callers[150:]])
    text = f"```js\n{code}```\n" if name.endswith(".md") else code
    document = convert(text.encode(), "text/plain", f"https://example.com/{name}", Style())
    assert definition.strip() in ask(document, "weigh definition", 1000)[0]


def test_a_passage_of_minified_json_is_one_object_under_its_path():
    pets = ",".join(f'"pet{n}":{{"about":"{FILLER * 3}","legs":{n}}}' for n in range(40))
    text = f'{{"zoo":{{"house":{{"small":{{"mammals":{{{pets}}}}}}}}}}}'
    document = convert(text.encode(), "application/json", "https://example.com/a", Style())
    best = max(ask(document, "pet17 legs")[1].passages, key=lambda passage: passage.score)
    assert best.heading == "zoo > house > small > mammals > pet17"
    assert best.text == f'"pet17":{{"about":"{FILLER * 3}","legs":17}}'


def test_the_targets_of_links_do_not_use_up_the_budget():
    def reply(target):
        entries = (f"# Part {n}\n\nThe [valve]{target} number {n}. {FILLER}\n\n" for n in range(40))
        return ask(markdown("".join(entries)), "valve", 2000)[0]

    linked = reply(f"(https://example.com/{'a' * 100})")
    assert len(linked) > 2000
    assert LINK_TARGET.sub("", linked) == reply("")
    assert len(reply(f"(https://example.com/{'a' * 900})")) <= 4000


@pytest.mark.parametrize("query", ['"safety valve" opens', "opens “Safety  Valve”"])
def test_words_in_double_quotes_must_appear_exactly(query):
    right = "The [safety](https://example.com/)\n`valve` is red."
    wrong = ["It opens safety valves.", "The valve opens for safety."]
    page = markdown("".join(f"# Part\n\n{text}\n\n" for text in [*wrong, right]))
    assert ask(page, query)[0] == f"# Part\n\n{right}"
    assert ask(page, '"valve safety" opens')[0] == ""


def test_the_next_entries_are_named_and_a_match_among_equals_is_weak():
    text = "".join(f"# Pump {n}\n\nIt has a valve. {FILLER * 2}\n\n" for n in range(60))
    _, answer = ask(markdown(text), "which valve leaks in winter")
    assert answer.is_weak
    assert len(answer.leads) == 8
    assert all(text.startswith(f"# {lead.heading}\n", lead.offset) for lead in answer.leads)
    assert not {x.heading for x in answer.leads} & {x.heading for x in answer.passages}
    assert not ask(markdown(text), "pump 17")[1].is_weak


def test_a_lead_far_below_its_heading_shows_its_first_words():
    text = "# Log\n\n" + "".join(f"Day {n} had a valve. {FILLER * 3}\n\n" for n in range(60))
    leads = ask(markdown(text), "valve")[1].leads
    assert leads
    assert all(text.startswith(lead.preview[:30], lead.offset) for lead in leads)


def test_a_list_that_does_not_fit_is_marked_as_cut():
    listed = "".join(f"- Number {n}, which is good for most purposes\n" for n in range(200))
    text, _ = ask(markdown(f"There are codecs, which include:\n\n{listed}"), "codecs", 500)
    assert text.startswith("There are codecs, which include:\n\n- Number 0")
    assert text.endswith("[…]")


def test_a_name_that_the_page_lacks_makes_the_match_weak():
    page = markdown("# fs.readFile\n\nIt reads a file, async.\n\n# fs.close\n\nIt closes.")
    assert not ask(page, "fs.readFile")[1].is_weak
    assert ask(page, "fs.readFileAsync")[1].is_weak


def test_a_quoted_phrase_of_markup_signs_is_found_among_many_of_them():
    page = markdown(f"{'*' * 600}\n\n# Cron\n\nRun it at `* * * * * x`.")
    assert "Run it" in ask(page, '"* * * * * x"')[0]


def test_a_nested_item_comes_with_its_parent():
    items = "".join(f"- Widget{n}\n  - Fix the colour\n  - Fix fault{n}\n" for n in range(90))
    text, _ = ask(markdown(items), "fault47", 100)
    assert text.startswith("- Widget47\n")
    assert "fault47" in text


def test_a_version_finds_the_start_of_its_release():
    bumps = "".join(f"- Use part{n} at 18.4.0 or 0.4.18\n" for n in range(60))
    page = markdown("".join(f"# 4.18.{n}\n\n- Add thing{n}\n{bumps}\n" for n in (2, 1, 0)))
    assert "# 4.18.0\n\n- Add thing0" in ask(page, "what changed in 4.18.0", 1000)[0]


def test_json_is_searched_by_what_its_escapes_stand_for():
    text = json.dumps({"one": "Неверный пароль", "two": "a\nvalve"})
    document = convert(text.encode(), "application/json", "https://example.com/a", Style())
    assert all(ask(document, query)[0] for query in ("пароль", "valve"))
