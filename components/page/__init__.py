"""The Dash layout of every page. It holds no callbacks."""
