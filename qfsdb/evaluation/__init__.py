"""Scores of summaries, and tests of the differences between them."""
