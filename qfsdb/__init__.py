"""A workbench for query-focused summarization."""
