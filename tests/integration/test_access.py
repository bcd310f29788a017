"""Tokens: no command reaches past a role or a prefix."""

import re
import signal
import time

import pytest

from harness.waiting import eventually
from harness.wire import CallError, encode
from talk import column, refused

TOKENS = """# roles on the prefix mine-
read  reader-secret mine-*
write writer-secret mine-*
admin keeper-secret mine-*
admin root-secret
read  one-secret    mine-a
write one-secret    a name with spaces
"""
ROLES = ["read", "write", "admin"]
SECRETS = dict(zip(ROLES, ["reader-secret", "writer-secret", "keeper-secret"], strict=True))

# The least role, and the call; {} stands for a prefix. A call with two sessions is here twice.
CALLS = [
    ("read", "assign", "{}a", [1]),
    ("read", "centers", "{}a"),
    ("read", "curve", "{}a"),
    ("read", "describe", "{}a"),
    ("read", "describe", "{}missing"),
    ("read", "export", "{}a"),
    ("read", "labels", "{}a"),
    ("read", "summary", "{}a"),
    ("read", "list", {"after": "{}a", "sort": "worst_score"}),
    ("write", "add", "{}a", [1]),
    ("write", "create", "{}new"),
    ("write", "configure", "{}a", {"k": 1}),
    ("write", "pin", "{}a"),
    ("write", "unpin", "{}a"),
    ("write", "import", "{}new", b"part"),
    ("write", "copy", "{}a", "mine-new"),
    ("write", "copy", "mine-a", "{}new"),
    ("write", "merge", "{}a", ["mine-b"]),
    ("write", "merge", "mine-b", ["mine-a", "{}b2"]),
    ("admin", "configure", "{}a", {"expire": 1000}),
    ("admin", "configure", "{}a", {"half_life": 1000}),
    ("admin", "import", "{}a", b"part", {"replace": True}),
    ("admin", "copy", "mine-b", "{}a", {"replace": True}),
    ("admin", "drop", "{}a"),
]
WITHOUT_SESSION = {"ping", "auth", "info", "cancel", "watch"}  # each has a test of its own


