"""What any program must do: `floors.py read FILE`, or `floors.py write FILE OUT`."""

import sys
import zipfile

from lxml import etree

with zipfile.ZipFile(sys.argv[2]) as source:
    trees = {
        name: etree.fromstring(source.read(name))
        for name in ("word/document.xml", "word/footnotes.xml")
    }
    if sys.argv[1] == "write":
        with zipfile.ZipFile(sys.argv[3], "w", zipfile.ZIP_DEFLATED, compresslevel=6) as out:
            for name in source.namelist():
                out.writestr(
                    name, etree.tostring(trees[name]) if name in trees else source.read(name)
                )
