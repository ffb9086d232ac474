"""Start a real server and drive a real Chromium. The tests and the benchmark share this."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import sync_playwright

BAYES_LAB = shutil.which("bayes-lab", path=Path(sys.executable).parent)
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


class Server(NamedTuple):
    port: int
    token: str

    def url(self, path=""):
        return f"http://127.0.0.1:{self.port}/{path}{'&' if '?' in path else '?'}token={self.token}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*command, settings=(), **environment):
    """Run a Jupyter command with a home of its own. `settings` are (plugin file, JSON) pairs."""
    server = Server(free_port(), secrets.token_hex(8))
    no_news = ("apputils-extension/notification", '{"fetchNews": "false"}')
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as home,
        open(Path(home, "log"), "w") as log,
    ):
        for plugin, values in (no_news, *settings):
            file = Path(home, f"lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(values)
        own = {"JUPYTER_CONFIG_DIR": home, "JUPYTER_DATA_DIR": home, "JUPYTER_TOKEN": server.token}
        options = ["--no-browser", f"--port={server.port}", "--expose-app-in-browser"]
        env = {**os.environ, **own, **environment}
        process = subprocess.Popen([*command, *options], env=env, stdout=log, stderr=log)
        try:
            wait_for(server.port, process, Path(log.name))
            yield server
        finally:
            process.terminate()
            process.wait(60)


def wait_for(port, process, log):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        if process.poll() is not None:
            break
        time.sleep(0.1)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


@contextmanager
def chromium(width=1366, height=768, **options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        page.set_default_timeout(90_000)
        yield page
        browser.close()


KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


def run_all(page):
    """Wait for the open notebook's kernel, then run every cell."""
    page.wait_for_function(
        f"{KERNEL}?.status == 'idle' && {KERNEL}.connectionStatus == 'connected'"
    )
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")


def show_cell(page, text):
    """Scroll to the last code cell that holds `text`, and return its output area."""
    page.evaluate(
        """async text => {
            const notebook = jupyterapp.shell.currentWidget.content
            const index = notebook.widgets.findLastIndex(
                cell => cell.model.type == 'code' && cell.model.sharedModel.source.includes(text))
            notebook.activeCellIndex = index
            await notebook.scrollToItem(index, 'end')
        }""",
        text,
    )
    output = page.locator(".jp-Cell.jp-mod-active .jp-Cell-outputArea")
    output.evaluate("element => element.scrollIntoView({block: 'center'})")
    return output


def slider(lab, label):
    return lab.locator(".widget-slider", has=lab.page.get_by_text(label, exact=True))


def along(control, fraction):
    """The point on the page at this fraction of a slider's length."""
    box = control.locator(".noUi-base").bounding_box()
    return box["x"] + fraction * box["width"], box["y"] + box["height"] / 2


def drag(control, fraction, release=True):
    control.locator(".noUi-handle").hover()
    control.page.mouse.down()
    control.page.mouse.move(*along(control, fraction), steps=10)
    if release:
        control.page.mouse.up()
