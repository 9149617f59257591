"""Simulation: random streams, kernels, chunks and executors."""
