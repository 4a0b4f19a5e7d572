import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.languages import wals
from tests.data import DATA, needs_data
from workbench.core.errors import UserError
from workbench.core.inputs import InputFile, ignore_progress

API, PAGE = "/api/projects/pilot/languages/", "/projects/pilot/corpora/languages/"
TABLE = """name,iso639_3,family,subfamily,genus,order
Hebrew (Modern),heb,Afro-Asiatic,,Semitic,SVO
Tatar,tat,Altaic,,Turkic,SOV
Persian,pes,Indo-European,,Iranian,SOV
German,deu,Indo-European,,Germanic,No dominant order
Welsh,cym,Indo-European,,Celtic,VSO
Welsh (Colloquial),cym,Indo-European,,Celtic,SVO
Arapesh (Abu),,Torricelli,,Kombio-Arapesh,SVO
"""


def read(path):
    return dict(wals.read(InputFile(path), ignore_progress))


def test_wals_adds_languages_beside_their_relatives_and_keeps_what_is_shipped_or_edited(
    empty_project, signed_in, command, run_jobs, write_file
):
    carol = signed_in("carol")

    def language(code):
        found = carol.get(f"{API}{code}/").json()
        return found["order"], found["lineage"], found["source"]

    assert carol.get(API).json()["count"] == 18
    carol.patch(f"{API}fa/", {"order": "SVO", "lineage": " Own>  tree >"}, "application/json")
    result = command("import_languages", write_file(TABLE, "81A.csv"), "--project=Pilot")
    assert result == {"rows": 7, "languages": 3, "kept": 2, "skipped": 2}
    assert language("fa") == ("SVO", "Own > tree", "edited")
    assert language("tt") == ("SOV", language("tr")[1], "wals")
    assert language("de") == ("", language("en")[1], "wals")
    assert language("he")[0] == language("cy")[0] == "VSO"

    shipped = language("he")
    carol.post(PAGE, {"code": "he", "order": "SVO"})
    assert language("he") == ("SVO", shipped[1], "edited")
    carol.post(f"{PAGE}?edit=he", {"code": "he", "order": "SVO"})
    assert language("he") == ("SVO", "", "edited")
    assert carol.delete(f"{API}he/").status_code == 204
    assert language("he") == shipped
    assert carol.patch(f"{API}he/", {"order": "SSS"}, "application/json").status_code == 400

    file = SimpleUploadedFile("81A.csv", TABLE.replace("Celtic,VSO", "Celtic,VOS").encode())
    carol.post(PAGE, {"file": file, "encoding": "utf-8"})
    run_jobs()
    page = signed_in("bob").get(PAGE, {"search": "vos"}).text
    assert "Welsh (cy)" in page and "Malagasy (mg)" in page and "Tatar" not in page


def test_it_reads_the_sites_own_download_and_names_what_is_wrong(write_file):
    download = (
        "Order of Subject, Object and Verb\nby Matthew S. Dryer\n\n"
        "wals code\tname\tvalue\tdescription\tgenus\tfamily\n"
        "iri\tIrish\t3\tVSO\tCeltic\tIndo-European\n"
    )
    assert read(write_file(download, "81A.tab"))["ga"].order == "VSO"
    with pytest.raises(UserError, match=r"line 3.*“SV” is not one of"):
        read(write_file(TABLE.replace("Turkic,SOV", "Turkic,SV"), "81A.csv"))
    with pytest.raises(UserError, match="needs the columns"):
        read(write_file("word,count\nthe,1\n", "81A.csv"))


@needs_data
def test_the_real_table_gives_the_usual_codes():
    found = read(DATA / "ner/wals-81A.csv")
    assert len(found) > 1_250
    orders = [found[code].order for code in ("fa", "hi", "ga", "sw", "hu")]
    assert orders == ["SOV", "SOV", "VSO", "SVO", ""]
