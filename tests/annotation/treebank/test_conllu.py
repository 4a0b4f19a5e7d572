import bz2
import gzip
import lzma

import conllu as independent
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.treebank.mwes import Mwe, encode
from annotation.treebank.write import write
from tests.samples import conllu, cupt
from workbench.core.errors import InputError

ODD = """\
# a comment with no equals sign
# sent_id = 1
1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No|Odd
1\tdo\tdo\tAUX\tVB\t_\t0\troot\t0:root\tChecked|Gloss=,
2\tn't\tnot\tPART\tRB\t_\t1\tadvmod\t1:advmod\t_
2.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t1:conj\t_
2.2\tto\tto\tADP\tIN\t_\t_\t_\t1:case\t_
3\t10 000\t10 000\tNUM\tCD\t_\t1\tobj\t1:obj\t_
4\t_\t_\tSYM\tSYM\t_\t1\tpunct\t1:punct\t_
5\t#\t#\tSYM\tSYM\t_\t1\tpunct\t1:punct\t_

"""


def written(format, sentences):
    layouts = list(dict.fromkeys(sentence.columns for sentence in sentences))
    return "".join(write(format, [(sentence, None) for sentence in sentences], layouts))


def test_ranges_and_empty_nodes_are_not_words(parse):
    [sentence] = parse(ODD)
    assert sentence.forms == ["do", "n't", "10 000", "_", "#"]
    assert sentence.contractions == {0: (2, "don't")}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", (ODD * 2).encode()),
        ("bom.conllu", (ODD * 2).encode("utf-8-sig")),
        ("windows.CONLLU", (ODD * 2).replace("\n", "\r\n").encode()),
        ("unended.conllu", (ODD * 2).rstrip().encode()),
        ("spaced.conllu", f"\n\n{ODD}\n \n{ODD}\n\n".encode()),
        ("no-ending", (ODD * 2).encode()),
        ("a.conllu.GZ", gzip.compress((ODD * 2).encode())),
        ("a.conllu.bz2", bz2.compress((ODD * 2).encode())),
        ("a.conllu.xz", lzma.compress((ODD * 2).encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_writes_the_clean_file_however_it_was_saved(parse, name, content):
    assert written("conllu", parse(content, name)) == ODD * 2


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("\t1:obj\t_", "\t1:obj", 8, "9 columns"),
        ("\t1:obj\t_\n4", "\t1:obj\n4\t_", 8, "9 columns"),
        ("\tNUM\tCD\t", "\n_\t", 8, "3 columns"),
        ("\t1\tobj", "\t9\tobj", 8, "HEAD is “9”"),
        ("3\t10 000\t", "7\t10 000\t", 8, "word 3 is expected"),
        ("3\t10 000\t", "3\t\t", 8, "FORM is empty"),
        ("1-2\t", "1-9\t", 3, "1-9"),
    ],
)
def test_it_refuses_a_bad_row_with_its_line(parse, old, new, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        parse(ODD + ODD.replace(old, new), "bad.conllu")
    assert refusal.value.line == line + ODD.count("\n")
    assert "bad.conllu" in str(refusal.value)


def test_it_can_go_on_past_a_bad_sentence(parse):
    faults = []
    assert len(parse(ODD.replace("\t1\tobj", "\t9\tobj") + ODD, on_invalid=faults.append)) == 1
    assert [fault.line for fault in faults] == [8]


def test_undecodable_bytes_get_their_line_and_the_option(parse):
    with pytest.raises(InputError, match="--encoding") as refusal:
        parse(conllu("a/X b/X café/X").encode("cp1252"), "old.conllu")
    assert refusal.value.line == 3


def test_it_refuses_what_passes_a_limit(parse):
    with pytest.raises(InputError, match="5,000 words"):
        parse(conllu("a/X " * 5_001))
    with pytest.raises(InputError, match="WORKBENCH_MAX_LINE_BYTES"):
        parse(conllu("a" * 1_000_001 + "/X"))


def test_it_refuses_other_kinds_of_file(parse):
    with pytest.raises(InputError, match="not a treebank"):
        parse("Dear reader,\nthis is a letter.\n")


def test_cupt_keeps_overlaps_gaps_and_single_words(parse):
    text = cupt("took/V/1:LVC;2:VID a/D/_ long/A walk/N/1 off/P/2 aufmachen/V/3:VPC")
    [sentence] = parse(text)
    assert sentence.mwes == [Mwe((0, 3), "LVC"), Mwe((0, 4), "VID"), Mwe((5,), "VPC")]
    assert sentence.codes[1:3] == ["_", "*"]
    assert written("cupt", [sentence]) == text


def test_columns_follow_the_header(parse):
    text = "# global.columns = FORM PARSEME:MWE ID NOTE\nof\t1:ADV\t1\tx\ncourse\t1\t2\ty\n\n"
    [sentence] = parse(text)
    assert (sentence.forms, sentence.mwes) == (["of", "course"], [Mwe((0, 1), "ADV")])
    assert written("cupt", [sentence]) == text


def test_another_reader_finds_the_labels_that_we_add(parse):
    coded = [(parse(ODD)[0], encode(5, [Mwe((0, 2), "VID")]))]
    [tokens] = independent.parse("".join(write("conllu", coded)))
    marks = {token["id"]: (token["misc"] or {}).get("MWE") for token in tokens}
    assert (marks[1], marks[2], marks[3]) == ("1:VID", None, "1")
    assert tokens[1]["misc"]["Gloss"] == ","
    [tokens] = independent.parse("".join(write("cupt", coded)))
    assert [t["parseme:mwe"] for t in tokens if isinstance(t["id"], int)] == ["1:VID", *"*1**"]


spans = st.sets(st.integers(0, 4), min_size=1).map(lambda found: tuple(sorted(found)))
mwes = st.sets(st.builds(Mwe, spans, st.sampled_from(["ADV", "LVC.full", "PRP$"])), max_size=4)


@settings(max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(mwes=mwes, format=st.sampled_from(["cupt", "conllu", "ptb"]))
def test_any_labels_survive_any_format(parse, mwes, format):
    [sentence] = parse(ODD)
    [again] = parse("".join(write(format, [(sentence, encode(5, mwes))])))
    assert sorted(again.mwes) == sorted(mwes)
