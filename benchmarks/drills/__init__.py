"""Stops, freezes and kills the servers of a production set-up under traffic, and then checks the books."""
