"""Request handlers: parameters and bytes in, bytes out. They import neither Dash nor Flask."""
