"""The server's throughput, the commands, the Python calls, uploads and exports."""

import http.client
import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from pymare.estimators import VarianceBasedLikelihoodEstimator
from report import print_table
from sklearn.linear_model import RidgeCV
from support.paths import ROOT_DIRECTORY

from components import labs
from components.data.file_reader import read_table
from components.page.assets import compute_build_hash
from components.views.payload import get_slider_values
from components.views.view import View
from estimators import LinearModel, shrinkage_risk
from estimators.groups import between_variance, pool
from estimators.ridge import Ridge

TIMEOUT_SECONDS = 120
WARMUP_REQUEST_COUNT = 20
WEIGHT_COUNT = 80
"""How many values of the weight slider the throughput requests cycle through."""

rng = np.random.default_rng(2027)


def measure_milliseconds(task, repeat_count=5):
    """The median duration."""
    durations_ms = []
    for _ in range(repeat_count):
        start_time = time.perf_counter()
        task()
        durations_ms.append(1000 * (time.perf_counter() - start_time))
    return median(durations_ms)


def measure_interleaved(measurements, round_count):
    """The median of each. Interleaving spreads any drift in CPU speed over all of them."""
    return np.median([[measure() for measure in measurements] for _ in range(round_count)], axis=0)


def compare_durations(tasks, round_count):
    measurements = [partial(measure_milliseconds, task, repeat_count=1) for task in tasks]
    return measure_interleaved(measurements, round_count)


def make_python_task(*arguments):
    return partial(
        subprocess.run,
        [sys.executable, *map(str, arguments)],
        check=True,
        capture_output=True,
        cwd=ROOT_DIRECTORY,
        timeout=TIMEOUT_SECONDS,
    )


def build_regression_csv(row_count, column_count, decimal_count=6):
    header = ",".join(["y", *(f"x{index}" for index in range(1, column_count))])
    rows = rng.normal(size=(row_count, column_count)).round(decimal_count).tolist()
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode()


def build_groups_csv(table_type, group_count):
    """`table_type` is "counts" or "estimates"."""
    if table_type == "counts":
        trials = rng.integers(5, 2000, group_count)
        events = rng.binomial(trials, rng.beta(3, 20, group_count))
        header, columns = "name,events,trials", (events, trials)
    else:
        errors = rng.uniform(0.5, 2, group_count).round(3)
        header, columns = "name,estimate,se", (rng.normal(0, np.hypot(errors, 1)).round(3), errors)
    lines = (f"Group {index},{a},{b}" for index, (a, b) in enumerate(zip(*columns, strict=True)))
    return "\n".join([header, *lines]).encode()


def load_dataset(lab_name, content):
    lab = labs.load_lab(lab_name)
    params = lab.params_class()
    return lab.build_dataset(read_table(content, "table.csv", params), params)


def measure_file_reading(_targets):
    lab = labs.load_lab("groups")

    def load_with_intervals(content):
        view = View.from_step(lab).with_dataset(load_dataset("groups", content))
        return view.scene.readouts["interval_lower"]

    rows = {}
    for table_type in "estimates", "counts":
        contents = [build_groups_csv(table_type, group_count) for group_count in (20_000, 2_000)]
        tasks = [partial(load_with_intervals, content) for content in contents]
        rows[table_type.capitalize()] = compare_durations(tasks, round_count=7)
    title = "Milliseconds to read, fit and give every interval"
    print_table(title, ["20,000 groups", "2,000"], rows)

    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "table.csv")
        path.write_bytes(build_regression_csv(200_000, 20))
        loadtxt_source = f"import numpy; numpy.loadtxt({str(path)!r}, delimiter=',', skiprows=1)"
        tasks = [
            make_python_task("app.py", "values", "regression", "--data", path),
            make_python_task("-c", loadtxt_source),
            partial(np.loadtxt, path, delimiter=",", skiprows=1),
        ]
        values_ms, process_ms, call_ms = compare_durations(tasks, round_count=7)
    rows = {
        "A process that only calls it": [values_ms, process_ms],
        "The call alone": [values_ms, call_ms],
    }
    print_table("Milliseconds for 200,000 × 20", ["`values regression`", "`numpy.loadtxt`"], rows)


def measure_scenes_per_core_second(target, build_request, request_count):
    connection = http.client.HTTPConnection("127.0.0.1", target.port, timeout=TIMEOUT_SECONDS)
    process = psutil.Process(target.process.pid)

    def get_cpu_seconds():
        cpu_times = process.cpu_times()
        return cpu_times.user + cpu_times.system

    for index in range(WARMUP_REQUEST_COUNT + request_count):
        if index == WARMUP_REQUEST_COUNT:
            start_cpu_seconds = get_cpu_seconds()
        request = build_request(index % WEIGHT_COUNT)
        connection.request(*request, headers={"Content-Type": "application/json"})
        assert b"simulated estimates" in connection.getresponse().read()
    return request_count / (get_cpu_seconds() - start_cpu_seconds)


