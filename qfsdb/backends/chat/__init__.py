"""Chat models. `asking` is the way in; `sender` keeps requests in flight, and `endpoint` makes one call."""
