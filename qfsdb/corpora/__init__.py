"""Readers: one a format, each giving plain topic, document and reference values."""
