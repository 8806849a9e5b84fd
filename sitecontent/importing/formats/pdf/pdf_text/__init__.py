"""A PDF's text as Markdown. It runs as a program of its own, so it imports itself relatively and knows no Django."""
