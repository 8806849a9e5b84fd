"""Articles' earlier versions."""
