"""A `watch` on a connection of its own."""

import itertools

_fences = itertools.count()


class Watcher:
    def __init__(self, daemon, pattern="*", **options):
        self.daemon, self.prefix = daemon, pattern.rstrip("*")
        self.client = daemon.connect()
        self.call = self.client.send("watch", pattern, **options)
        call, self.last_id = self.client.notification("watching")
        assert call == self.call

    def next(self):
        [event] = self.client.notification("event")
        assert event["id"] > self.last_id
        self.last_id = event["id"]
        return event

    def events(self):
        """All that a watch of a prefix has to say so far: up to an event raised for the purpose."""
        fence = f"{self.prefix}fence-{next(_fences)}"
        with self.daemon.connect() as client:
            client.create(fence, dims=1)
            client.add(fence, [[None]] * 5)
            client.drop(fence)
        events = itertools.takewhile(lambda event: event["session"] != fence, iter(self.next, None))
        return [event for event in events if "fence-" not in event["session"]]


def told(events, *keys):
    """The type of each event, with its values for the keys."""
    return [(event["type"], *(event[key] for key in keys)) for event in events]
