"""The web app on a loopback port, in this process and without Ray, and clients that are signed in to it.

    def test_a_note(site, browse):                     # Fixtures of tests/web/conftest.py.
        site.send(crm(today(), owner=ANA))             # A Site is a Bench.
        assert "acme" in site.client("manager").get("/pipeline").text
        answer = site.client("rep").submit("/deals/acme/notes", back="/deals/acme", note="Hi")
        assert flash(answer) == ("good", "Your note is saved.")
        page = browse(site, "rep", "/deals/acme", width=390)    # Playwright's. A console error fails the test.
        photograph(page, "deal")                       # Into the folder that PULSE_TEST_SCREENSHOTS names, if any.

Whoever signs in is a role, which stands for the first of PEOPLE with it, or a name. `Site(folder, config, store)`
serves another configuration or database.
"""

import html
import os
import re
import shutil
import socket
import threading
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import httpx
import uvicorn
import uvloop

from actors.config import Config, shipped_texts
from ledger.errors import PulseError
from ledger.store import Store
from ledger.times import now_us
from pulse.access import keys
from pulse.access.viewers import API
from pulse.api import build_app
from pulse.monitoring.monitor import Monitor
from pulse.reloading import Minder, ThroughRouter
from pulse.slack.door import Door
from pulse.sources.polling import Poller
from pulse.workspace import Workspace
from tests.support.commands import TOKEN, need, wait_until
from tests.support.deals import Bench

ANA, BEN, MO, MAYA, PAT, DEE, PRIYA = (
    "Ana Ruiz", "Ben Cole", "Mo Diallo", "Maya Stone", "Pat Lindqvist", "Dee Marsh", "Priya Nair",
)  # fmt: skip
PEOPLE = {ANA: "rep", BEN: "rep", MO: "manager", MAYA: "md", PAT: "pm", DEE: "deal_desk", PRIYA: "principal"}


def with_people(people=PEOPLE, more=""):
    """`more` is added to pulse.yaml."""
    listed = ", ".join(
        f"{{name: {name}, email: {name.split()[0].lower()}@seller.example, role: {role}}}"
        for name, role in people.items()
    )
    text = shipped_texts()["pulse.yaml"].replace("\npeople: []", f"\npeople: [{listed}]")
    return Config(shipped_texts() | {"pulse.yaml": f"{text}\n{more}\n"})


_usual = cache(with_people)


class HostedAgents:
    """Stands where the supervisor would. A test may change `reported`."""

    def __init__(self, site):
        self._site = site
        shard = {
            "role": "deal-health",
            "pid": os.getpid(),
            "state": "active",
            "epoch": 1,
            "brief_version": 1,
            "slot": 0,
        }
        shard |= {"followed": {}}
        self.reported = {
            "ready": True, "run": "test", "config": site.config.digest, "failovers": 0, "escalation": None,
            "database_trouble": None, "vacancies": [],
            "actors": [shard | {"partitions": list(range(32)), "deals_in_memory": 0, "records_behind": 0}],
        }  # fmt: skip

    async def status(self):
        return dict(self.reported)

    async def resume(self):
        self.reported["escalation"] = None

    async def reload(self, texts):
        self._site.reconfigure(Config(texts))

    async def to_workspace(self, batches):
        return list(map(self._written, batches))

    async def to_shard(self, lane, batches):
        return await self.to_workspace(batches)

    def _written(self, batch):
        try:
            receipt = self._site.host.send(batch)
        except PulseError as error:
            return error
        self._site.host.finish()
        return receipt._replace(onward=())


class Client(httpx.Client):
    """Asks as a browser does."""

    csrf = ""

    def __init__(self, url, **headers):
        headers = {"Accept": "text/html,*/*"} | headers
        super().__init__(base_url=url, headers=headers, trust_env=False, verify=False, follow_redirects=True)
        self.timeout = httpx.Timeout(60)  # A first upload loads the extractor.

    def submit(self, action, /, back="/", files=None, **fields):
        return self.post(action, data={"_csrf": self.csrf, "_back": back, "_form": action, **fields}, files=files)


