"""A visitor's requests: finding what is held about them, exporting it, and erasing it."""
