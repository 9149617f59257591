"""Mathematics alone: intervals, tests and the verdict."""
