"""Draws extensions' markup and widgets as styled lines, and passes keys to them."""
