"""A client of shoald, the streaming clustering server. See docs/python.md."""

from shoal.client import Client
from shoal.errors import ShoalError
from shoal.estimator import StreamingKMeans
from shoal.request import Pending
from shoal.watch import Watch

__all__ = ["Client", "Pending", "ShoalError", "StreamingKMeans", "Watch"]
