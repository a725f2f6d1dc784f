"""Mail and calendars as files, and the commands."""

from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest

from actors.ring.scouts.state import scouts_state
from skills.ring import folders
from skills.ring.mail_files import messages, read_mail
from tests.support.scouts import DANA, NOOR, Scouting, settings_with


def mail(n, body="Please review the café plan."):
    return (
        f"From: {DANA}\nTo: {NOOR}\nSubject: Plan for step {n}\nMessage-ID: <{n}@mail.example>\n"
        f"Date: Mon, 07 Dec 2026 10:00:00 +0100\nContent-Type: text/plain; charset=utf-8\n\n{body}\n"
    )


def mbox(count):
    body = "Hello.\n\nFrom here on we wait."
    return "".join(f"From dana@acme.example Mon Dec  7 09:00:00 2026\n{mail(n, body)}\n" for n in range(count))


def invitation(method, sequence, start):
    return (
        f"BEGIN:VCALENDAR\nMETHOD:{method}\nBEGIN:VEVENT\nUID:dana-1\nSEQUENCE:{sequence}\nSUMMARY:Review\n"
        f"DESCRIPTION:The GxP scope\nDTSTART:{start:%Y%m%dT%H%M%SZ}\nATTENDEE:mailto:dana@acme.example\n"
        "END:VEVENT\nEND:VCALENDAR\n"
    )


def watching(*paths, **given):
    return Scouting("signal-scout", sources={"files": [*map(str, paths)]}, **given)


@pytest.mark.parametrize(
    "save",
    [
        lambda it: it.replace("\n", "\r\n").encode(),
        lambda it: it.replace("\n", "\r").encode(),
        lambda it: it.encode("utf-8-sig"),
        lambda it: it.encode("utf-16"),
        lambda it: f"\n\n{it}".encode(),
    ],
)
def test_mail_reads_the_same_however_it_was_saved(save):
    def read(data):
        items = [read_mail(it, 0) for it in messages(BytesIO(data))]
        return [(it.identity, it.at_us, it.title, it.body.strip(), it.sender, it.to) for it in items]

    for text, count in ((mail(1), 1), (mbox(3), 3)):
        assert read(save(text)) == read(text.encode())
        assert len(read(text.encode())) == count


def test_spaces_after_each_line_do_not_hide_an_encoded_body():
    text = "From: a@b.example\nContent-Transfer-Encoding: base64\n\nQSBHeFAgYXVkaXQ=\n"
    plain, spaced = (
        read_mail(it.encode(), 0) for it in (text, text.replace(".example\n", ".example \n").replace("4\n", "4 \n"))
    )
    assert (spaced.body, spaced.identity) == ("A GxP audit", plain.identity)


def test_one_mail_counts_once_across_files_and_the_tenant(tmp_path, graph):
    (tmp_path / "Jo Tanaka.EML").write_text(mail(1))
    (tmp_path / "all.mbox").write_text(mbox(2))
    graph.mail("1", datetime.now(UTC).isoformat(), "Plan for step 1")
    ring = Scouting("signal-scout", sources={"files": [str(tmp_path)], "graph": graph.settings})
    counts = ring.sweep()["counts"]
    assert (counts["signals"], counts["duplicates"], ring.titles()) == (2, 2, ["Plan for step 0", "Plan for step 1"])
    assert "Tanaka" not in str([it.body for stream in ring.store.streams() for it in ring.store.read(stream)])


def test_a_long_mailbox_is_taken_up_where_the_time_ran_out(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "BATCH", 3)
    (tmp_path / "all.mbox").write_text(mbox(8))
    ring = watching(tmp_path)

    def slowly(batch):
        ring.ahead_s += 301
        return ring.host.send(batch)

    runs = [ring.sweep(slowly)["counts"] for _ in range(4)]
    assert [(it["signals"], it["duplicates"]) for it in runs] == [(3, 0), (3, 0), (2, 0), (0, 0)]


def test_a_file_that_is_not_mail_is_shown_until_it_is_mended(tmp_path):
    (tmp_path / "a.eml").write_bytes(b"\xd0\xcf\x11\xe0 Outlook's own")
    (tmp_path / "b.eml").write_text(mail(1))
    (tmp_path / "c.ics").write_text("BEGIN:VCALENDAR\n")
    ring = watching(tmp_path)

    def unread():
        assert ring.sweep()["success"]
        units = scouts_state(ring.store, ring.config, ring.now_us())[0]["units"]
        return [why.split(":")[0] for it in units for why in it["unread"]]

    assert unread() == unread() == ["the .ics file of 16 bytes", "the .eml file of 18 bytes, message 1"]
    (tmp_path / "a.eml").write_text(mail(2))
    (tmp_path / "c.ics").unlink()
    assert (unread(), len(ring.signals())) == ([], 2)


def test_the_latest_invitation_stands_whatever_its_file_is_called(tmp_path):
    start, ring = datetime.now(UTC).replace(microsecond=0) + timedelta(days=1), watching(tmp_path)
    for name, method, sequence in (("b", "REQUEST", 1), ("z", "REQUEST", 0), ("a", "CANCEL", 2)):
        (tmp_path / f"{name}.ics").write_text(invitation(method, sequence, start + timedelta(hours=sequence)))
        ring.sweep()
    assert [(it["state"], it["tags"]) for it in ring.signals()] == [
        (state, ["regulatory", "customer"]) for state in (None, "cancelled")
    ]
    assert datetime.fromisoformat(ring.signals()[0]["start"]) == start + timedelta(hours=1)


def test_the_samples_are_read(samples):
    ring = watching(samples / "email")
    assert ring.sweep()["counts"] == {"signals": 8, "duplicates": 0, "unread": 0, "requests": 0}
    assert {"Re: Test", "Example HTML Only MIME Email", "Simple email with … Unicode subject"} < set(ring.titles())
    assert "@" not in str(ring.signals())


def test_the_commands_sweep_show_and_load(pulse):
    pulse.home.mkdir()
    (folder := pulse.folder / "mail").mkdir()
    (pulse.home / "pulse.yaml").write_text(settings_with(sources={"files": [str(folder)]}))
    (folder / "all.mbox").write_text(mbox(3))
    assert pulse.json("ingest", pulse.write("one.eml", mail(1)))["accepted"] == 1
    swept = pulse.json("ring", "sweep")
    assert [(it["signals"], it["duplicates"], it["skipped_reason"]) for it in swept] == [
        (2, 1, None), *[(0, 0, "scout-source-unconfigured")] * 4,
    ]  # fmt: skip
    assert "It has no source" in pulse.ok("ring", "scouts")
    assert "Did you mean 'reuse-scout'?" in pulse.refused("ring", "sweep", "reuse")
