"""Sites that list their articles through an API."""
