"""Workers, clusters, checkpoints and progress."""
