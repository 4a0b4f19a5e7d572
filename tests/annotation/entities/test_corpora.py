import gzip
import json

from tests import samples
from tests.annotation.editor.sentences import edit, table
from tests.data import DATA, needs_data
from workbench.core.models import Job

KAZAKH = "Абай\tB-PER\nжазды\tO\n"
UNER = "# sent_id = 1\n1\tAda\tB-PER\t-\t-\n2\tsang\tO\t-\t-\n\n"
TREEBANK = table("# sent_id = 1\n1 Ada Ada PROPN _ _ 2 nsubj\n2 sang sing VERB _ _ 0 root")
RECORD = '{"id":7,"text":"東京へ","label":[[0,2,"LOC"]]}\n'


def streusle(*rows):
    """A row has a form, and then SMWE, LEXCAT and WMWE."""
    lines = []
    for number, (form, strong, category, weak) in enumerate(map(str.split, rows), 1):
        cells = [number, form, form, *"_" * 7, strong, category, *"___", weak, *"___"]
        lines.append("\t".join(map(str, cells)))
    return "\n".join(["# sent_id = r1", *lines, "\n"])


def test_a_folder_of_languages_is_imported_and_comes_back(empty_project, command, export, tmp_path):
    files = {
        "kk.dev.iob2": KAZAKH,
        "en_pud.conllu": TREEBANK,
        "en_pud.uner.iob2": UNER,
        "tr/test.txt": "Ankara B-LOC\n\n",
    }
    for name, text in files.items():
        (tmp_path / "data" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "data" / name).write_text(text)
    (tmp_path / "ja.jsonl").write_text(RECORD)
    made = command("import_corpus", tmp_path / "data", tmp_path / "ja.jsonl", "--project", "Pilot")
    corpora = {(c["name"], c["split"], c["language"]) for c in made["corpora"]}
    assert corpora == {
        ("data-kk", "dev", "kk"),
        ("data-en", "train", "en"),
        ("data-tr", "test", "tr"),
        ("ja.jsonl", "train", "ja"),
    }
    assert (made["sentences"], made["entities"]) == (4, 4)
    assert export("iob2", "--corpus", "data-kk") == KAZAKH
    assert export("iob2", "--corpus", "data-en") == UNER
    assert export("conllu", "--corpus", "data-en") == TREEBANK
    assert export("ner-jsonl", "--corpus", "ja.jsonl") == RECORD
    assert json.loads(export("ner-jsonl", "--corpus", "data-tr")) == {
        "tokens": ["Ankara"],
        "ner_tags": ["B-LOC"],
    }

    # The full export keeps corpora, splits and languages apart, and CoNLL-U keeps the entities.
    everything = export("iob2")
    for format in ("jsonl", "conllu"):
        (copy := tmp_path / f"copy.{format}").write_text(export(format, "--split", "dev"))
        command("import_corpus", copy, "--project", format)
        command("export_corpus", "--project", format, "--format", "iob2", "-o", tmp_path / "back")
        assert (tmp_path / "back").read_text() == KAZAKH + "\n"
    (copy := tmp_path / "all.jsonl").write_text(export("jsonl"))
    again = command("import_corpus", copy, "--project", "Pilot")
    assert again["corpora"] == made["corpora"]
    assert export("iob2") == everything
    assert everything.count("\n\n") == 4


def test_the_page_and_the_api_export_undecided_words_as_asked(import_text, signed_in):
    import_text(samples.conllu("Ada/PROPN sang/VERB", "Bo/PROPN left/VERB"), "a.conllu")
    carol = signed_in("carol")
    edit(carol, "Ada", "accept", entities=[{"start": 0, "end": 1, "type": "PER"}], complete=True)
    edit(carol, "Bo", "entities", start=0, end=1, type="ORG")
    done = "Ada\tB-PER\nsang\tO\n\n"
    expected = {
        "": f"{done}Bo\tB-ORG\nleft\t_\n\n",
        "&undecided=skip": done,
        "&undecided=outside": f"{done}Bo\tB-ORG\nleft\tO\n\n",
    }
    for address in ("/projects/pilot/export/", "/api/projects/pilot/corpora/export/"):
        for query, text in expected.items():
            assert carol.get(f"{address}?format=iob2{query}").getvalue().decode() == text


def test_folders_keep_splits_and_pairs_apart(empty_project, command, tmp_path):
    for split in ("train", "test"):
        (folder := tmp_path / "data" / split).mkdir(parents=True)
        (folder / "en.conllu").write_text(TREEBANK)
        (folder / "en.iob2").write_text(UNER)
    made = command("import_corpus", tmp_path / "data", "--project", "Pilot")
    assert ({c["split"] for c in made["corpora"]}, made["sentences"]) == ({"train", "test"}, 2)


def test_entities_and_mwes_both_reach_a_table_that_had_no_room(import_text, signed_in, export):
    import_text("(S (NNP Ada) (RB-MWE=1:ADV at) (RB-MWE=1 last))\n", "a.ptb")
    import_text("# global.columns = ID FORM PARSEME:MWE\n1\tBo\t*\n\n", "b.cupt")
    carol = signed_in("carol")
    for name in ("Ada", "Bo"):
        edit(carol, name, "entities", start=0, end=1, type="PER")
    rows = export("conllu", "--corpus", "a.ptb").strip().split("\n")[-3:]
    assert [row.split("\t")[9] for row in rows] == ["NER=B-PER", "MWE=1:ADV", "MWE=1"]
    assert "1\tBo\t*\tNER=B-PER\n" in export("cupt", "--corpus", "b.cupt")


def test_a_type_without_a_number_is_refused_before_the_download(import_text, signed_in):
    import_text("Easter\tB-EVENT\n\n", "a.iob2")
    import_text('{"tokens": ["Yule"], "ner_tags": [0], "langs": ["en"]}\n', "b.jsonl")
    edit(carol := signed_in("carol"), "Yule", "entities", start=0, end=1, type="EVENT")
    assert "none stands for B-EVENT" in carol.get("/projects/pilot/export/?format=ner-jsonl").text


def test_a_file_of_only_o_tags_is_reported(import_text):
    for tag, reported in (("O", True), ("_", False)):
        import_text(f"Ada\t{tag}\n\n", "a.iob2")
        assert ("_ in place of O" in Job.objects.filter(kind="import_corpus")[0].log) == reported


def test_streusles_strong_mwes_are_gold_and_its_file_comes_back(import_text, export):
    text = streusle(
        "took 1:1 V.VPC.full _", "it _ PRON _", "off 1:2 _ _", "very _ ADV 2:1", "well _ ADV 2:2"
    )
    assert import_text(text, "dev.conllulex")["occurrences"] == 1
    assert export("conllu") == text
    codes = [line.split("\t")[10:] for line in export("cupt").splitlines() if "\t" in line]
    assert codes == [["1:V.VPC.full"], ["*"], ["1"], ["*"], ["*"]]


@needs_data
def test_real_files_come_back_byte_for_byte(empty_project, command, export):
    for name in ("ner/wikiann/kk.dev.iob2.gz", "ner/pud/zh_pud.uner.iob2.gz"):
        [corpus] = command("import_corpus", DATA / name, "--project", "Pilot")["corpora"]
        source = gzip.decompress((DATA / name).read_bytes()).decode()
        assert export("iob2", "--corpus", corpus["name"]) == source
