"""Reading one HTML page, whether it was fetched or saved."""
