"""Pay-table pricing and go-first construction."""
