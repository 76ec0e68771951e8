"""Latency from input event to paint, and update rates during drags, in Chromium at 1366×768."""

import asyncio
import random
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from benchmark_targets import BENCHMARKS_DIRECTORY
from python_benchmarks import build_groups_csv, build_regression_csv
from report import print_table

from components import labs
from components.views.payload import get_slider_values
from components.views.view import View

FIRST_UPDATE_TIME_SCRIPT = "window.probe?.frames.find((frame) => frame.isUpdated)?.time"
RESET_PROBE_SCRIPT = "probe.frames.length = probe.inputTimes.length = 0"
NETWORK_LABELS = {False: "local", True: "50 ms"}
"""By `has_latency`."""
UPDATE_TIMEOUT_SECONDS = 60
BACKLOG_TIMEOUT_SECONDS = 300
MOUSE_RATE_HZ = 60
DRAG_SECONDS = 3
SLIDER_TRAVERSAL_SECONDS = 1.2
FIRST_PRESS_COUNT = 9
KEY_PRESS_COUNT = 100
LOAD_ROUND_COUNT = 7


@asynccontextmanager
async def open_probed_page(browser, target):
    context = await browser.new_context(viewport={"width": 1366, "height": 768})
    probe_script = (BENCHMARKS_DIRECTORY / "probe.js").read_text(encoding="utf-8")
    await context.add_init_script(target.state_script + probe_script)
    yield await context.new_page()
    await context.close()


async def wait_for_update(page):
    """The time of the first updated frame since the probe was reset, in the page's milliseconds."""
    async with asyncio.timeout(UPDATE_TIMEOUT_SECONDS):
        while not (update_time := await page.evaluate(FIRST_UPDATE_TIME_SCRIPT)):
            await asyncio.sleep(0.05)
    return update_time


async def wait_until_server_idle(target):
    """A server with a backlog must not take CPU time from the next measurement."""
    process = psutil.Process(target.process.pid)
    async with asyncio.timeout(BACKLOG_TIMEOUT_SECONDS):
        while await asyncio.to_thread(process.cpu_percent, 0.2) > 20:
            pass


async def load_page(page, url, settle_seconds=0.7):
    """Returns the milliseconds until the figures are first drawn."""
    await page.goto(url, wait_until="commit")
    load_time_ms = await wait_for_update(page)
    await asyncio.sleep(settle_seconds)
    return load_time_ms


async def measure_input_latency(page, send_input):
    await page.evaluate(RESET_PROBE_SCRIPT)
    await send_input()
    await asyncio.sleep(0.15)  # polling would compete with the update for the main thread
    return await wait_for_update(page) - await page.evaluate("probe.inputTimes[0]")


async def measure_key_latency(page, key, control=None):
    """The key stays down until the update, as an instant release delays the probe by a frame."""

    async def press_key():
        if control:
            await control.focus()
        await page.keyboard.down(key)

    latency_ms = await measure_input_latency(page, press_key)
    await page.keyboard.up(key)
    return latency_ms


async def record_drag(page, get_position, duration_seconds):
    """Moves the mouse without waiting for the page. Returns the frames painted meanwhile."""
    await page.mouse.move(*get_position(0))
    await asyncio.sleep(0.4)  # about a user's delay between hovering and dragging
    await page.mouse.down()
    await page.evaluate(RESET_PROBE_SCRIPT)
    session = await page.context.new_cdp_session(page)
    start_time, tasks = time.perf_counter(), []
    for index in range(round(MOUSE_RATE_HZ * duration_seconds)):
        x, y = get_position(index / MOUSE_RATE_HZ)
        event = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
        tasks.append(asyncio.create_task(session.send("Input.dispatchMouseEvent", event)))
        await asyncio.sleep(start_time + (index + 1) / MOUSE_RATE_HZ - time.perf_counter())
    await asyncio.sleep(0.02)
    frames = await page.evaluate("probe.frames")
    await asyncio.gather(*tasks)
    await page.mouse.up()
    return frames


async def record_slider_drag(page, track, duration_seconds, start_fraction=0.5):
    """The pointer follows a triangle wave over the track's whole length."""
    await track.scroll_into_view_if_needed()
    box = await track.bounding_box()

    def get_position(elapsed_seconds):
        fraction = 1 - abs(1 - (start_fraction + elapsed_seconds / SLIDER_TRAVERSAL_SECONDS) % 2)
        return box["x"] + 8 + fraction * (box["width"] - 16), box["y"] + box["height"] / 2

    return await record_drag(page, get_position, duration_seconds)


