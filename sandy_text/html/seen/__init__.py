"""Rewrites a tree so that its plain text says what a reader of the page sees."""
