"""Dask workers: a private local cluster, or an existing one. They are sent job ids, never data or passwords."""
