"""Prints results as Markdown."""


def format_measurement(value):
    return f"{value:.3g}" if value < 100 else f"{value:.0f}"


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*headings):
    print()
    print_row(*headings)
    print("|---" * len(headings) + "|")


def print_table(title, column_names, rows):
    """`rows` maps a label to its values. An extra column has the first value over the second."""
    print_header(title, *column_names, "Ratio")
    for label, values in rows.items():
        padding = [""] * (len(column_names) - len(values))
        ratio = format_measurement(values[0] / values[1]) if len(values) > 1 and values[1] else ""
        print_row(label, *map(format_measurement, values), *padding, ratio)
