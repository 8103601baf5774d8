"""Reads corpora, and the summaries, ratings, scores and pyramids that are imported for them.

`reading` is the way in for corpora. `tables` gives the `records` of any kind of table, `columns` says which holds
which field, each format's module makes topics of them, and `building` checks those.
"""
