"""simcasino."""
