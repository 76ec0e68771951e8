"""The built-in table of the regression lab."""

from functools import cache

from components.data.table import Table
from estimators.sampling import draw_standard_normals

_SEED = 2
_ROW_COUNT = 30


@cache
def build_example_table() -> Table:
    """Several predictors are collinear with size, so least squares has a large variance."""
    size, age, distance, noise, *column_noise = draw_standard_normals(_SEED, _ROW_COUNT, 9).T
    columns = {
        "floor area": 110 + 30 * size + 5 * column_noise[0],
        "rooms": 5 + 1.4 * size + 0.3 * column_noise[1],
        "windows": 12 + 3 * size + 0.6 * column_noise[2],
        "plot": 400 + 90 * size + 25 * column_noise[3],
        "age": 45 + 15 * age,
        "km to centre": 9 + 3 * distance,
        "commute": 30 + 8 * distance + 1.5 * column_noise[4],
        "price": 320 + 55 * size - 18 * age - 25 * distance + 45 * noise,
    }
    return Table.from_columns(
        "Prices of homes (simulated)",
        {name: values.round().astype(int).tolist() for name, values in columns.items()},
    )
