/** What the charts share: the page's theme, and the clusters' colours. */

const COLORS = [
  "#2f8fdd",
  "#f08a24",
  "#2fae74",
  "#e0527a",
  "#9070e0",
  "#1fb5c4",
  "#c9a713",
  "#b5714a",
  "#d565cf",
  "#7f93a8",
];
const GOLDEN_ANGLE = 137.5;

const darkness = matchMedia("(prefers-color-scheme: dark)");

export function themeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function translucent(color, alpha) {
  return Chart.helpers.color(color).alpha(alpha).rgbString();
}

/** A linear axis in the theme's colours. */
export function axis({ ticks, ...options }) {
  return {
    type: "linear",
    grid: { color: () => themeColor("line"), drawBorder: false, tickLength: 6 },
    ticks: { color: () => themeColor("muted"), maxRotation: 0, maxTicksLimit: 7, ...ticks },
    ...options,
  };
}

/** A chart that follows the theme, until `signal` is aborted. */
export function newChart(canvas, { options, tooltip, ...config }, signal) {
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.font.size = 11;
  const chart = new Chart(canvas, {
    ...config,
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: "en",
      plugins: {
        legend: { display: false },
        tooltip: { displayColors: false, callbacks: tooltip },
      },
      ...options,
    },
  });
  darkness.addEventListener("change", () => chart.update(), { signal });
  signal.addEventListener("abort", () => chart.destroy());
  return chart;
}

/** Gives each cluster a colour of its own, which it keeps while it lasts. */
export class Palette {
  #slots = new Map();

  colorsOf(ids) {
    const kept = new Map(
      ids.filter((id) => this.#slots.has(id)).map((id) => [id, this.#slots.get(id)]),
    );
    const taken = new Set(kept.values());
    let free = 0;
    for (const id of ids.filter((each) => !kept.has(each))) {
      while (taken.has(free)) free++;
      kept.set(id, free++);
    }
    this.#slots = kept;
    return ids.map(
      (id) =>
        COLORS[kept.get(id)] ?? `hsl(${Math.round(kept.get(id) * GOLDEN_ANGLE) % 360}, 55%, 55%)`,
    );
  }
}
