"""A project's languages: their word order and family."""
