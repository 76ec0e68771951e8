"""Files made from a view: images, CSV and Python snippets."""
