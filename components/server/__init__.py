"""The web application. It keeps no state, so any worker can answer any request."""
