"""Tiny treebanks, and a short way to write more."""

TREES = """\
(ROOT (S (NP-SBJ (PRP It)) (VP (VBD felt) (ADJP (NP (DT a) (NN bit)) (JJ strange))) (. .)))
(ROOT (S (NP-SBJ (PRP She)) (VP (VBD was) (ADJP (NP (DT a) (NN bit)) (JJ late))) (. .)))
(ROOT (S (NP-SBJ (PRP He)) (VP (VBZ has) (NP (DT a) (JJ bit) (NN part))) (. .)))
(ROOT (S (NP-SBJ (NP (NNS Cats)) (CONJP (RB as) (RB well) (IN as)) (NP (NNS dogs))) (VP (VBP sleep)) (. .)))
(ROOT (S (NP-SBJ (PRP We)) (VP (VBD came) (ADVP (RB as) (RB well))) (. .)))
(ROOT (S (NP-SBJ (NN Nothing)) (VP (VBD happened)) (. .)))
"""

ENTRIES = {"a bit": ["Adverb", "Pronoun"], "as well": ["Adverb"], "as well as": ["Conjunction"]}


def cupt(*sentences):
    """Sentences written as `word/TAG` or `word/TAG/CODE`, separated by spaces."""
    text = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, tag, code = [*word.split("/"), "*"][:3]
            text += "\t".join([str(number), form, "_", tag, *"______", code]) + "\n"
        text += "\n"
    return text


def conllu(*sentences):
    lines = cupt(*sentences).split("\n")[1:]
    return "\n".join(line.rpartition("\t")[0] for line in lines)


def parsed(*sentences):
    """CoNLL-U for sentences written as `word/lemma/TAG/head/relation`, separated by spaces."""
    text = ""
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, lemma, tag, head, relation = word.split("/")
            text += "\t".join([str(number), form, lemma, tag, *"__", head, relation, *"__"]) + "\n"
        text += "\n"
    return text
