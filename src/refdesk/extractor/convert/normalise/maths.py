"""Replace MathML, KaTeX, MathJax and formula images with their TeX."""

import re

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import TEX, classes

_FORMULAS = (
    "math, script[type^='math/tex'], .math, .arithmatex, .math-container, img.latex, math-renderer"
)
# Each of these holds the formula twice: once as MathML, once laid out for the eye.
_WRAPPERS = ".katex, mjx-container, .mwe-math-element"
_LAID_OUT_COPIES = ".MathJax, .MathJax_Preview, .MathJax_Display, .MathJax_CHTML, .MathJax_SVG"
_DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|(\\begin.*)", re.S)
_PATTERNS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
}
_DEEPEST_FORMULA = 40


def convert_maths(body: Body) -> None:
    """Replace each formula, and its laid-out copies, with its TeX."""
    formulas = body.select(_FORMULAS)
    if any(formula.tag == "script" for formula in formulas):
        body.remove(_LAID_OUT_COPIES)
        formulas = body.select(_FORMULAS)
    for formula in formulas:
        tex, display = _read(formula)
        shown = formula.closest(_WRAPPERS) or formula
        if tex.strip() and shown.parent is not None:
            attributes = {"display": "block"} if display else {}
            shown.replace_with(Element(TEX, attributes, [Text(" ".join(tex.split()))]))


def _read(formula: Element) -> tuple[str, bool]:
    """The formula's TeX, if it has any, and whether it stands on a line of its own."""
    if formula.tag == "script":
        return formula.text, "display" in (formula.attr("type") or "")
    if formula.tag == "img":
        return formula.attr("alt") or "", False
    if formula.tag == "math":
        source = formula.select_one("annotation[encoding*='tex' i]")
        tex = source.text if source else formula.attr("alttext") or _from_mathml(formula, 0)
        return tex, formula.attr("display") == "block"
    if formula.select_one("math, pre") or not (found := _DELIMITED.fullmatch(formula.text.strip())):
        return "", False
    assert found.lastindex is not None
    return found[found.lastindex], found.lastindex in (2, 3, 5) or "display" in classes(formula)


def _from_mathml(element: Element, depth: int) -> str:
    children = [child for child in element if isinstance(child, Element)]
    if element.tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not children or depth > _DEEPEST_FORMULA:
        text = re.sub(r"[{}%#&$]", r"\\\g<0>", element.text.strip())
        return rf"\text{{{text}}}" if element.tag == "mtext" else text
    parts = [_from_mathml(child, depth + 1) for child in children]
    if pattern := _PATTERNS.get(element.tag):
        if children[0].tag == "mrow" and element.tag.startswith("msu"):
            parts[0] = f"{{{parts[0]}}}"
        return pattern.format(*parts, "", "")
    joined = " ".join(parts)
    match element.tag:
        case "msqrt":
            return rf"\sqrt{{{joined}}}"
        case "mfenced":
            return f"{element.attr('open', '(')}{', '.join(parts)}{element.attr('close', ')')}"
        case "mtr":
            return " & ".join(parts)
        case "mtable":
            return r"\begin{matrix} " + r" \\ ".join(parts) + r" \end{matrix}"
    return joined
