"""Admin forms that never overwrite a colleague's change unseen. Both apps use them."""