def build_dash_request(weight_index):
    outputs = [
        *({"id": f"graph-{index}", "property": "figure"} for index in range(3)),
        {"id": "summary", "property": "children"},
    ]
    output_id = "...".join(f"{output['id']}.{output['property']}" for output in outputs)
    callback = {
        "outputs": outputs,
        "output": f"..{output_id}..",
        "inputs": [{"id": "weight", "property": "value", "value": weight_index}],
        "changedPropIds": ["weight.value"],
    }
    return "POST", "/_dash-update-component", json.dumps(callback)


def measure_throughput(targets):
    product, _, dash = targets
    weights = get_slider_values(View.from_step(labs.load_lab("navigation")))["weight"]
    scene_path = f"/_api/{compute_build_hash()}/scene/navigation"

    def build_product_request(weight_index):
        return "GET", f"{scene_path}?weight={weights[weight_index]}"

    measurements = [
        partial(measure_scenes_per_core_second, product, build_product_request, request_count=400),
        partial(measure_scenes_per_core_second, dash, build_dash_request, request_count=40),
    ]
    rows = {"Navigation, one at a time, uncached": measure_interleaved(measurements, round_count=9)}
    print_table("Scenes per core-second", [product.name, dash.name], rows)


def measure_against_peers(_targets):
    X, penalties = rng.normal(size=(100_000, 50)), np.geomspace(0.01, 1e5, 100)
    y, v = X @ rng.normal(size=50) + rng.normal(size=100_000), rng.uniform(0.1, 2, 10_000)
    effects = rng.normal(0, np.sqrt(v + 0.5))

    def fit_ridge_path():
        ridge = Ridge.of(X, y)
        return ridge.coefficients(penalties), ridge.gcv(penalties), ridge.best_penalty

    def fit_with_pymare():
        return VarianceBasedLikelihoodEstimator(method="REML").fit(
            y=effects[:, None], v=v[:, None], X=np.ones((v.size, 1))
        )

    rows = {
        "Ridge path and GCV, 100,000 × 50, against `RidgeCV`": compare_durations(
            [fit_ridge_path, lambda: RidgeCV(penalties).fit(X, y)], round_count=3
        ),
        "REML, 10,000 groups, against PyMARE": compare_durations(
            [lambda: pool(effects, v, between_variance(effects, v)), fit_with_pymare],
            round_count=51,
        ),
        "`values navigation`, against `import numpy`": compare_durations(
            [
                make_python_task("app.py", "values", "navigation"),
                make_python_task("-c", "import numpy"),
            ],
            round_count=21,
        ),
    }
    print_table("Milliseconds", ["bias-variance", "Peer"], rows)


def make_model_tasks(unknown_count):
    A, zeros = rng.normal(size=(unknown_count + 1, unknown_count)), np.zeros(unknown_count + 1)
    model = LinearModel(A, 0, 1, 1)
    gain = model.gain()
    return {
        "`LinearModel` and a first `gain`": lambda: LinearModel(A, 0, 1, 1).gain(),
        "Another `gain`": lambda: model.gain(2),
        "`estimate`": lambda: model.estimate(zeros),
        "`conditional_risk`": lambda: model.conditional_risk(gain, zeros[1:]),
        "`average_risk`": lambda: model.average_risk(gain),
        "`posterior`": lambda: model.posterior(zeros),
        "`shrinkage_risk`, on as many values squared": lambda: shrinkage_risk(
            np.zeros(unknown_count**2), 1, 0, 1, 1
        ),
    }


def measure_model_scaling():
    large_tasks, small_tasks = make_model_tasks(512), make_model_tasks(2)
    rows = {
        label: [measure_milliseconds(large_tasks[label]), measure_milliseconds(small_tasks[label])]
        for label in large_tasks
    }
    print_table("Milliseconds", ["512 unknowns", "2 unknowns"], rows)


def measure_peak_memory_mb(task):
    tracemalloc.start()
    task()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes / 2**20


def measure_upload_scaling():
    tasks = [
        partial(load_dataset, "regression", build_regression_csv(row_count, 20))
        for row_count in (200_000, 20_000)
    ]
    rows = {
        "Milliseconds to read and reduce": compare_durations(tasks, round_count=5),
        "Peak MB": [measure_peak_memory_mb(task) for task in tasks],
    }
    print_table("An upload of 20 columns", ["200,000 rows", "20,000 rows"], rows)


def measure_export(file_extension, experiment_count):
    with tempfile.TemporaryDirectory() as output_directory:
        link = f"navigation?experiments={experiment_count}"
        path = Path(output_directory, f"view.{file_extension}")
        task = make_python_task("app.py", "export", link, "-o", path)
        return measure_milliseconds(task, repeat_count=1)


def measure_export_scaling():
    rows = {
        f"`.{file_extension}`": [measure_export(file_extension, count) for count in (20_000, 500)]
        for file_extension in ("csv", "html", "svg", "png", "pdf")
    }
    print_table("Milliseconds for `export navigation`", ["20,000 experiments", "500"], rows)


def measure_scaling(_targets):
    measure_model_scaling()
    measure_upload_scaling()
    measure_export_scaling()
