"""The inbox, in which staff answer the visitors who asked for a person."""
