"""The functions behind `import simcasino`, one module to a command."""
