"""A view is a lab with its settings. This package parses one, and formats it for the page."""
