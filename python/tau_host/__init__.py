"""The plugin process in which taud runs one session's Python extensions."""
