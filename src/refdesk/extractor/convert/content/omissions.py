"""Say so when the choice leaves out enough prose to hold an answer."""

from refdesk.extractor.convert.content.choice import Choice

_SHORTEST_PROSE_CHARS = 80
_LEAST_CHARS = 1000
_LEAST_SHARE = 0.2
_QUOTED_CHARS = 60


def warn_of_omissions(choice: Choice) -> tuple[str, ...]:
    page, columns = choice.geometry, choice.columns
    is_prose = (page.unlinked > _SHORTEST_PROSE_CHARS) & (columns["since_first_copy"] == 0)
    is_lost = is_prose & ~choice.keep & ~choice.within("consent", "footer", "nav", share=0.5)
    lost, kept = int(page.size[is_lost].sum()), choice.kept_size()
    if lost < _LEAST_SHARE * kept or lost < min(_LEAST_CHARS, 200 + kept):
        return ()
    likeliest = choice.layout.blocks[int(((choice.probability + 1) * is_lost).argmax())].text
    sample = likeliest[:_QUOTED_CHARS].replace('"', "'")
    return (
        f"About {round(lost, -2):,} characters of prose were left out as not the main "
        f'content, such as "{sample}…". Pass prefer_readable_text: false for the whole page.',
    )
