"""Measures the product against a Bokeh server and a plain Dash callback. Prints Markdown."""

import argparse
import asyncio
import os
import sys
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the product's setting, applied to every target
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has cached bytecode
sys.path += [str(Path(__file__).parents[1] / directory) for directory in (".", "tests")]

import browser_benchmarks
import python_benchmarks
from benchmark_targets import start_targets
from interval_coverage import measure_coverage
from load_test import run_load_test
from playwright.async_api import async_playwright
from support.chrome import launch_chrome

BROWSER_SECTIONS = {
    "keys": browser_benchmarks.measure_key_presses,
    "drags": browser_benchmarks.measure_drags,
    "sliders": browser_benchmarks.measure_all_sliders,
    "data": browser_benchmarks.measure_user_data,
    "loads": browser_benchmarks.measure_page_loads,
}
PYTHON_SECTIONS = {
    "throughput": python_benchmarks.measure_throughput,
    "peers": python_benchmarks.measure_against_peers,
    "files": python_benchmarks.measure_file_reading,
    "coverage": measure_coverage,
    "scaling": python_benchmarks.measure_scaling,
}
SECTION_NAMES = [*BROWSER_SECTIONS, *PYTHON_SECTIONS, "class"]


async def run_section(section_name, targets, class_seconds):
    if section_name in PYTHON_SECTIONS:
        PYTHON_SECTIONS[section_name](targets)
    elif section_name == "class":
        await run_load_test(targets[0], class_seconds)
    else:
        async with async_playwright() as playwright:
            await BROWSER_SECTIONS[section_name](await launch_chrome(playwright), targets)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTION_NAMES, default=SECTION_NAMES)
    parser.add_argument("--class-seconds", type=int, default=300)
    args = parser.parse_args()
    for section_name in args.only:
        with start_targets() as targets:
            asyncio.run(run_section(section_name, targets, args.class_seconds))
