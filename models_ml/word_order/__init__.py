"""Finding verbs, and putting training sentences in the basic word order of another language."""
