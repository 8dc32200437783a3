"""Render files in LibreOffice before and after `--restart chapter`, and compare the pages.

`python -m scripts.pages FILE...` needs soffice and pdftotext. The control has the same section
breaks but one sequence of notes, so it tells what the breaks do from what shorter marks do.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import docnotes


def render(files: list[Path], folder: Path) -> list[list[str]]:
    """The text of each page of each file."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder]
    subprocess.run([*convert, *files], capture_output=True, check=True)
    texts = (
        subprocess.check_output(["pdftotext", "-layout", folder / f"{file.stem}.pdf", "-"])
        for file in files
    )
    return [text.decode().split("\f")[:-1] for text in texts]


def edges(pages: list[str]) -> list[tuple[str, str]]:
    """Each page's first and last line, where its header and footer are, without digits."""
    lines = (
        [" ".join(re.sub(r"\d", " ", line).split()) for line in page.strip().split("\n")]
        for page in pages
    )
    return [(page[0], page[-1]) for page in lines]


def compare(source: bytes, folder: Path) -> list[list[str]]:
    """The pages before, after, and of the control."""
    files = [folder / f"{name}.docx" for name in ("before", "after", "control")]
    files[0].write_bytes(source)
    docnotes.renumber(source, files[1], restart="chapter")
    docnotes.renumber(files[1], files[2], restart="never")
    return render(files, folder)


if __name__ == "__main__":
    for file in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                before, after, control = compare(file.read_bytes(), Path(scratch))
            except docnotes.OptionError:
                continue  # No chapter headings.
            except subprocess.CalledProcessError:
                print(f"{file.name}: LibreOffice could not render it")
                continue
        same = sum(one == other for one, other in zip(edges(before), edges(after), strict=False))
        counts = f"{len(before)} pages before, {len(after)} after, {len(control)} in the control"
        print(f"{file.name}: {counts}; {same} begin and end as they did", flush=True)
