"""Simulates a class over loopback: each client opens a lab, then moves its sliders."""

import asyncio
import json
import random
import re
import time
from itertools import batched
from urllib.parse import urlencode
from urllib.request import urlopen

import numpy as np
import psutil
from python_benchmarks import build_regression_csv
from report import print_header, print_row

from components import labs
from components.page.assets import compute_build_hash
from components.service.handlers import DECLINED_PREFETCH
from components.views.payload import get_slider_values
from components.views.view import View

CLIENT_COUNT = 200
CLIENT_START_INTERVAL_SECONDS = 0.15
PREFETCH_BATCH_SIZE = 12  # BATCH_SIZE in assets/js/state/prefetcher.js
TIMEOUT_SECONDS = 60
API_PATH = f"/_api/{compute_build_hash()}"
BROWSER_HEADERS = "Host: 127.0.0.1\r\nAccept-Encoding: gzip, br\r\nContent-Type: application/json"
ERROR_BODY_PREFIXES = (b'{"error"', b'{"build_mismatch"')


class LoadGenerator:
    def __init__(self, port):
        self.port, self.latencies_ms = port, []
        self.failure_count = self.batch_count = self.declined_batch_count = 0
        with urlopen(f"http://127.0.0.1:{port}/gain", timeout=TIMEOUT_SECONDS) as response:
            html = response.read().decode()
        # A module can be in both a preload link and a script tag; a browser fetches it once.
        asset_paths = dict.fromkeys(re.findall(r'(?:src|href)="(/[^"]+)"', html))
        self.resource_paths = ["/_dash-layout", "/_dash-dependencies", *asset_paths]
        self.slider_values_by_lab = {
            name: get_slider_values(View.from_step(labs.load_lab(name))) for name in labs.NAMES
        }

    async def open_connections(self):
        """One for scenes, and one for background requests."""
        return [await asyncio.open_connection("127.0.0.1", self.port) for _ in range(2)]

    async def send_request(self, connection, path, body=b""):
        reader, writer = connection
        request_head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\n{BROWSER_HEADERS}\r\n"
        request_head += f"Content-Length: {len(body)}\r\n\r\n"
        writer.write(request_head.encode() + body)
        async with asyncio.timeout(TIMEOUT_SECONDS):
            response_head = await reader.readuntil(b"\r\n\r\n")
            content_length = int(re.search(rb"Content-Length: (\d+)", response_head)[1])
            content = await reader.readexactly(content_length)
        if not response_head.startswith(b"HTTP/1.1 200") or content.startswith(ERROR_BODY_PREFIXES):
            self.failure_count += 1
        return content

    async def measure_scene_request(self, connection, lab_name, settings):
        start_time = time.perf_counter()
        await self.send_request(connection, f"{API_PATH}/scene/{lab_name}?{urlencode(settings)}")
        self.latencies_ms.append(1000 * (time.perf_counter() - start_time))

    async def load_page(self, connection, lab_name):
        for path in f"/{lab_name}", *self.resource_paths:
            await self.send_request(connection, path)
        location = {"lab": lab_name, "query": "", "navigation_id": 1}
        callback = {
            "output": "page.children",
            "outputs": {"id": "page", "property": "children"},
            "inputs": [{"id": "location", "property": "data", "value": location}],
        }
        await self.send_request(
            connection, "/_dash-update-component", json.dumps(callback).encode()
        )

    async def prefetch_slider(self, connection, lab_name, settings, param_name):
        values = self.slider_values_by_lab[lab_name][param_name]
        for batch in batched(values, PREFETCH_BATCH_SIZE, strict=False):
            query = urlencode(settings | {"_param": param_name, "_values": "|".join(batch)})
            self.batch_count += 1
            body = await self.send_request(connection, f"{API_PATH}/prefetch/{lab_name}?{query}")
            if body == DECLINED_PREFETCH.body:
                self.declined_batch_count += 1
                return

    async def simulate_client(
        self, rng, *, deadline, pause_range_seconds, delay_seconds=0, switches_labs=False
    ):
        await asyncio.sleep(delay_seconds)
        scene_connection, prefetch_connection = await self.open_connections()
        lab_name = rng.choice(labs.NAMES)
        await self.load_page(scene_connection, lab_name)
        settings_by_lab = {}
        while time.monotonic() < deadline:
            await asyncio.sleep(rng.uniform(*pause_range_seconds))
            if switches_labs:
                lab_name = rng.choice(labs.NAMES)
            settings = settings_by_lab.setdefault(lab_name, {})
            slider_values = self.slider_values_by_lab[lab_name]
            param_name = rng.choice(
                [key for key in slider_values if "." not in key and key != "experiments"]
            )
            # As the page does: prefetch on hover, then request one scene on a cache miss.
            prefetch_task = asyncio.create_task(
                self.prefetch_slider(prefetch_connection, lab_name, dict(settings), param_name)
            )
            await asyncio.sleep(0.05)
            settings[param_name] = rng.choice(slider_values[param_name])
            await self.measure_scene_request(scene_connection, lab_name, settings)
            await prefetch_task
        for _, writer in scene_connection, prefetch_connection:
            writer.close()

    async def measure_scenes_during(self, path, body):
        """Requests scenes for as long as the given request is in flight."""
        background_connection, scene_connection = await self.open_connections()
        task = asyncio.create_task(self.send_request(background_connection, path, body))
        while not task.done():
            settings = {"weight": random.random()}
            await self.measure_scene_request(scene_connection, "navigation", settings)
            await asyncio.sleep(0.05)
        await task
        for _, writer in background_connection, scene_connection:
            writer.close()

    def print_summary(self, label):
        median_ms, p95_ms = np.percentile(self.latencies_ms, [50, 95])
        print_row(
            label,
            len(self.latencies_ms),
            f"{median_ms:.1f}",
            f"{p95_ms:.1f}",
            f"{max(self.latencies_ms):.0f}",
            f"{self.declined_batch_count} of {self.batch_count}",
            self.failure_count,
        )


