import openpyxl
import pytest

from handful.document import UNLABELLED, Document, Span
from handful.formats import read, write

CLEAN = "in\tO\ndry\tB-SOLVENT\nTHF\tI-SOLVENT\n\nadd\tO\nNaH\tB-BASE\n"
EXPECTED = [("in dry THF", "SOLVENT:dry THF"), ("add NaH", "BASE:NaH")]
SPELLINGS = {
    "clean": CLEAN,
    "spaces": CLEAN.replace("\t", "   "),
    "commas": CLEAN.replace("\t", ",").replace("\n\n", "\n,\n"),
    "semicolons": CLEAN.replace("\t", ";"),
    "quoted": '"in"\t"O"\n"dry"\t"B-SOLVENT"\n"THF"\t"I-SOLVENT"\n""\t""\n"add"\t"O"\n"NaH"\t"B-BASE"\n',
    "crlf": CLEAN.replace("\n", " \r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "io": CLEAN.replace("B-", "I-"),
    "bare": CLEAN.replace("B-", "").replace("I-", ""),
    "bioes": CLEAN.replace("I-", "E-").replace("B-BASE", "S-BASE"),
    "bilou": CLEAN.replace("I-", "L-").replace("B-BASE", "U-BASE"),
    "tag first": "O in\nB-SOLVENT dry\nI-SOLVENT THF\n\nO add\nB-BASE NaH\n",
    "header": "Word\tNER tag\n" + CLEAN,
    "title": "My labels\t\n\t\ntoken\ttag\n" + CLEAN,
    "title and no header": "My labels\n\n" + CLEAN,
    "padded": CLEAN.replace("\t", ", "),
    "notes": "word,tag,notes\n" + CLEAN.replace("\t", ",").replace("B-BASE", "B-BASE,not sure"),
    "sentence column last": "word,tag,sentence\nin,O,1\ndry,B-SOLVENT,1\n\nTHF,I-SOLVENT,1\n"
    "add,O,2\nNaH,B-BASE,2\n",
    "comments": "# made today\n#\tpage=1\tline=2\n" + CLEAN,
    "2003": "-DOCSTART- -X- -X- O\n\nin IN B-PP O\ndry JJ B-NP B-SOLVENT\nTHF NN I-NP I-SOLVENT\n\n"
    "add VB B-VP O\nNaH NN B-NP B-BASE\n",
    "numbered": "1\tin\tO\n2\tdry\tB-SOLVENT\n3\tTHF\tI-SOLVENT\n\n1\tadd\tO\n2\tNaH\tB-BASE\n",
    "sentence column": "Sentence #,Word,Tag\ns1,in,O\n,dry,B-SOLVENT\n,THF,I-SOLVENT\n"
    "s2,add,O\ns2,NaH,B-BASE\n",
}


@pytest.mark.parametrize("name", ["a.conll", "a.txt", "a.csv"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_alike(parsed, name, spelling):
    assert parsed(name, SPELLINGS[spelling]) == EXPECTED


def test_a_workbook_of_tokens(tmp_path):
    book = openpyxl.Workbook()
    for line in CLEAN.splitlines():
        book.active.append([None, *line.split()])
    book.save(tmp_path / "a.xlsx")
    assert [[span.text for span in d.spans] for d in read(tmp_path / "a.xlsx")] == [["dry THF"], ["NaH"]]


def test_iob1_separates_neighbours(parsed):
    assert parsed("a.conll", "THF I-S\nDMF B-S\n") == [("THF DMF", "S:THF", "S:DMF")]


def test_tokens_that_look_like_syntax(parsed):
    content = 'label\tO\n#\tO\n#tag\tB-X\n"\tO\n,\tO\n5\xa0g\tB-Y\nO\tB-Z\n'
    assert parsed("a.conll", content) == [('label # #tag " , 5\xa0g O', "X:#tag", "Y:5\xa0g", "Z:O")]


def test_quotes_added_by_a_spreadsheet(parsed):
    assert parsed("a.tsv", '""""\tO\nTHF\tB-S\n","\tO\n') == [('" THF ,', "S:THF")]


@pytest.mark.parametrize(
    "text", ["I like tea\nI hate rain\n", "Vitamin B\nHepatitis B\n", "add L-proline\nadd s-BuLi\n"]
)
def test_prose_is_not_taken_for_conll(parsed, text):
    assert parsed("a.txt", text, labels=False) == [(text,)]


@pytest.mark.parametrize("line", ["water", "water\tSOLVENT", "#water\tSOLVENT", "water\t0", "a\tb\tO"])
def test_a_bad_line_is_named(refusal, line):
    assert "a.conll:7: " in refusal("a.conll", f"{CLEAN}{line}\n")


def test_zeros_for_outside_are_not_read_as_labels(refusal):
    assert "O (the letter)" in refusal("a.conll", "a 0\nb 0\nc 0\nTHF B-S\n")


def test_a_space_in_a_token_does_not_cut_it(refusal):
    assert "a.conll:6: " in refusal("a.conll", "O a\n" * 5 + "B-S ethyl acetate\n")


def test_numbered_tags_are_refused(refusal):
    assert "tags are numbers" in refusal("a.conll", "in 0\nTHF 1\n")


def test_several_tag_columns_are_merged_or_chosen(parsed):
    content = "A\tB-X\tO\nB\tO\tB-Y\n\nC\tB-X\n"
    assert parsed("a.conll", content) == [("A B", "X:A", "Y:B"), ("C", "X:C")]
    assert parsed("b.conll", "A\tB-X\tO\nB\tO\tB-Y\n", column="3") == [("A B", "Y:B")]


def test_unread_columns_and_empty_tokens_are_reported(parsed, caplog):
    assert parsed("a.conll", "in\tIN\tO\n\tNN\tO\nTHF\tNN\tB-S\n") == [("in THF", "S:THF")]
    assert "columns not read: 1; empty tokens dropped: 1" in caplog.text


@pytest.mark.parametrize("header", ["", "token\ttag\n"])
def test_tokens_alone_are_unlabelled(saved, header):
    [document] = read(saved("a.conll", f"{header}in\nTHF\n"))
    assert (document.text, document.labelled) == ("in THF", UNLABELLED)


def test_output_keeps_the_tokens_even_through_jsonl(saved, tmp_path):
    source = saved("a.conll", "N,N-dimethyl\tB-X\n(25°C)\tO\n\n")
    write(read(source), tmp_path / "b.jsonl")
    write(read(tmp_path / "b.jsonl"), tmp_path / "c.conll")
    assert (tmp_path / "c.conll").read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    ("scheme", "tags"),
    [("io", "III"), ("iob1", "IIB"), ("iob2", "BIB"), ("bioes", "BES"), ("bilou", "BLU")],
)
def test_written_schemes(capsys, scheme, tags):
    write([Document("a b c", (Span(0, 3, "X"), Span(4, 5, "X")))], None, f"conll-{scheme}")
    assert capsys.readouterr().out.split()[1::2] == [f"{tag}-X" for tag in tags]


def test_spans_that_tags_cannot_hold_are_reported(capsys, caplog):
    spans = (Span(0, 2, "X"), Span(1, 3, "Y"))
    write([Document("THF dry", spans, tokens=((0, 3), (4, 7)))], None, "conll")
    assert capsys.readouterr().out == "THF\tB-X\ndry\tO\n\n"
    assert "spans moved to the edges of tokens: 1; overlapping spans dropped: 1" in caplog.text


def conllu_row(number, form, misc="_"):
    return "\t".join([number, form, *"_" * 7, misc]) + "\n"


def test_conllu_contractions_and_empty_nodes(parsed):
    rows = [("1-2", "del"), ("1", "de"), ("2", "el"), ("2.1", "x"), ("3", "Perú", "NER=B-LOC|SpaceAfter=No")]
    content = "".join(conllu_row(*row) for row in [*rows, ("4", ".")])
    assert parsed("a.txt", content) == [("del Perú.", "LOC:Perú")]


def test_conllu_names_a_bad_row(refusal):
    assert "a.conllu:2: " in refusal("a.conllu", conllu_row("1", "a") + "2\tb\n")