def compute_spiral_position(x, y, elapsed_seconds):
    radius, angle = 40 * elapsed_seconds, 4 * elapsed_seconds
    return x + radius * np.sin(angle), y + radius * np.cos(angle)


def compute_frame_rate(frames, *, only_updated=True):
    if len(frames) < 2:
        return 0
    frame_count = sum(1 for frame in frames[1:] if frame["isUpdated"] or not only_updated)
    return 1000 * frame_count / (frames[-1]["time"] - frames[0]["time"])


async def measure_key_presses(browser, targets):
    rows = defaultdict(list)
    for has_latency, network in NETWORK_LABELS.items():
        for target in targets:
            rng, latencies, first_latencies = random.Random(0), [], []
            async with open_probed_page(browser, target) as page:
                for seed in range(1, FIRST_PRESS_COUNT + 1):  # a new seed misses every cache
                    await load_page(page, target.build_url(f"navigation?seed={seed}", has_latency))
                    thumb = page.locator(target.thumb_selector).first
                    first_latencies.append(await measure_key_latency(page, "ArrowRight", thumb))
                for index in range(KEY_PRESS_COUNT):
                    await asyncio.sleep(rng.uniform(0, 0.85))
                    key = "ArrowLeft" if 0.25 <= index / KEY_PRESS_COUNT < 0.75 else "ArrowRight"
                    latencies.append(await measure_key_latency(page, key))
            rows[f"Arrow key, median, {network}"].append(median(latencies))
            rows[f"Arrow key, p95, {network}"].append(np.percentile(latencies, 95))
            rows[f"First move, nothing fetched, {network}"].append(median(first_latencies))
    print_table("Milliseconds to the picture", [target.name for target in targets], rows)


async def measure_drags(browser, targets):
    product, bokeh, _ = targets
    slider_cases = [
        ("Weight slider", "navigation", targets),
        ("5,000 experiments", "navigation?experiments=5000", (product, bokeh)),
        ("512 samples", "convolution?samples=512", (product, bokeh)),
    ]
    rows = defaultdict(list)
    for has_latency, network in NETWORK_LABELS.items():
        for label, link, case_targets in slider_cases:
            for target in case_targets:
                async with open_probed_page(browser, target) as page:
                    await load_page(page, target.build_url(link, has_latency))
                    track = page.locator(target.track_selector).first
                    frames = await record_slider_drag(page, track, DRAG_SECONDS)
                    rows[f"{label}, {network}"].append(compute_frame_rate(frames))
                await wait_until_server_idle(target)
        for target in product, bokeh:
            async with open_probed_page(browser, target) as page:
                await load_page(page, target.build_url("navigation", has_latency))
                x, y = 600, 230  # Bokeh accepts a drag anywhere in its main plot
                if target is product:
                    box = await page.locator('[data-handle="truth"]').bounding_box()
                    x, y = box["x"] + 14, box["y"] + 14
                get_position = partial(compute_spiral_position, x, y)
                frames = await record_drag(page, get_position, DRAG_SECONDS)
                rows[f"A point on the map, {network}"].append(compute_frame_rate(frames))
            await wait_until_server_idle(target)
    title = f"New pictures a second under a {MOUSE_RATE_HZ} Hz mouse"
    print_table(title, [target.name for target in targets], rows)


def iter_sliders():
    """Yields each slider's lab name and key, and a link at which it is visible."""
    for lab in map(labs.load_lab, labs.NAMES):
        for key in get_slider_values(View.from_step(lab)):
            visible_when = lab.param_specs[key.partition(".")[0]].visible_when
            query = f"?{visible_when[0]}={visible_when[1]}" if visible_when else ""
            yield lab.name, key, lab.name + query


