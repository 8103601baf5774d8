"""Reads the files of word processors, slide shows and spreadsheets."""
