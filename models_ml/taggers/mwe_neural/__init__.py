"""POS and MWEs of every kind, from a pretrained encoder. The tagger itself is `model.MweNeural`."""
