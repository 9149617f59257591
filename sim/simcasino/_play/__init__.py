"""The random stream and the kernels: chunks in, tallies out."""
