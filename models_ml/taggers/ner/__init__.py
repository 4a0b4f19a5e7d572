"""Named entities from a pretrained encoder, in one language or many."""
