"""Conversations that a person takes up: requests, replies, and telling each side of the other's."""
