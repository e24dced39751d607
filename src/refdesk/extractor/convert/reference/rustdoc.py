"""rustdoc shows versions and paths as bare words, and lets their place explain them."""

from turbohtml import Element, Text

from refdesk.extractor.convert.tags import plain_text


def name_versions(body: Element) -> None:
    """Say what each version is, and bring the crate's own out of the sidebar."""
    for corner in body.select(".rightside, .out-of-band, .sub-heading"):
        for node in corner:
            # These parted the version from links that are gone.
            if isinstance(node, Text) and not node.data.strip(" ·\xa0\n"):
                node.extract()
    for label in body.select("span.since"):
        if label.text[:1].isdecimal():
            label.insert(0, Text("Since "))
    version, title = body.select_one(".sidebar .version"), body.select_one(".main-heading")
    if version and title:
        number = plain_text(version).removeprefix("Version ")
        title.append(Element("p", None, [Text(f"Crate version: {number}")]))


def qualify_title(body: Element) -> None:
    """The path above the title says how to import the item."""
    path, name = body.select_one(".rustdoc-breadcrumbs"), body.select_one(".main-heading h1 > span")
    if path and name:
        name.insert(0, Text(f"{plain_text(path)}::"))
        path.extract()
