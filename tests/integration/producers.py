"""Senders that know exactly what they have had acknowledged, and resend the rest."""

import itertools
import zlib
from contextlib import suppress

import numpy as np

from harness.wire import CallError
from talk import close_to, mean_of

DIMS = 4
WINDOW = 16


class Producer:
    """Batch `seq` is always the same: `rows` points, with whole coordinates and weights."""

    def __init__(self, name, session, rows):
        self.name, self.session, self.rows = name, session, rows
        self.sent = self.acknowledged = 0
        self.weight, self.weighted_sum = 0, np.zeros(DIMS)

    def batch(self, seq):
        rng = np.random.default_rng([zlib.crc32(self.name.encode()), seq])
        points = rng.integers(1000, size=(self.rows, DIMS)) + 1000 * (seq % 7)
        return points.astype("<f4"), rng.integers(1, 5, self.rows).astype("<f8")

    def send(self, client, seq):
        points, weights = self.batch(seq)
        self.sent = max(self.sent, seq)
        return client.send(
            "add", self.session, points, weights=weights, producer=self.name, seq=seq
        )

    def run(self, client, n_new):
        """Repeats its last acknowledged batch and all later ones, then sends `n_new` more."""
        seqs = range(max(self.acknowledged, 1), self.sent + n_new + 1)
        replies = client.results((self.send(client, seq) for seq in seqs), WINDOW)
        for seq, reply in zip(seqs, replies, strict=True):
            if seq <= self.acknowledged:
                assert reply["duplicate"], f"{self.name} lost acknowledged batch {seq}"
                continue
            points, weights = self.batch(seq)
            self.weight += weights.sum()
            self.weighted_sum += weights @ points
            self.acknowledged = seq

    def run_until_it_fails(self, client, n_new):
        """As `run`, but a lost connection or a storage error just ends it."""
        try:
            with suppress(ConnectionError), client:
                self.run(client, n_new)
        except CallError as error:
            assert error.code == "storage", error


class Merger(Producer):
    """Each of its calls merges the same sources into the session."""

    def __init__(self, session, sources):
        super().__init__("merger", session, 0)
        self.sources = sources

    def send(self, client, seq):
        self.sent = max(self.sent, seq)
        return client.send("merge", self.session, self.sources, producer=self.name, seq=seq)


def by_session(producers):
    ordered = sorted(producers, key=lambda producer: producer.session)
    groups = itertools.groupby(ordered, lambda producer: producer.session)
    return {session: list(group) for session, group in groups}


def assert_nothing_lost(client, producers):
    """Each session holds all that was acknowledged, and no more than was sent."""
    for session, group in by_session(producers).items():
        count = client.describe(session)["count"]
        assert sum(each.acknowledged * each.rows for each in group) <= count
        assert count <= sum(each.sent * each.rows for each in group)


def assert_each_point_counts_once(client, producers):
    """Resends what is unacknowledged; each session must then hold exactly what was sent."""
    for session, group in by_session(producers).items():
        for producer in group:
            producer.run(client, 0)
        weight = sum(each.weight for each in group)
        summary = client.summary(session)
        assert client.describe(session)["count"] == sum(each.sent * each.rows for each in group)
        assert sum(summary["weights"]) == weight
        assert mean_of(summary) == close_to(
            sum(each.weighted_sum for each in group) / weight, rel=1e-11
        )
