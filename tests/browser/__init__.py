"""A package, so that the browser fixtures end before a test that runs its own event loop."""
