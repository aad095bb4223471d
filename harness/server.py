"""A real ComfyUI server on loopback, with this pack and the miniature's nodes installed."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

from .in_process import host_flags
from .pinned_host import ROOT, host_path

Graph = dict[str, dict[str, Any]]
Outputs = dict[str, dict[str, Any]]
START_SECONDS = 180
JOB_SECONDS = 1800


class JobFailed(Exception):
    """The server refused a graph, or a node raised or was interrupted."""


@dataclass(frozen=True)
class Client:
    """Any ComfyUI, through its HTTP API alone."""

    url: str

    def get(self, route: str) -> Any:
        response = requests.get(self.url + route, timeout=START_SECONDS)
        response.raise_for_status()
        return response.json()

    def queue(self, graph: Graph) -> str:
        response = requests.post(f"{self.url}/prompt", json={"prompt": graph}, timeout=60)
        if not response.ok or response.json()["node_errors"]:
            raise JobFailed(response.text)
        return str(response.json()["prompt_id"])

    def unfinished(self) -> set[str]:
        return {item[1] for items in self.get("/queue").values() for item in items}

    def outputs(self, job: str) -> Outputs:
        """What each node of a finished job showed, by node id."""
        if not (record := self.get(f"/history/{job}").get(job)):
            raise JobFailed("The job was removed from the server's queue or history.")
        if record["status"]["status_str"] != "success":
            event, details = record["status"]["messages"][-1]
            raise JobFailed(details.get("exception_message", event))
        return dict(record["outputs"])

    def wait(self, job: str) -> Outputs:
        deadline = time.monotonic() + JOB_SECONDS
        while not self.get(f"/history/{job}"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"The job did not end within {JOB_SECONDS} s.")
            time.sleep(0.05)
        return self.outputs(job)

    def download(self, file: dict[str, str]) -> bytes:
        """`file` is an entry of a node's outputs."""
        response = requests.get(f"{self.url}/view", file, timeout=START_SECONDS)
        response.raise_for_status()
        return response.content

    def withdraw(self, jobs: list[str]) -> None:
        """Those that have not started leave the queue."""
        requests.post(f"{self.url}/queue", json={"delete": jobs}, timeout=60).raise_for_status()

    def run(self, graph: Graph) -> Outputs:
        return self.wait(self.queue(graph))

    def interrupt(self) -> None:
        requests.post(f"{self.url}/interrupt", timeout=60).raise_for_status()

    def clear_history(self) -> None:
        requests.post(f"{self.url}/history", json={"clear": True}, timeout=60).raise_for_status()


@dataclass(frozen=True)
class Server(Client):
    """One that we started."""

    folder: Path

    def log(self) -> str:
        return (self.folder / "server.log").read_text(encoding="utf-8")


def install(folder: Path) -> None:
    for name in ("custom_nodes", "user", "input", "models/diffusion_models"):
        (folder / name).mkdir(parents=True)
    (folder / "custom_nodes/ComfyUI-Motion-Guidance").symlink_to(ROOT)
    (folder / "motion_guidance").symlink_to(ROOT)  # What the miniature's nodes import.
    (folder / "custom_nodes/miniature").symlink_to(ROOT / "miniature/comfy_nodes")
    (folder / "custom_nodes/stand_ins").symlink_to(ROOT / "harness/stand_ins/comfy_nodes")
    for weights in (ROOT / "miniature").glob("*.safetensors"):
        (folder / "models/diffusion_models" / weights.name).symlink_to(weights)


@contextmanager
def serve(*flags: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as name:
        server = Server(f"http://127.0.0.1:{port}", Path(name))
        install(server.folder)
        command = [
            *(sys.executable, str(host_path() / "main.py"), *host_flags(), *flags),
            *("--listen", "127.0.0.1", "--port", str(port), "--base-directory", name),
            *("--disable-api-nodes", "--database-url", f"sqlite:///{name}/user/comfyui.db"),
        ]
        if editor := os.environ.get("COMFYUI_EDITOR"):
            command += ["--front-end-root", editor]
        with (server.folder / "server.log").open("wb") as log:
            process = subprocess.Popen(
                command, env={**os.environ, "PYTHONPATH": name}, stdout=log, stderr=log
            )
        try:
            wait_until_up(server, process)
            yield server
        finally:
            process.kill()
            process.wait()


def wait_until_up(server: Server, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            server.get("/system_stats")
        except requests.ConnectionError:
            time.sleep(0.2)
        else:
            return
    raise RuntimeError(f"ComfyUI did not start:\n{server.log()}")
