"""What WordPress stores as a post's content, whether it comes from the API or from an export."""
