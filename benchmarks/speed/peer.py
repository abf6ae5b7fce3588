"""The Probot apps in benchmarks/probot, run like our own server."""

import shutil
import subprocess
from pathlib import Path

from bot.errors import UserError
from bot.sandbox import Sandbox
from bot.sandbox.process import ServerProcess

FOLDER = Path(__file__).parent.parent / "probot"
OLDEST_NODE = 22


def install() -> str:
    """Returns Node's version."""
    if not (shutil.which("node") and shutil.which("npm")):
        raise UserError(f"The Probot peer needs Node {OLDEST_NODE} and npm on the PATH. See https://nodejs.org.")
    version = subprocess.check_output(["node", "--version"], text=True).strip().removeprefix("v")
    if int(version.partition(".")[0]) < OLDEST_NODE:
        raise UserError(f"The Probot peer needs Node {OLDEST_NODE} or newer, and the PATH has {version}.")
    quietly = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    if subprocess.run(["npm", "install", *quietly], cwd=FOLDER, stdout=subprocess.DEVNULL).returncode:
        raise UserError(f"npm could not install the Probot peer in {FOLDER}.")
    return version


class ProbotProcess(ServerProcess):
    def __init__(self, github: Sandbox, folder: Path, script: str) -> None:
        protocol, _, host = github.url.partition("://")
        settings = {"NODE_ENV": "production", "HOST": "127.0.0.1", "GHE_PROTOCOL": protocol, "GHE_HOST": host}
        super().__init__(github, folder, settings)
        self.command = ["node", str(FOLDER / script)]
        github.app.events = ["issues"]  # It has no use for the echoes of its comments.
