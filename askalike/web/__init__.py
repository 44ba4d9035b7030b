"""The widget, and the parts of serving it that need no web framework."""
