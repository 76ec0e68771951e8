"""The HTTP routes, without a browser."""

import json
import re

import pytest

import app
from components.page.assets import compute_build_hash
from components.server.hooks import MAX_REQUEST_BYTES
from components.service.handlers import MAX_PREFETCH_VALUES

API_URL = f"/_api/{compute_build_hash()}"
TABLE = b"name,estimate,se\nSecret,1,1\nB,5,1\nC,9,2\n"


@pytest.fixture(scope="module")
def client():
    return app.server.test_client()


def upload_file(client, lab, content):
    header = json.dumps({"name": "mine.csv", "query": ""}).encode()
    return client.post(f"{API_URL}/upload/{lab}", data=header + b"\n" + content)


@pytest.mark.parametrize(
    "path",
    [
        *("/nothing", "/gain/more", "/.env", "/assets/../app.py", "/_mcp"),
        "/_static/old/js/main.js",
        f"/_static/{compute_build_hash()}/../app.py",
    ],
)
def test_unknown_path_gives_404(client, path):
    assert client.get(path).status_code == 404


def test_page_allows_only_its_own_origin_and_debug_is_off(client):
    response = client.get("/gain")
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "http" not in policy and "unsafe-eval" not in policy
    assert not client.application.debug and response.headers["Cache-Control"] == "no-store"


def test_every_preloaded_module_is_served_as_immutable_javascript(client):
    urls = re.findall(r'rel="modulepreload" href="(.+?)"', client.get("/gain").text)
    assert any(url.endswith("/view-store.js") for url in urls)
    for response in map(client.get, urls):
        assert response.mimetype == "text/javascript"
        assert "immutable" in response.headers["Cache-Control"]


def test_scene_is_cacheable_only_without_dataset_for_current_build(client):
    assert "immutable" in client.get(f"{API_URL}/scene/gain").headers["Cache-Control"]
    assert client.get("/_api/old/scene/gain").json == {"build_mismatch": True}
    upload = upload_file(client, "groups", TABLE)
    scene = client.post(f"{API_URL}/scene/groups?group=name", data=upload.json["dataset"]["json"])
    assert upload.headers["Cache-Control"] == scene.headers["Cache-Control"] == "no-store"
    assert "Secret" in scene.text and scene.json["link"] == "groups"


def test_prefetch_batch_is_bounded_and_holds_only_diffs(client):
    values = "|".join(map(str, range(500)))
    batch = client.get(f"{API_URL}/prefetch/navigation?_param=weight&_values={values}").json
    assert batch["base"]["figures"][1]["data"] and len(batch["diffs"]) < MAX_PREFETCH_VALUES
    # The first request imports modules, which can use up the time budget.
    batch = client.get(f"{API_URL}/prefetch/navigation?_param=weight&_values={values}").json
    assert not any(batch["diffs"][0]["figures"][1]["traces"])


@pytest.mark.parametrize(
    ("route", "expected_message"),
    [
        ("scene/navigation?experiments=1e9", "20000"),
        ("scene/stein?dimension=2000&experiments=20000", "the limit is 500"),
        ("scene/gain?pin=pin%3Dpin%26gain%3Dx", "pin: gain"),
        ("scene/nothing", "not a lab"),
        ("prefetch/convolution?_param=samples&_values=9999", "1 to 512"),
        ("prefetch/gain?_param=nothing&_values=1", "not an input"),
        ("export/convolution.html?samples=9999", "1 to 512"),
        ("export/gain.png?_figure=4", "figures 1 to 3"),
    ],
)
def test_route_rejects_invalid_input(client, route, expected_message):
    assert expected_message in client.get(f"{API_URL}/{route}").json["error"]


def test_oversized_request_is_rejected_unread(client):
    overrides = {"CONTENT_LENGTH": str(MAX_REQUEST_BYTES + 1)}
    for route in ("upload/groups", "scene/groups"):
        assert (
            "50 MB" in client.post(f"{API_URL}/{route}", environ_overrides=overrides).json["error"]
        )


@pytest.mark.parametrize("route", ["scene/{}", "export/{}.csv"])
@pytest.mark.parametrize("lab", ["groups", "regression"])
def test_malformed_dataset_is_rejected_and_never_logged(client, lab, route, caplog):
    dataset = json.loads(upload_file(client, lab, TABLE).json["dataset"]["json"])
    mismatched_arrays = {name: [[1, 2], [3, 4]] for name in dataset["arrays"]}
    for body in (
        [],
        {"arrays": {}},
        dataset | {"arrays": {}},
        dataset | {"names": []},
        dataset | {"arrays": mismatched_arrays},
    ):
        assert "damaged" in client.post(f"{API_URL}/{route.format(lab)}", json=body).json["error"]
    assert not caplog.records
