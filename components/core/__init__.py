"""Errors, formatting, parameters, and what a lab and its scene are."""
