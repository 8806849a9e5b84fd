"""From the pieces on all the pages to headings, paragraphs, lists and tables, in reading order."""
