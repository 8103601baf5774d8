"""Postgres: the schema, reads and writes, and the embedded server. Nothing else speaks SQL."""
