"""Remakes the dashboard's pictures from a scripted month in the sandbox. Needs the `dev` extra and Chromium."""

import json
import random
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from bot.classify.result import WORKFLOWS
from bot.sandbox import Sandbox
from bot.sandbox.process import UNPACED, ServerProcess

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "training" / "types" / "examples"
TOKEN = "a token for the pictures"
DAY, DAYS, WIDTH = 86_400, 30, 1160


def play_a_month(server: ServerProcess) -> None:
    github, chance = server.github, random.Random(3)
    github.limits.lift()
    repo = github.repository("acme/shop")
    team = [github.member(repo, f"member{number}", "triage") for number in range(6)]
    examples = {kind: (EXAMPLES / f"{kind}.jsonl").read_text(encoding="utf-8").splitlines() for kind in WORKFLOWS}
    github.advance(-DAYS * DAY)
    for day in range(DAYS):
        github.advance(DAY)
        github.expire_tokens()
        for kind in chance.choices(WORKFLOWS, [8, 3, 2, 2, 3], k=chance.randint(*(1, 3) if day % 7 > 4 else (5, 10))):
            title = json.loads(chance.choice(examples[kind]))["title"]
            issue = github.user("sam").open_issue(repo, title)
            if chance.random() < 0.9:
                verdict = kind if chance.random() < 0.9 else chance.choice(["development", "research", "none"])
                chance.choice(team).comment(issue, f"/classify {verdict}")
        server.settle()


def take_pictures(server: ServerProcess) -> None:
    with sync_playwright() as playwright:
        options = ["--disable-background-networking", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)
        page = browser.new_page(viewport={"width": WIDTH, "height": 700}, device_scale_factor=1.25)
        page.goto(f"{server.url}/dashboard")
        page.get_by_label("Admin token").fill(TOKEN)
        page.get_by_role("button", name="Sign in").click()
        page.goto(f"{server.url}/dashboard?repository=acme/shop")
        last = page.locator("#overrides").bounding_box()
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": last["y"] + last["height"] + 14}
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=HERE / f"dashboard-{scheme}.png", full_page=True, clip=clip)


if __name__ == "__main__":
    with (
        TemporaryDirectory() as folder,
        Sandbox() as sandbox,
        ServerProcess(sandbox, Path(folder), {**UNPACED, "ADMIN_TOKEN": TOKEN}) as running,
    ):
        play_a_month(running)
        take_pictures(running)
