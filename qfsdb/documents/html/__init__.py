"""Reads HTML, and the formats that are HTML within: EPUB and Markdown."""