async def run_load_test(target, duration_seconds):
    print_header("Single scenes, ms", "Count", "Median", "p95", "Max", "Batches declined", "Failed")
    generator = LoadGenerator(target.port)
    await generator.simulate_client(
        random.Random(0),
        deadline=time.monotonic() + duration_seconds / 10,
        pause_range_seconds=(0.02, 0.1),
        switches_labs=True,
    )
    generator.print_summary("A lone student")

    generator, deadline = LoadGenerator(target.port), time.monotonic() + duration_seconds
    clients = asyncio.gather(
        *(
            generator.simulate_client(
                random.Random(index),
                deadline=deadline,
                pause_range_seconds=(2, 6),
                delay_seconds=CLIENT_START_INTERVAL_SECONDS * index,
            )
            for index in range(CLIENT_COUNT)
        )
    )
    memory_samples_mb = []
    while not clients.done():
        memory_samples_mb.append(psutil.Process(target.process.pid).memory_info().rss / 2**20)
        await asyncio.sleep(1)
    await clients
    generator.print_summary(f"{CLIENT_COUNT} students, {duration_seconds} s")

    expensive_requests = {
        "During an upload of 200,000 × 24": (
            f"{API_PATH}/upload/regression",
            b'{"name": "big.csv", "query": ""}\n' + build_regression_csv(200_000, 24),
        ),
        "During an HTML export of 20,000 experiments": (
            f"{API_PATH}/export/navigation.html?experiments=20000",
            b"",
        ),
        "During a prefetch of 512-sample models": (
            f"{API_PATH}/prefetch/convolution?samples=512&_param=width&_values=1|2|3",
            b"",
        ),
    }
    for label, (path, body) in expensive_requests.items():
        generator = LoadGenerator(target.port)
        await generator.measure_scenes_during(path, body)
        generator.print_summary(label)
    peaks = ", ".join(f"{max(samples):.0f}" for samples in np.array_split(memory_samples_mb, 5))
    print(f"\nThe server's peak memory in each fifth of the class: {peaks} MB.")
