"""The built-in tables of the groups lab."""

from functools import cache

import numpy as np

from components.data.table import Table
from components.labs.common.batters import AT_BATS, HITS
from estimators.sampling import draw_standard_normals
from estimators.stein import stabilise_variance


@cache
def build_example_table(name: str) -> Table:
    if name == "schools":
        return Table.from_columns(
            "Eight coaching trials (Rubin, 1981)",
            {
                "school": [f"School {letter}" for letter in "ABCDEFGH"],
                "estimate": [28, 8, -3, 7, -1, 1, 18, 12],
                "se": [15, 10, 16, 11, 9, 11, 10, 18],
            },
        )
    if name == "batters":
        return Table.from_columns(
            "Batting averages on the arcsine scale (Efron and Morris, 1975)",
            {
                "name": [f"Batter {index + 1}" for index in range(len(HITS))],
                "estimate": stabilise_variance(np.array(HITS) / AT_BATS, AT_BATS).tolist(),
                "se": [1] * len(HITS),
            },
        )
    patients = np.array([4, 60, 9, 25, 3, 110, 14, 6, 40, 5, 80, 18, 7, 30])
    spread, noise = draw_standard_normals(34, patients.size, 2).T
    return Table.from_columns(
        "Minutes of waiting at clinics (simulated)",
        {
            "clinic": [f"Clinic {letter}" for letter in "ABCDEFGHIJKLMN"],
            "mean": (30 + 3.5 * spread + 14 * noise / np.sqrt(patients)).round(1).tolist(),
            "sd": [14] * patients.size,
            "n": patients.tolist(),
        },
    )
