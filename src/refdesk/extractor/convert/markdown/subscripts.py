"""The notation for superscripts and subscripts, in pages and PDFs alike."""

_LOW_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def with_script_sign(text: str, sign: str, runs_on: bool) -> str:
    """`2^8`, `x_i`, `log₂`, and brackets wherever the end would be unclear."""
    if sign == "_" and text.isascii() and text.isdecimal():
        return text.translate(_LOW_DIGITS)
    is_clear = (text.isalnum() and not runs_on) or (text[0], text[-1]) == ("(", ")")
    return sign + (text if is_clear else f"({text})")
