"""Reads plain text, whose structure shows only in its layout: underlines, numbers, bullets and indents."""
