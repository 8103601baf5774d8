"""Reads users' files into documents.

`files` is the way in. `sources` lists the files, `kinds` picks each one's reader, `processes` runs it within
the `limits`, and every reader adds its blocks to an `outline`.
"""
