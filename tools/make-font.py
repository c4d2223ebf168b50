#!/usr/bin/env python3
"""Make assets/fonts/RainCode-Bold.ttf, a renamed subset of BIZ UDGothic Bold.

Needs Debian's fonts-morisawa-bizud-gothic and the Python package fonttools.
"""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

SOURCE = "/usr/share/fonts/truetype/bizud-gothic/BIZUDGothic-Bold.ttf"
TARGET = Path(__file__).parent.parent / "assets/fonts/RainCode-Bold.ttf"
KATAKANA = range(0x30A1, 0x30FB)
# Added to a katakana's code point, this gives the private one of its half-width drawing.
ONE_CELL_OFFSET = 0x100000
BLOCKS = [
    range(0x20, 0x7F),  # ASCII
    range(0xA0, 0x250),  # Latin with accents
    range(0x370, 0x500),  # Greek and Cyrillic
    range(0x2010, 0x203F),  # dashes, quotes, ellipsis
    range(0x20AC, 0x20AD),  # euro
    range(0x2190, 0x2194),  # arrows
    range(0x3000, 0x3100),  # Japanese punctuation and kana
    range(0xFF01, 0xFFA0),  # full-width ASCII and half-width katakana
    range(KATAKANA.start + ONE_CELL_OFFSET, KATAKANA.stop + ONE_CELL_OFFSET),
]
# The original's name is a trademark.
NAMES = {1: "Rain Code", 3: "RainCode-Bold", 4: "Rain Code Bold", 6: "RainCode-Bold"}
COPYRIGHT, STYLE, LICENCE, LICENCE_URL = 0, 2, 13, 14


def half_width_forms(font: TTFont) -> dict[str, str]:
    """Glyph name to the name of its one-cell drawing, from the `hwid` feature."""
    gsub = font["GSUB"].table
    forms: dict[str, str] = {}
    for record in gsub.FeatureList.FeatureRecord:
        if record.FeatureTag == "hwid":
            for index in record.Feature.LookupListIndex:
                for table in gsub.LookupList.Lookup[index].SubTable:
                    forms |= getattr(table, "ExtSubTable", table).mapping
    return forms


def main() -> None:
    font = TTFont(SOURCE, recalcTimestamp=False)
    forms = half_width_forms(font)
    # Voiced katakana have no half-width code points, so the rain finds those drawings at private ones.
    for table in font["cmap"].tables:
        if table.format == 12:
            for code in table.cmap.keys() & KATAKANA:
                table.cmap[code + ONE_CELL_OFFSET] = forms.get(table.cmap[code], table.cmap[code])

    # The font lacks Romanian's comma-below letters. Their cedilla twins are the usual stand-ins.
    for table in font["cmap"].tables:
        for lacking, twin in zip("ȘșȚț", "ŞşŢţ"):
            if ord(twin) in table.cmap:
                table.cmap[ord(lacking)] = table.cmap[ord(twin)]

    kept_names = [COPYRIGHT, STYLE, LICENCE, LICENCE_URL, *NAMES]
    options = subset.Options(layout_features=[], hinting=False, name_IDs=kept_names)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[code for block in BLOCKS for code in block])
    subsetter.subset(font)
    for record in font["name"].names:
        record.string = NAMES.get(record.nameID, record.string)
    font.save(TARGET)


if __name__ == "__main__":
    main()
