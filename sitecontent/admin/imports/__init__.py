"""The screens that start an import, follow it and show its report."""
