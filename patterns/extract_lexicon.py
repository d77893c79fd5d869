"""Prints lexicon.tsv, given the folder with the Life Lexicon's pages: Help/Lexicon in Golly."""

import html
import re
import sys
from itertools import groupby
from pathlib import Path

HEADER = """\
# The diagrams of the Life Lexicon, release 29: a name, a tab, and its cells as RLE or `=` and another name.
# The Life Lexicon is copyright Stephen A. Silver 1997-2018, and was updated by Dave Greene and David Bell.
# It names who found each pattern: https://conwaylife.com/ref/lexicon/
# This file has its names and cells, rewritten by extract_lexicon.py, and none of its text. It is under the
# Lexicon's licence, CC BY-SA 3.0: https://creativecommons.org/licenses/by-sa/3.0/"""

ENTRY = re.compile(r"<p><a name=[^>]*>:</a><b>(.*?)</b>(.*?)(?=<p><a name=|\Z)", re.S)
DIAGRAM = re.compile(r'<a href="lexpatt:">([.Oab\s]*)</a>')
SYNONYM = re.compile(r'\s*(?:\([^)]*\)\s*)?= <a href="[^"]*">([^<]*)</a>')


def rle(diagram: str) -> str:
    """The runs of a picture. One has letters for the live cells that its text speaks of."""
    cells = "$".join(re.sub("[ab]", "O", row).rstrip(".") for row in diagram.split()).rstrip("$")
    runs = ((len(list(run)), {".": "b", "O": "o", "$": "$"}[cell]) for cell, run in groupby(cells))
    return "".join(f"{count}{tag}" if count > 1 else tag for count, tag in runs) + "!"


def plain(text: str) -> str:
    """Without tags, entities and line breaks."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", text)).split())


def main(folder: Path) -> None:
    """Prints each diagram, and each name that only stands for an entry with one."""
    pages = (page.read_text() for page in sorted(folder.glob("lex_?.htm")))
    entries = [(plain(name), text) for page in pages for name, text in ENTRY.findall(page)]
    drawn = {name.lower() for name, text in entries if DIAGRAM.search(text)}
    print(HEADER)
    for name, text in entries:
        for number, diagram in enumerate(DIAGRAM.findall(text), 1):
            print(name if number == 1 else f"{name} diagram {number}", rle(diagram), sep="\t")
        synonym = SYNONYM.match(text)
        if name.lower() not in drawn and synonym and plain(synonym[1]).lower() in drawn:
            print(name, "=" + plain(synonym[1]), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
