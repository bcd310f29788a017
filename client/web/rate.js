const SAMPLES = 10;

/** Points a second, over the last few sightings of a session's count. */
export class Rate {
  #samples = [];

  /** Returns the rate, which takes two sightings. */
  update(count) {
    const time = performance.now() / 1000;
    if (count < this.#samples.at(-1)?.count) this.#samples = [];
    this.#samples = [...this.#samples.slice(1 - SAMPLES), { count, time }];
    const [first] = this.#samples;
    return time - first.time < 1 ? null : (count - first.count) / (time - first.time);
  }
}
