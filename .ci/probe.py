"""Start a Jupyter server, check that it is set up for the course, and run its first page.

Usage: python probe.py NOTEBOOK COMMAND...

NOTEBOOK is the path, as the server knows it, at which COMMAND should open. Run this with the
Python of the environment under test: it needs nothing that Jupyter does not bring.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

import requests
import websocket

TOKEN = secrets.token_hex(8)
# A server extension that records the connection class which the running server really uses.
WITNESS = """
from pathlib import Path

def _load_jupyter_server_extension(app):
    used = app.web_app.settings["kernel_websocket_connection_class"]
    Path(__file__).with_name("connection").write_text(used.__name__)
"""


@contextmanager
def serving(command: Sequence[str], scratch: Path) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (scratch / "witness.py").write_text(WITNESS)
    enabled = {"ServerApp": {"jpserver_extensions": {"witness": True}}}
    (scratch / "jupyter_server_config.d").mkdir()
    (scratch / "jupyter_server_config.d/witness.json").write_text(json.dumps(enabled))
    own = {"JUPYTER_TOKEN": TOKEN, "JUPYTER_CONFIG_DIR": str(scratch), "PYTHONPATH": str(scratch)}
    with open(scratch / "log", "w") as log:
        command = [*command, "--no-browser", f"--port={port}"]
        process = subprocess.Popen(command, env=os.environ | own, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not listening(port):
            assert process.poll() is None and time.monotonic() < deadline, "It did not start."
            time.sleep(0.1)
        yield f"127.0.0.1:{port}"
    except Exception:
        print((scratch / "log").read_text(), file=sys.stderr)
        raise
    finally:
        process.terminate()
        process.wait(60)


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def execute(channel: websocket.WebSocket, code: str) -> Iterator[dict[str, Any]]:
    """Run code in the kernel, and yield the data of each output."""
    header = {"msg_id": secrets.token_hex(8), "msg_type": "execute_request", "version": "5.3"}
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    channel.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
    while True:
        if isinstance(text := channel.recv(), bytes):  # a live lab's picture
            continue
        message = json.loads(text)
        content = message["content"]
        if message["parent_header"].get("msg_id") != header["msg_id"]:
            continue
        assert "traceback" not in content, "\n".join(content["traceback"])
        if content.get("execution_state") == "idle":
            return
        if message["msg_type"] in {"display_data", "execute_result"}:
            yield content["data"]


def main(notebook: str, *command: str) -> None:
    with (
        TemporaryDirectory() as scratch,
        serving(command, Path(scratch)) as address,
        requests.Session() as client,
    ):
        client.headers["Authorization"] = f"token {TOKEN}"
        page = client.get(f"http://{address}/")
        assert page.ok and page.url.rstrip("?").endswith(f"/lab/tree/{notebook}"), page.url
        connection = Path(scratch, "connection").read_text()
        assert connection == "PromptConnection", connection

        cells = client.get(f"http://{address}/api/contents/{notebook}").json()["content"]["cells"]
        place = {"name": "python3", "path": str(PurePosixPath(notebook).parent)}
        kernel = client.post(f"http://{address}/api/kernels", json=place).json()["id"]
        url = f"ws://{address}/api/kernels/{kernel}/channels?token={TOKEN}"
        code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
        code.append(f"import bayes_lab; assert bayes_lab.__file__.startswith({sys.prefix!r})")
        with closing(websocket.create_connection(url, timeout=120)) as channel:
            outputs = [output for source in code for output in execute(channel, source)]
        labs = [
            output for output in outputs if "application/vnd.jupyter.widget-view+json" in output
        ]
        assert any("image/png" in lab for lab in labs), "No lab drew its picture."
    print(f"{' '.join(command)}: opens {notebook} with {connection}, and the chapter runs")


if __name__ == "__main__":
    main(*sys.argv[1:])
