"""Find the language that a highlighter recorded for a code block."""

import re
from itertools import islice

from turbohtml import Element

from refdesk.extractor.convert.tags import classes

_PREFIXED = re.compile(
    r"(?:^|\s)(?:language-|lang[-:]|highlight-(?:source-|text-)?|brush:\s*|src-|source-|sp-(?=\w+$))"
    r"([\w+#.-]+)",
    re.I,
)
_NAME = re.compile(r"[\w+#.-]{1,24}")
_NO_LANGUAGE = frozenset(
    {"default", "none", "plain", "plaintext", "text", "txt", "undefined", "auto", "nohighlight"}
    | {"rouge", "wrapper", "wrap", "container", "block", "code", "line", "lines", "override"}
)
DIAGRAM_LANGUAGES = ("mermaid", "plantuml", "graphviz", "nomnoml", "wavedrom")
# Pandoc, highlight.js and hand-written pages give the language as a bare class.
_BARE_NAMES = frozenset(
    {"bash", "c", "clojure", "cpp", "csharp", "css", "dart", "diff", "dockerfile", "elixir"}
    | {"erlang", "go", "golang", "haskell", "html", "ini", "java", "javascript", "js", "json"}
    | {"jsx", "julia", "kotlin", "lua", "makefile", "nginx", "ocaml", "perl", "php", "powershell"}
    | {"py", "python", "r", "ruby", "rust", "scala", "sh", "shell", "sql", "swift", "toml", "ts"}
    | {"tsx", "typescript", "xml", "yaml", "yml", "zig", "zsh", *DIAGRAM_LANGUAGES}
)
_ATTRIBUTES = ("data-lang", "data-language", "data-code-lang", "data-tagsearch-lang", "language")


def code_language(block: Element) -> str:
    own = [*islice(block.iter_elements("code"), 1), block]
    wrappers = [node for node in islice(block.ancestors, 8) if isinstance(node, Element)]
    wrappers = [node for node in wrappers if node.tag not in ("td", "tr", "tbody", "table")][:4]
    for element in own + wrappers:
        if element.tag in ("body", "article", "main"):
            break
        names = [element.attr(attribute) or "" for attribute in _ATTRIBUTES]
        names += _PREFIXED.findall(element.attr("class") or "")
        if element in own or "highlight" in classes(element):
            names += [
                name for name in (*classes(element), element.attr("lang")) if name in _BARE_NAMES
            ]
        for name in names:
            if _NAME.fullmatch(name) and name.lower() not in _NO_LANGUAGE:
                return name.lower()
        if element.has_class("doctest"):
            return "pycon"
    return ""
