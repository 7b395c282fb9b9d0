"""Hashes and reads a dataset as the command does. tests/fixtures/readers keeps the two equal."""
