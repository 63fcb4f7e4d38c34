"""Prints the table of packages/features/src/text/characters.ts. It needs Python 3.12, which has Unicode 15.0."""

import unicodedata

assert unicodedata.unidata_version == "15.0.0"


# Above FFFF, whole blocks count: the historic and minority scripts, mathematical letters, and the rarer Chinese characters.
BLOCKS = [(0x10000, 0x1BFFF), (0x1D400, 0x1D7FF), (0x1E000, 0x1EFFF), (0x20000, 0x3FFFF)]


def is_word(code):
    if code > 0xFFFF:
        return any(first <= code <= last for first, last in BLOCKS)
    # A variation selector or a keycap is a mark, but it belongs to an emoji.
    if 0xFE00 <= code <= 0xFE0F or 0x20D0 <= code <= 0x20FF:
        return False
    return unicodedata.category(chr(code))[0] in "LMN" or chr(code) == "_"


def base36(number):
    return (base36(number // 36) if number >= 36 else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[number % 36]


edges = [code for code in range(1, 0x110000) if is_word(code) != is_word(code - 1)]
print(" ".join(base36(edge - before) for before, edge in zip([0] + edges, edges)))
