"""From what one page draws to its pieces of text and its ruled tables."""
