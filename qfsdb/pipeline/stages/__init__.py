"""A stage reads a job's inputs, calls an algorithm, and returns the rows to store.

    stage(job: StoredJob, loader: Loader) -> Output

Algorithms are imported when first needed, so a worker loads only the libraries that its jobs use.
"""

# In the order of the flow.
STAGES = {
    stage: f"qfsdb.pipeline.stages.{module}:{stage}"
    for module, stages in {
        "annotate": ("parse", "embeddings", "smoothing", "structures", "gather", "senses", "statements"),
        "learn": ("pairs", "labels", "features", "train", "choose"),
        "summarize": ("summarize", "evaluate"),
    }.items()
    for stage in stages
}
