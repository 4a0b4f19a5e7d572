"""The tiny language of `names`, spoken in any word order."""

from tests.models_ml import names


def sentences(order, count, seed=0):
    """Rows of a form, a UPOS and an entity tag."""
    found = []
    for forms, tags in names.sentences(count, seed):
        rows = [
            (f, "VERB" if f in names.VERBS else "X", t) for f, t in zip(forms, tags, strict=True)
        ]
        verb = tags.index("O")
        parts = {"S": rows[:verb], "V": [rows[verb]], "O": rows[verb + 1 : -1]}
        found.append([row for role in order for row in parts[role]])
    return found


def text(rows):
    return " ".join(row[0] for row in rows)


def conllu(found, english=()):
    def lines(number, rows):
        if english:
            yield f"# text_en = {english[number]}"
        for place, (form, upos, tag) in enumerate(rows, 1):
            yield f"{place}\t{form}\t_\t{upos}\t_\t_\t_\t_\t_\tNER={tag}"

    return "".join("\n".join(lines(*each)) + "\n\n" for each in enumerate(found))
