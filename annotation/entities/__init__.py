"""Named entities as a layer that people annotate."""
