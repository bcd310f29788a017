"""Streams simulated pump readings to shoald, then scores two more: python3 pumps.py"""

import numpy as np

import shoal

rng = np.random.default_rng(0)
states = np.array([[20, 900], [80, 3000]])  # idle and working

with shoal.Client() as client:
    client.create("pumps", fields=["temp", "rpm"], k=2, scale=[1, 20])
    for _ in range(100):
        client.send_add("pumps", rng.normal(states.repeat(500, axis=0), [1, 20]))
    client.flush()

    model = client.centers("pumps")
    for (temp, rpm), weight in zip(model["centers"], model["weights"], strict=True):
        print(f"{weight:.0f} readings around {temp:.0f} degrees and {rpm:.0f} rpm")

    readings = [{"temp": 80, "rpm": 3010}, {"temp": 95, "rpm": 3000}]
    for reading, score in zip(readings, client.assign("pumps", readings)["scores"], strict=True):
        print(reading, "is unusual" if score > 4 else "is ordinary")
