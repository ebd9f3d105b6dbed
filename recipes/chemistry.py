"""Write the examples of `builtin:chemistry` as JSONL. See recipes/README.md."""

import argparse
import json
import random
import re
from dataclasses import replace
from pathlib import Path

from general import FIELDS
from sources import sample

from handful import Document, Link, read, write
from handful.formats import inline

LINKS = Path(__file__).with_name("chemistry_links.jsonl")
# Any of these may mean a reaction, so a paragraph that holds one is never taught as holding none.
REACTION = re.compile(
    r"mmol|\bmol\b|\beq\b|equiv|yield|title|afford|\bgave\b|\bgive|NMR|m/z|\bMS\b|reflux|stirr|chromatogra|"
    r"synthes|prepared|preparation|\breact(?:ed|ing)\b|scheme|intermediate|^\W*(?:example|step)|\bobtained",
    re.IGNORECASE,
)
ASSAY = re.compile(r"assay|incubat|\bcells\b|\bmice\b|\brats\b|\bwells?\b|IC50|buffer", re.IGNORECASE)
CLAIM = re.compile(r"^\d+\. (?:A|An|The) ")
NMR_SOLVENT = re.compile(r"NMR[^.;δ]{0,30}$")


def kind_of(paragraph):
    """What sort of text without a reaction this is, or None if it may hold one or be the heading of one."""
    if REACTION.search(paragraph) or not 12 <= len(paragraph.split()) <= 150:
        return None
    if CLAIM.match(paragraph):
        return "claims"
    if ASSAY.search(paragraph):
        return "assays"
    return (
        "background" if paragraph.endswith(".") and not re.search(r"\d ?(?:m?[gL]|ml|°)", paragraph) else None
    )


def paragraphs_by_kind(files):
    paragraphs = {"claims": {}, "assays": {}, "background": {}}
    for file in files:
        for line in file.read_text("utf-8").splitlines():
            if kind := kind_of(line.strip()):
                paragraphs[kind][line.strip()] = None
    return {kind: [Document(text) for text in texts] for kind, texts in paragraphs.items()}


def without_nmr_solvents(document):
    """The labels mark these in one snippet out of five."""
    spans = (span for span in document.spans if not NMR_SOLVENT.search(document.text[: span.start]))
    return replace(document, spans=tuple(spans))


def with_links(document, links):
    """`links` gives, for each label, the offsets at which its sources and targets start."""
    at = {span.start: index for index, span in enumerate(document.spans)}
    found = (
        Link(at[source], at[target], label)
        for label in ("ARG1", "ARGM")
        for source, target in links[label]
        if target in at
    )
    return replace(document, links=tuple(found))


def snippets(data):
    links = {record["id"]: record for record in map(json.loads, LINKS.read_text().splitlines())}
    labelled = read(data / "patents" / "labelled.jsonl")
    return [with_links(without_nmr_solvents(document), links[document.id]) for document in labelled]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds sources/ and patents/")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    documents = snippets(options.data)
    kinds = paragraphs_by_kind(sorted((options.data / "sources" / "weave" / "training").glob("*.txt")))
    for kind, words in {"claims": 2000, "assays": 5000, "background": 3000}.items():
        documents += sample(kinds[kind], words)
    lines = [line for file in sorted(FIELDS.glob("*.txt")) for line in file.read_text("utf-8").splitlines()]
    documents += (Document(inline.parse(line).text) for line in random.Random(0).sample(lines, 100))
    write(documents, options.output)


if __name__ == "__main__":
    main()
