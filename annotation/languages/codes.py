"""ISO 639 codes, which corpora, WALS and translators each spell in their own way. No Django."""

from lexicon.sources.languages import language_code

# WALS and NLLB list the standard variety, where corpora are named by the macrolanguage.
MACROLANGUAGES = {
    **{"als": "sq", "arb": "ar", "ayr": "ay", "azj": "az", "cmn": "zh", "ekk": "et", "gug": "gn"},
    **{"khk": "mn", "kmr": "ku", "lvs": "lv", "npi": "ne", "ory": "or", "pes": "fa", "plt": "mg"},
    **{"pst": "ps", "swh": "sw", "uzn": "uz", "ydd": "yi", "zsm": "ms"},
}


def shortest(code: str) -> str:
    """kaz and kk_KZ are kk, arb is ar, and zh-yue is yue."""
    import pycountry

    code = language_code(code).removeprefix("zh-")
    return MACROLANGUAGES.get(code) or getattr(
        pycountry.languages.get(alpha_3=code), "alpha_2", code
    )
