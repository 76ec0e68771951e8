"""Parameters, plots and models that the labs build on."""