async def measure_all_sliders(browser, targets):
    product, results = targets[0], []
    async with open_probed_page(browser, product) as page:
        for has_latency, network in NETWORK_LABELS.items():
            for lab_name, key, link in iter_sliders():
                await load_page(page, product.build_url(link, has_latency), settle_seconds=0.3)
                await page.evaluate("document.querySelector('.more')?.setAttribute('open', '')")
                track = page.locator(f'[data-slider="{key}"]')
                start_fraction = await track.evaluate("(slider) => slider.value / slider.max")
                frames = await record_slider_drag(page, track, 1.5, start_fraction)
                updated_fraction = np.mean(
                    [frame["isUpdated"] for frame in frames if frame["hasSliderInput"]]
                )
                frame_rate = compute_frame_rate(frames, only_updated=False)
                results.append((updated_fraction, frame_rate, f"{lab_name} {key}, {network}"))
    updated_fractions, frame_rates, _ = zip(*results, strict=True)
    print(
        f"\n{len(results)} drags. Frames with a new value that also had a new picture: "
        f"median {median(updated_fractions):.0%}, minimum {min(updated_fractions):.0%}. "
        f"Screen frames a second: median {median(frame_rates):.0f}, minimum {min(frame_rates):.0f}."
    )
    for updated_fraction, frame_rate, label in sorted(results):
        if updated_fraction < 0.9 or frame_rate < 54:
            print(f"- {label}: {updated_fraction:.0%} at {frame_rate:.0f} frames a second")


async def measure_user_data(browser, targets):
    product, rows = targets[0], defaultdict(list)
    files = {
        "100,000 × 50": ("regression", build_regression_csv(100_000, 51, decimal_count=3)),
        "2,500 × 20": ("regression", build_regression_csv(2_500, 20)),
        "20,000 estimates": ("groups", build_groups_csv("estimates", 20_000)),
        "20,000 counts": ("groups", build_groups_csv("counts", 20_000)),
        "20 estimates": ("groups", build_groups_csv("estimates", 20)),
    }
    for has_latency in NETWORK_LABELS:
        for label, (lab_name, content) in files.items():
            async with open_probed_page(browser, product) as page:
                with tempfile.TemporaryDirectory() as directory:
                    path = Path(directory, "big.csv")
                    path.write_bytes(content)
                    await load_page(page, product.build_url(lab_name, has_latency))
                    start_time = time.perf_counter()
                    await page.set_input_files("#file", path)
                    await page.get_by_text("big.csv.").wait_for()
                rows[f"{label}: seconds to load"].append(time.perf_counter() - start_time)
                await asyncio.sleep(1)
                track = page.locator(product.track_selector).first
                frames = await record_slider_drag(page, track, DRAG_SECONDS)
                rows[f"{label}: pictures a second"].append(compute_frame_rate(frames))
    print_table("With your own data", NETWORK_LABELS.values(), rows)


async def measure_repeated_loads(browser, target, has_latency):
    """One load with an empty cache, then three with a warm one."""
    load_times_ms, url = [], target.build_url("navigation", has_latency)
    async with open_probed_page(browser, target) as page:
        for _ in range(4):
            await page.goto("about:blank")
            load_times_ms.append(await load_page(page, url, settle_seconds=0.4))
    return load_times_ms


async def measure_lab_switches(browser, product, has_latency):
    latencies_ms = []
    async with open_probed_page(browser, product) as page:
        await load_page(page, product.build_url("regression", has_latency))
        for lab_name in labs.NAMES * 2:
            link = page.locator(f'.navbar-main a[href$="/{lab_name}"]')
            latencies_ms.append(await measure_input_latency(page, link.click))
            await asyncio.sleep(0.5)
    return latencies_ms


async def measure_page_loads(browser, targets):
    rows = {}
    for has_latency, network in NETWORK_LABELS.items():
        # Interleaving spreads any drift in CPU speed over all targets.
        load_times_ms = np.array(
            [
                [await measure_repeated_loads(browser, target, has_latency) for target in targets]
                for _ in range(LOAD_ROUND_COUNT)
            ]
        )
        cached_medians = np.median(load_times_ms[..., 1:], axis=(0, 2))
        rows[f"Opening a link, empty cache, {network}"] = np.median(load_times_ms[..., 0], axis=0)
        rows[f"Opening a link, cached, {network}"] = cached_medians
        rows[f"Switching labs (Bokeh: a cached load), {network}"] = [
            median(await measure_lab_switches(browser, targets[0], has_latency)),
            cached_medians[1],
        ]
    print_table("Milliseconds to the first picture", [target.name for target in targets], rows)
