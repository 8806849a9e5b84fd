"""Getting through a time without the database: nobody waits for it, and nothing that was meant for it is lost."""