def under(prefix, value):
    if isinstance(value, dict):
        return {key: under(prefix, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [under(prefix, item) for item in value]
    return value.format(prefix) if isinstance(value, str) else value


def outcome(client, call):
    try:
        client.call(*call)
    except CallError as error:
        return error.code if error.code in ("unauthorized", "forbidden") else "allowed"
    return "allowed"


@pytest.fixture
def tokens(tmp_path):
    (tmp_path / "tokens").write_text(TOKENS)
    return tmp_path / "tokens"


@pytest.fixture
def daemon(start_daemon, tokens):
    return start_daemon("--tokens", str(tokens))


@pytest.fixture
def login(daemon):
    def connect(token):
        client = daemon.connect()
        client.auth(token)
        return client

    return connect


@pytest.fixture
def root(login):
    client = login("root-secret")
    for name in ["mine-a", "mine-b", "mine-b2", "theirs-a", "theirs-b2"]:
        client.add(name, column(1, 2))
        client.centers(name)  # so that reads could be answered on the loop
    return client


def test_the_table_has_every_command(client):
    with pytest.raises(CallError) as caught:
        client.nonsense()

    commands = set(re.findall(r"\w+", caught.value.text.partition("there are")[2]))
    assert commands == WITHOUT_SESSION | {call[1] for call in CALLS}


@pytest.mark.parametrize("role", ROLES)
def test_a_role_allows_its_commands_and_no_others(root, login, role):
    client = login(SECRETS[role])

    for needed, *call in CALLS:
        expected = "allowed" if ROLES.index(role) >= ROLES.index(needed) else "forbidden"
        assert outcome(client, under("mine-", call)) == expected, call


@pytest.mark.parametrize("prefix", ["theirs-", "mine", ""])
def test_no_command_reaches_past_a_prefix(root, login, prefix):
    client, before = login("keeper-secret"), root.list()

    for _, *call in CALLS:
        assert outcome(client, under(prefix, call)) == "forbidden", call
    assert root.list() == before


def test_without_a_token_only_ping_and_auth_work(root, client):
    others = [["info"], ["list"], ["cancel", 1], ["watch", "*"]]
    for call in [under("mine-", call[1:]) for call in CALLS] + others:
        assert outcome(client, call) == "unauthorized", call

    assert client.ping() == "pong"
    for wrong in ["", "root-secre", "root-secret ", "admin"]:
        with refused("unauthorized"):
            client.auth(wrong)
    assert client.auth("writer-secret") == {"role": "write"}


@pytest.mark.parametrize("sort", ["name", "last_arrival", "worst_score"])
def test_list_and_info_tell_nothing_of_other_sessions(root, login, sort):
    client = login("reader-secret")

    first = client.list(sort=sort, limit=2)
    rest = client.list(sort=sort, after=first["next"])

    names = [session["name"] for session in first["sessions"] + rest["sessions"]]
    assert sorted(names) == ["mine-a", "mine-b", "mine-b2"]
    assert client.list(prefix="theirs")["sessions"] == []
    assert client.info()["sessions"] is None and "store" not in client.info()
    assert root.info()["sessions"] == 5


@pytest.mark.parametrize("pattern", ["*", "mine*", "theirs-a", "theirs-*"])
def test_a_watch_must_lie_within_the_prefix(login, pattern):
    with refused("forbidden"):
        login("reader-secret").watch(pattern)


def test_a_token_for_single_sessions_has_no_prefix(root, login):
    client = login("one-secret")

    assert client.centers("mine-a")["count"] == 2
    assert client.add("a name with spaces", [1])["accepted"] == 1
    for call in [["add", "mine-a", [1]], ["describe", "mine-ab"], ["watch", "mine-a*"]]:
        assert outcome(client, call) == "forbidden"


def test_a_reload_revokes_tokens_on_open_connections(daemon, root, login, tokens):
    client = login("reader-secret")
    watch = client.send("watch", "mine-*")
    client.ping()

    tokens.write_text("admin root-secret\nread new-secret\n")
    daemon.signal(signal.SIGHUP)

    with refused("unauthorized"):
        client.result(watch)
    assert outcome(client, ["centers", "mine-a"]) == "unauthorized"
    assert login("new-secret").centers("theirs-a")["count"] == 2


def test_a_bad_reload_changes_nothing_and_logs_no_token(daemon, root, login, tokens):
    tokens.write_text("admin root-secret\nother-secret read\n")
    daemon.signal(signal.SIGHUP)

    eventually(lambda: f"{tokens}:2" in daemon.log)
    assert login("reader-secret").centers("mine-a")["count"] == 2
    root.notify("auth", "wrong-secret")
    eventually(lambda: "notification failed" in daemon.log)
    assert "secret" not in daemon.log


def test_a_stranger_may_send_only_small_frames(daemon, client):
    client.socket.sendall(encode([0, 1, "add", ["s", bytes(5000)]])[:100])

    client.wait_for_hangup()
    assert "unauthorized" in client.notifications[-1][1][0]


def test_a_large_batch_may_follow_its_token_at_once(client, rng):
    points = rng.normal(size=(5000, 2))
    client.socket.sendall(
        encode([2, "auth", ["root-secret"]]) + encode([0, 0, "add", ["s", points]])
    )

    assert client.result(0)["accepted"] == 5000


def test_a_stranger_has_a_deadline(client, root):
    with pytest.raises(ConnectionError):
        for _ in range(300):
            client.ping()
            time.sleep(0.2)

    assert root.ping() == "pong"


def test_without_a_token_file_any_token_is_an_admin(start_daemon):
    assert start_daemon().connect().auth("anything") == {"role": "admin"}