def flash(answer):
    found = re.search(r'class="notice flash (\w+)"[^>]*>([^<]*)', answer.text)
    return found and (found[1], html.unescape(found[2]))


class Site(Bench):
    def __init__(self, folder, config=None, store=None, host="127.0.0.1"):
        """It listens on loopback, whatever `host` the app is told."""
        super().__init__(store or Store(f"sqlite:///{folder}/ledger.db"), config or _usual())
        self.workspace, self._told, self._clients = Workspace(Path(folder)), host, []
        self.workspace.adopt(self.config.texts)
        self.agents = HostedAgents(self)

    def __enter__(self):
        self._listener, self._server = socket.create_server(("127.0.0.1", 0)), None
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        # Its timers run on a clock that a test cannot freeze. Those of asyncio would never fire again.
        self._thread = threading.Thread(target=lambda: uvloop.run(self._serve()), daemon=True)
        self._thread.start()
        wait_until(lambda: self._server or not self._thread.is_alive())
        assert self._server, "the app could not be built"
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self._server.should_exit = self._server.force_exit = True
        self._thread.join()
        self.store.close()

    async def _serve(self):
        self.minder = Minder(self.workspace, self.reader, self.agents)
        slack = Door(self.reader, ThroughRouter(self.minder, "slack"))
        self.monitor = Monitor(self.minder)
        self.app = build_app(self.monitor, Poller(self.workspace, self.reader), slack, {TOKEN: API}, self._told)
        self._server = uvicorn.Server(uvicorn.Config(self.app, log_config=None, lifespan="off", ws="none"))
        await self._server.serve([self._listener])
        slack.close()

    def send(self, *raws):
        super().send(*raws)
        self.host.finish()
        return self

    def grant(self, who, kind="link", **options):
        team = self.config.policy.team
        name = next((it.name for it in team.people if it.role == who), who)
        return keys.grant(self.store, team, name, kind, now_us(), **options)

    def client(self, who=None, **headers):
        """With a session, or with nobody's."""
        self._clients.append(client := Client(self.url, **headers))
        if who:
            answer = client.post("/signin", data={"key": self.grant(who).secret}, follow_redirects=False)
            (session,) = answer.cookies.values()
            client.csrf = keys.csrf_token(session)
        return client

    def api(self, who=None):
        """With a person's token as the Bearer, or else PULSE_API_TOKEN."""
        return self.client(Accept="*/*", Authorization=f"Bearer {self.grant(who, 'token').secret if who else TOKEN}")


@contextmanager
def chromium():
    need(program := shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # Other workers may be starting Ray on the same cores.
    with sync_playwright() as playwright:
        # No name resolves, so that neither a page nor the browser itself can reach another machine.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[offline, "--disable-gpu", "--no-proxy-server"])


class Tabs:
    """Opens pages, and keeps their console errors, among which are the policy's refusals."""

    def __init__(self, browser):
        self._browser, self._contexts, self.errors = browser, [], []

    def __call__(self, site, who, path="/", width=1366, **options):
        """`site` is a Site, or with nobody to sign in anything that has a `url`. Options go to `new_context`."""
        context = self._browser.new_context(base_url=site.url, viewport={"width": width, "height": 850}, **options)
        self._contexts.append(context)
        context.set_default_timeout(90_000)
        if who:
            cookies = site.client(who).cookies.items()
            context.add_cookies([{"name": name, "value": value, "url": site.url} for name, value in cookies])
        page = context.new_page()
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.goto(path)
        return page

    def expect_error(self, words):
        """Such as "403", which Chromium logs for a page with that status."""
        assert any(words in it for it in self.errors), self.errors
        self.errors[:] = [it for it in self.errors if words not in it]

    def close(self):
        errors = list(self.errors)
        for context in self._contexts:
            context.close()
        assert not errors, errors


def photograph(page, name):
    """Waits for the charts, and fails if the page scrolls sideways."""
    page.locator("[data-figure]:not([data-drawn])").first.wait_for(state="detached")
    width = page.viewport_size["width"]
    if folder := os.environ.get("PULSE_TEST_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True, caret="initial")
    assert page.evaluate("document.documentElement.scrollWidth") <= width, "the page scrolls sideways"
