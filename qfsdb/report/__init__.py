"""Results as people read them: tables, comparisons, explanations and the HTML page."""
