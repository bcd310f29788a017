"""TLS on the MessagePack port, against Python's OpenSSL."""

import signal
import socket
import ssl
import subprocess
from contextlib import suppress

import numpy as np
import pytest

from command_line import Shoal, finish, npy
from harness.certificates import Authority
from harness.paths import SHOALD
from harness.waiting import eventually
from harness.wire import encode
from talk import feed, refused


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def daemon(start_daemon, authority, tmp_path):
    (tmp_path / "tokens").write_text("admin secret\nwrite cert:gateway cpu*\n")
    flags = ["--tokens", str(tmp_path / "tokens"), "--tls-ca", str(authority.own.path)]
    return start_daemon(*authority.server_flags(), *flags)


@pytest.mark.threaded
@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_large_and_small_calls_pass_through_tls(daemon, authority, rng, version):
    context = authority.context()
    context.maximum_version = version
    client = daemon.connect(context)
    client.auth("secret")
    points = rng.normal(size=(200_000, 4))

    feed(client, "s", points, 20_000)
    feed(client, "s", points[:3000], 3)

    [center] = client.centers("s", k=1)["centers"]
    assert center == pytest.approx(np.r_[points, points[:3000]].mean(axis=0))
    distances = client.assign("s", points, k=1)["distances"]
    assert distances == pytest.approx(np.linalg.norm(points - center, axis=1))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_older_versions_are_refused(daemon, authority):
    context = authority.context()
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version, context.maximum_version = ssl.TLSVersion.TLSv1, ssl.TLSVersion.TLSv1_1

    with pytest.raises(OSError):
        daemon.connect(context)
    eventually(lambda: "TLS failed" in daemon.log)


def test_a_client_without_tls_is_told_so(client):
    client.send("auth", "secret")

    client.wait_for_hangup()
    assert "tls://" in client.notifications[-1][1][0]


def test_a_certificate_gives_a_sender_its_role_without_a_token(daemon, authority):
    client = daemon.connect(authority.context(authority.issue("gateway")))

    client.socket.sendall(encode({"name": "cpu", "tags": {}, "fields": {"load": 2}}))

    assert client.centers("cpu")["centers"] == [[2]]
    with refused("forbidden"):
        client.add("other", [1])


def test_a_certificate_counts_only_if_it_is_listed_and_signed(daemon, authority, tmp_path):
    unlisted = daemon.connect(authority.context(authority.issue("visitor")))
    forged = Authority(tmp_path, "forger").issue("gateway")

    for token in ["gateway", "cert:gateway"]:
        with refused("unauthorized"):
            unlisted.auth(token)
    with refused("unauthorized"):
        unlisted.add("cpu", [1])
    with pytest.raises(OSError):
        daemon.connect(authority.context(forged)).add("cpu", [1])


def test_a_reload_takes_a_new_certificate_and_keeps_connections(daemon, authority, tmp_path):
    early = daemon.connect(authority.context())
    early.auth("secret")
    successor = Authority(tmp_path, "successor")

    successor.server_flags()  # writes over the server's files
    daemon.signal(signal.SIGHUP)

    eventually(lambda: "reloaded" in daemon.log)
    assert daemon.connect(successor.context()).ping() == "pong"
    assert early.add("s", [1])["accepted"] == 1


@pytest.mark.parametrize("given", ["nothing", "tokens", "tls"])
@pytest.mark.parametrize("port", ["--listen", "--http"])
def test_off_loopback_it_needs_both_tokens_and_tls(tmp_path, authority, given, port):
    (tmp_path / "tokens").write_text("admin secret\n")
    flags = {"tokens": ["--tokens", tmp_path / "tokens"], "tls": authority.server_flags()}
    ports = {"--listen": "127.0.0.1:0", "--http": "off"} | {port: "0.0.0.0:0"}
    command = [SHOALD, "--db", tmp_path / "db", *sum(ports.items(), ()), *flags.get(given, [])]

    ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)

    assert ended.returncode == 1
    assert all(word in ended.stderr for word in ["--tokens", "--tls-cert", "--insecure"])


@pytest.fixture
def secure_shoal(daemon, authority):
    trust = {"SHOAL_TOKEN": "secret", "SHOAL_TLS_CA": str(authority.own.path)}
    return lambda **changes: Shoal(f"tls://{daemon.address}", **trust | changes)


def test_the_command_line_streams_through_tls_across_a_restart(daemon, secure_shoal, rng):
    points = rng.normal(size=(400_000, 4))
    shoal, data = secure_shoal(), npy(points)

    adding = shoal.start("add", "s", "-", "-k", 1, "--json")
    adding.stdin.write(data[: len(data) // 2])
    daemon.restart(kill=True)

    assert finish(adding, data[len(data) // 2 :], 0).json["count"] == len(points)
    assert shoal("centers", "s", "--json").json["centers"][0] == pytest.approx(points.mean(axis=0))
    assert shoal("assign", "s", "-", stdin=data).out.count("\n") == len(points) + 1
    assert shoal("auth").out == "admin\n"


def test_the_command_line_verifies_the_server(daemon, secure_shoal, authority, tmp_path):
    other = str(Authority(tmp_path, "other").own.path)

    assert "issuer is unknown" in secure_shoal(SHOAL_TLS_CA=other)("ping", status=1).err
    assert "issuer is unknown" in secure_shoal(SHOAL_TLS_CA="")("ping", status=1).err
    assert "not known" in secure_shoal(SHOAL_TOKEN="wrong")("list", status=1).err
    assert "tls://" in Shoal(daemon.address)("ping", status=1).err

    authority.server_flags("DNS:elsewhere.example")
    daemon.restart()
    assert "does not match" in secure_shoal()("ping", status=1).err


def test_calls_sent_just_before_a_goodbye_all_count(daemon, authority):
    sender, reader = daemon.connect(authority.context()), daemon.connect(authority.context())
    sender.auth("secret")
    reader.auth("secret")
    reader.create("s")

    daemon.signal(signal.SIGSTOP)  # so that it reads all of this at once
    sender.socket.sendall(encode([2, "add", ["s", [1]]]) * 2000)
    sender.socket.setblocking(False)
    with pytest.raises(ssl.SSLWantReadError):
        sender.socket.unwrap()
    daemon.signal(signal.SIGCONT)

    eventually(lambda: reader.describe("s")["count"] == 2000)


@pytest.mark.parametrize("port", ["port", "http_port"])
def test_a_huge_handshake_is_cut_off_instead_of_collected(daemon, authority, port):
    hello = b"\x01" + (16_000_000).to_bytes(3) + bytes(1_000_000)
    records = [b"\x16\x03\x01\x3e\x80" + hello[i : i + 16_000] for i in range(0, 992_000, 16_000)]
    stranger = socket.create_connection(("127.0.0.1", getattr(daemon, port)), 8)

    with stranger, suppress(ConnectionError):
        stranger.sendall(b"".join(records))
        while stranger.recv(4096):  # a timeout means that it waits for the rest
            pass

    assert daemon.connect(authority.context()).ping() == "pong"
