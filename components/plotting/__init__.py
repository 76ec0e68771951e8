"""The plotting API of the labs: axes, marks, figures, the theme and text layout."""
