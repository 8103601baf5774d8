"""Which topics share text, and so must stay on one side of a split and count as one in a test."""
