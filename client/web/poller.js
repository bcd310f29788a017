/** Work is followed by a rest of at least this many times its length. */
const REST_RATIO = 10;
const LONGEST_REST_MS = 60_000;

/** Repeats a task gently: one run at a time, less often if it is slow, never in a hidden tab. */
export class Poller {
  #task;
  #signal;
  #timer;
  #running = false;
  #wanted = false;

  /** `task` handles its own errors. Aborting `signal` ends the polling. */
  constructor(task, intervalMs, signal) {
    this.#task = task;
    this.#signal = signal;
    this.intervalMs = intervalMs;
    document.addEventListener("visibilitychange", () => this.now(), { signal });
  }

  /** Runs the task at once, or as soon as the current run ends. */
  async now() {
    clearTimeout(this.#timer);
    this.#wanted = this.#running;
    if (this.#running || document.hidden || this.#signal?.aborted) return;
    this.#running = true;
    const start = performance.now();
    try {
      await this.#task();
    } finally {
      this.#running = false;
      const rest = Math.min(REST_RATIO * (performance.now() - start), LONGEST_REST_MS);
      this.#timer = setTimeout(
        () => this.now(),
        this.#wanted ? 0 : Math.max(this.intervalMs, rest),
      );
    }
  }
}
