"""Links, tokens and sessions, from granting to revoking."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from actors.config import Config
from actors.ring.principal import is_principal
from ledger import backup, credentials
from ledger.errors import InvalidInput, NotFound, Unavailable
from ledger.store import Store
from ledger.times import DAY_US, now_us
from pulse.access import keys
from pulse.access.origins import is_our_host
from pulse.access.throttle import FAILURES, WINDOW_US, Throttle, TooManyTries
from pulse.cli import app
from pulse.web.visits import own_path
from tests.support.browser import ANA, BEN, MAYA, MO, PAT, PEOPLE, Site, photograph, with_people
from tests.support.commands import TOKEN
from tests.support.deals import Bench


def works(client):
    return client.get("/openapi.json", headers={"Accept": "*/*"}).status_code == 200


def enter(client, key, **fields):
    return client.post("/signin", data={"key": key, **fields}, follow_redirects=False)


def test_a_link_survives_a_preview_signs_in_once_and_is_in_no_request_but_the_form(site, browse, capfd):
    link = site.grant(ANA).link(site.url)
    assert site.client().get(link).status_code == 200
    page, asked = browse(site, None, "/"), []
    page.on("request", lambda it: asked.append(f"{it.url.partition('#')[0]} {it.headers}"))
    expect(page.get_by_label("Your sign-in link or token")).to_be_visible()
    photograph(page, "signin")
    page.goto(link)
    expect(page.get_by_text("This link is yours alone")).to_be_visible()
    assert page.url == f"{site.url}/signin"
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(".who")).to_contain_text(ANA)
    (cookie,) = page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")

    page.goto(link)
    page.get_by_role("link", name="Continue").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("status")).to_have_text("You are signed out.")
    assert not works(site.client(Cookie=f"{cookie['name']}={cookie['value']}"))

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(link)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("does not work")
    photograph(page, "signin")
    browse.expect_error("401")
    stored = b"".join(it.read_bytes() for it in site.workspace.home.glob("ledger.db*")).decode("latin-1")
    for secret in (link.partition("#")[2], cookie["value"]):
        assert secret not in "".join([*asked, stored, *capfd.readouterr()])


def test_with_no_script_a_pasted_link_signs_in_and_leads_to_the_page_that_was_asked_for(site, browse):
    page = browse(site, None, "/openapi.json", java_script_enabled=False)
    page.get_by_label("Your sign-in link or token").fill(f" <{site.grant(MO).link(site.url)}> ")
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(f"{site.url}/openapi.json")


@pytest.mark.parametrize("to", ["//other.example", "/\\other.example", "https://other.example", "/\t/x", "/a\n", None])
def test_a_redirect_stays_on_the_site(to):
    assert own_path(to) == "/"


def test_each_key_works_only_as_its_kind_and_only_until_it_expires(store):
    team = with_people().policy.team
    link, token = (keys.grant(store, team, "ANA@seller.example", kind, 0, days=2).secret for kind in ("link", "token"))
    assert not keys.sign_in(store, team, link, 2 * DAY_US)
    session = keys.sign_in(store, team, link, DAY_US).secret
    assert not keys.sign_in(store, team, link, DAY_US) and not keys.sign_in(store, team, session, DAY_US)
    short = keys.sign_in(store, team, token, DAY_US).secret

    def known(secret, kind, days):
        return bool(keys.identify(store, team, secret, kind, days * DAY_US))

    assert [known(session, "session", days) for days in (30, 31)] == [True, False]
    assert [known(*it, days) for it in ((token, "token"), (short, "session")) for days in (1, 2)] == [True, False] * 2
    assert not known(session, "token", 1) and not known(token, "session", 1)


def test_revoking_a_token_ends_its_sessions_and_revoking_a_person_ends_all_of_theirs(site):
    team, token = site.config.policy.team, site.grant(ANA, "token")
    enter(by_token := site.client(), token.secret)
    clients = [site.client(Authorization=f"Bearer {token.secret}"), by_token, site.client(ANA), site.client(BEN)]
    assert all(map(works, clients))
    assert keys.revoke(site.store, team, token.credential.id) == 2
    assert list(map(works, clients)) == [False, False, True, True]
    keys.revoke(site.store, team, "ana ruiz")
    assert list(map(works, clients)) == [False, False, False, True]


def test_a_role_follows_the_file_and_someone_taken_out_and_put_back_stays_out(site):
    mo, ben = site.api(MO), site.api(BEN)
    assert mo.get("/v1/spend").status_code == 200
    site.reconfigure(with_people({ANA: "rep", MO: "rep"}))
    assert (mo.get("/v1/spend").status_code, works(ben)) == (403, False)
    site.reconfigure(with_people())
    assert (mo.get("/v1/spend").status_code, works(ben)) == (200, False)


def test_two_people_cannot_share_a_name():
    with pytest.raises(InvalidInput, match="two of the people are 'Ana Ruiz'"):
        with_people({ANA: "rep", ANA.upper(): "manager"}).checked()


@pytest.mark.parametrize(("name", "role"), [(MAYA, "md"), ("Zoe Hart", "principal")])
def test_the_rings_principal_has_that_role_besides_any_other(name, role):
    texts, ring = with_people().texts, f"\nring: {{principal: {{name: {name}}}}}"
    bench = Bench(config=Config(texts | {"pulse.yaml": texts["pulse.yaml"].replace("\nring: null", ring)}))
    team = bench.config.policy.team
    tokens = [keys.grant(bench.store, team, it, "token", 0).secret for it in (name, MO, "operator")]
    viewers = [keys.identify(bench.store, team, it, "token", 0) for it in tokens]
    assert viewers[0].role == role
    assert [it.has_any(["principal"]) for it in viewers] == [True, False, False]
    assert [is_principal(bench.config, it.author) for it in viewers] == [True, False, False]


def test_a_restore_brings_no_revoked_token_back_and_a_backup_holds_none(store, tmp_path):
    team = Bench(store, with_people()).config.policy.team
    revoked, kept = (keys.grant(store, team, name, "token", now_us()).secret for name in (ANA, BEN))
    backup.back_up(store, tmp_path / "backup")
    keys.revoke(store, team, ANA)
    with backup.opened(tmp_path / "backup") as source:
        assert credentials.live(source, 0) == []
        backup.restore(store, source, now_us(), None)
    assert [bool(keys.identify(store, team, it, "token", now_us())) for it in (revoked, kept)] == [False, True]


def test_wrong_keys_make_an_address_wait_but_not_the_shared_token(site):
    client, link = site.client(), site.grant(ANA).secret
    stale = site.client(Accept="*/*", Authorization=f"Bearer pulse_{'0' * 64}")
    assert {stale.get("/v1/deals").status_code for _ in range(FAILURES + 1)} == {401}
    assert [enter(client, f"wrong-{n}").status_code for n in range(FAILURES)] == [401] * (FAILURES - 1) + [429]
    assert "Wait a minute" in enter(client, link).text
    assert stale.get("/v1/deals").headers["Retry-After"] == "60"
    assert works(site.api())


def test_the_wait_ends_and_is_for_one_address_only():
    throttle = Throttle()
    for n in range(FAILURES):
        throttle.note_failure("a", str(n), 0)
    with pytest.raises(TooManyTries):
        throttle.check("a", WINDOW_US - 1)
    throttle.check("b", 0)
    throttle.check("a", WINDOW_US)


def test_another_sites_page_cannot_sign_a_browser_in(site):
    assert enter(site.client(Origin="http://other.example"), site.grant(ANA).secret).status_code == 403


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_all"),
    [
        *((it, True, True) for it in ("localhost:8710", "127.0.0.1", "[::1]:8710", "Pulse.Example.:443")),
        ("192.0.2.7:8710", False, True),
        *((it, False, False) for it in ("other.example", "localhost.other.example", "127.0.0.1.example", "", "[")),
    ],
)
def test_the_names_that_are_answered_to(host, on_loopback, on_all):
    assert [is_our_host(host, it, "https://pulse.example") for it in ("127.0.0.1", "0.0.0.0")] == [on_loopback, on_all]


@pytest.mark.parametrize(("host", "with_token"), [("127.0.0.1", 400), ("0.0.0.0", 200)])
def test_a_strange_name_is_refused_and_the_public_one_gets_a_secure_cookie(tmp_path, host, with_token):
    with Site(tmp_path, with_people(more="public_url: https://pulse.example"), host=host) as site:
        strange = site.client(Host="other.example")
        assert "public_url" in strange.get("/signin").json()["error"]
        assert strange.get("/healthz").status_code == 200
        assert strange.get("/v1/deals", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == with_token
        proxied = site.client(Origin="https://pulse.example")
        assert "Secure" in enter(proxied, site.grant(ANA).secret).headers["set-cookie"]
        assert "Secure" not in enter(site.client(), site.grant(ANA).secret).headers["set-cookie"]


def test_while_the_database_is_down_only_a_watching_operator_stays_in_and_nobody_learns_its_address(site, monkeypatch):
    watching, absent, rep, link = site.client("operator"), site.client("operator"), site.client(ANA), site.grant(ANA)
    assert works(watching) and works(rep)

    def down(*_):
        raise Unavailable("The ledger at db.internal failed")

    monkeypatch.setattr(credentials, "find", down)
    assert works(watching)
    for answer in (absent.get("/"), rep.get("/"), enter(site.client(), link.secret)):
        assert (answer.status_code, "db.internal" in answer.text) == (503, False)


def test_the_commands_grant_list_and_revoke(tmp_path, monkeypatch):
    monkeypatch.setenv("PULSE_HOME", str(tmp_path))
    monkeypatch.setattr("ledger.logs.configure_logs", lambda readable: None)
    (tmp_path / "pulse.yaml").write_text(with_people(PEOPLE, "public_url: https://pulse.example/").texts["pulse.yaml"])

    def run(*arguments):
        return CliRunner().invoke(app, ["access", *arguments], catch_exceptions=False).stdout

    link, token = run("grant", "pat@seller.example").strip(), json.loads(run("grant", "operator", "--token", "--json"))
    assert link.startswith("https://pulse.example/signin#pulse_")
    with closing(Store(f"sqlite:///{tmp_path}/ledger.db")) as store:
        assert keys.sign_in(store, with_people().policy.team, link, now_us())
    listed = [(it["person"], it["role"], it["kind"]) for it in json.loads(run("list", "--json"))]
    assert listed == [("operator", "operator", "token"), (PAT, "rep", "session")]
    assert token["id"] in run("list") and token["token"] not in run("list", "--json")
    assert [json.loads(run("revoke", it, "--json")) for it in (token["id"], PAT)] == [{"revoked": 1}] * 2
    assert "Nobody can sign in yet" in run("list")
    for arguments, says in ((("grant", "Ana Ruis"), "Did you mean 'Ana Ruiz'"), (("revoke", token["id"]), "No link")):
        with pytest.raises(NotFound, match=says):
            run(*arguments)
