"""From an experiment to stored results: planner, stages and runner."""
