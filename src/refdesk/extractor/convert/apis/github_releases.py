"""Write a repository's releases as a changelog, or one release with its files."""

from turbohtml import Element

from refdesk.common.document import Document, Metadata
from refdesk.extractor.convert.apis.github_thread import body_of
from refdesk.extractor.convert.apis.markup import bullets, element, facts, finish, link
from refdesk.extractor.convert.apis.replies import Json, Replies, day, objects, optional, string


def write(replies: Replies, links: bool, name: str, url: str) -> Document:
    if not replies.has("release"):
        parts = [part for release in replies.items("releases") for part in _release(release)]
        parts = parts or [element("p", "There are no releases here. There may still be tags.")]
        return finish(parts, Metadata(f"Releases of {name}", url=url), links)
    release = replies.object("release")
    parts = _release(release)
    if assets := objects(release["assets"]):
        files = (link(string(x["name"]), string(x["browser_download_url"])) for x in assets)
        parts += [element("h2", "Assets", anchor="assets"), bullets(files)]
    metadata = Metadata(
        f"Release of {name}",
        optional(release["author"], "login"),
        day(release["published_at"]),
        url=string(release["html_url"]),
    )
    return finish(parts, metadata, links)


def _release(release: Json) -> list[Element]:
    tag, name = string(release["tag_name"]), optional(release["name"])
    marks = [day(release["published_at"])]
    marks += ["pre-release"] * bool(release["prerelease"]) + ["draft"] * bool(release["draft"])
    heading = element("h2", f"{tag} ({', '.join(filter(None, marks))})", anchor=tag)
    return [heading, facts(("Title", name * (name != tag))), body_of({"body": None} | release)]
