/** The cost curve, and a slider for looking at another k than the served one. */
import { get, sessionPath } from "./api.js";
import { axis, newChart, themeColor, translucent } from "./charts.js";
import { compact } from "./format.js";
import { Poller } from "./poller.js";

/** A curve takes many solves, so it is fetched rarely, or when the points have doubled. */
const INTERVAL_MS = 20_000;

export class Explorer {
  /** The k being explored, or null for the served model. */
  k = null;
  #served = 1;
  #suggested;
  #card;
  #slider;
  #chart;
  #poller;
  #count = 0;
  #curveCount = 0;
  #problem = null;

  /** `changed` is called when the user picks a k. */
  constructor(card, name, changed, signal) {
    this.#card = card;
    this.#slider = card.querySelector("input");
    this.#chart = newChart(card.querySelector("canvas"), this.#chartConfig(), signal);
    this.#poller = new Poller(() => this.#fetchCurve(name, signal), INTERVAL_MS, signal);
    const choose = (k) => {
      this.k = k === this.#served ? null : k;
      this.#draw();
      changed();
    };
    this.#slider.addEventListener("input", () => choose(this.#slider.valueAsNumber));
    card.querySelector("button").addEventListener("click", () => choose(null));
  }

  follow({ count, options }) {
    this.#card.hidden = options.method === "facility";
    this.#count = this.#card.hidden ? 0 : count;
    if (this.#count > 2 * this.#curveCount || this.#count < this.#curveCount) this.#poller.now();
  }

  showServed(k) {
    this.#served = k;
    this.#draw();
  }

  async #fetchCurve(name, signal) {
    if (!this.#count || (this.#count === this.#curveCount && !this.#problem)) return;
    this.#curveCount = this.#count;
    try {
      this.#takeCurve(await get(sessionPath(name, "curve")));
      this.#problem = null;
    } catch (error) {
      this.#problem = error.message;
    }
    if (!signal.aborted) this.#draw();
  }

  #takeCurve({ costs, k }) {
    this.#suggested = k;
    this.#slider.max = costs.length;
    this.#chart.options.scales.x.max = Math.max(2, costs.length);
    this.#chart.data.datasets[0].data = costs.map((cost, i) => ({ x: i + 1, y: cost }));
  }

  get #shown() {
    return this.k ?? this.#served;
  }

  #chartConfig() {
    const accent = () => themeColor("accent");
    const costs = {
      data: [],
      fill: true,
      clip: false,
      borderWidth: 2,
      borderColor: accent,
      backgroundColor: () => translucent(accent(), 0.12),
      pointBackgroundColor: accent,
      pointRadius: ({ raw }) => (raw?.x === this.#shown ? 4.5 : 0),
    };
    const scales = {
      x: axis({ min: 1, ticks: { precision: 0, includeBounds: false } }),
      y: axis({ min: 0, ticks: { maxTicksLimit: 4, callback: compact } }),
    };
    return {
      type: "line",
      data: { datasets: [costs] },
      options: { scales, interaction: { mode: "index", intersect: false } },
      tooltip: {
        title: ([{ raw }]) => `k = ${raw.x}`,
        label: ({ raw }) => `cost ${compact(raw.y)}`,
      },
    };
  }

  #draw() {
    const find = (selector) => this.#card.querySelector(selector);
    const suggestion = this.#suggested ? `The curve suggests ${this.#suggested}. ` : "";
    this.#slider.value = this.#shown;
    this.#slider.disabled = !this.#suggested;
    find("output").textContent = `k = ${this.#shown}`;
    find("button").hidden = this.k === null;
    find(".caption").textContent =
      this.#problem ?? `${suggestion}Sliding changes only this view, never the session.`;
    this.#chart.update();
  }
}
