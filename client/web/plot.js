/** The plot of facilities and centers. */
import { axis, newChart, themeColor, translucent } from "./charts.js";
import { element, reconcile } from "./dom.js";
import * as format from "./format.js";
import { nearest, principalComponents } from "./geometry.js";

const MOST_DOTS = 3000;
const MARGIN = 0.08;
const MOST_LABELS = 16;
const LONGEST_LABEL = 28;

function shortened(text) {
  const letters = [...text];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text;
}

function heaviest(points, weights) {
  const dots = points.map((point, i) => ({ point, weight: weights[i], index: i }));
  return dots.sort((a, b) => b.weight - a.weight).slice(0, MOST_DOTS);
}

function fit(scale, title, values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = MARGIN * (most - least || Math.abs(most) || 1);
  scale.min = least - margin;
  scale.max = most + margin;
  scale.title.text = title;
}

/** A Chart.js plugin that writes each center's name above it, where there is room. */
const centerLabels = {
  id: "centerLabels",
  afterDatasetsDraw(chart) {
    const { ctx, chartArea } = chart;
    const written = [];
    ctx.save();
    ctx.font = `600 12px ${Chart.defaults.font.family}`;
    Object.assign(ctx, { textAlign: "center", lineJoin: "round", lineWidth: 4 });
    Object.assign(ctx, { fillStyle: themeColor("text"), strokeStyle: themeColor("card") });
    chart
      .getDatasetMeta(0)
      .data.slice(0, MOST_LABELS)
      .forEach((mark, i) => {
        const text = shortened(chart.data.datasets[0].data[i].label);
        const half = ctx.measureText(text).width / 2;
        const x = Math.min(Math.max(mark.x, chartArea.left + half), chartArea.right - half);
        const y = mark.y - 15;
        if (
          written.some(
            (other) => Math.abs(other.y - y) < 14 && Math.abs(other.x - x) < other.half + half,
          )
        )
          return;
        written.push({ x, y, half });
        ctx.strokeText(text, x, y);
        ctx.fillText(text, x, y);
      });
    ctx.restore();
  },
};

function chartConfig() {
  const titled = () =>
    axis({
      ticks: { includeBounds: false, format: { minimumFractionDigits: 0 } },
      title: { display: true, color: () => themeColor("muted") },
    });
  const centers = {
    data: [],
    pointStyle: "rectRot",
    borderWidth: 2,
    borderColor: () => themeColor("text"),
    backgroundColor: ({ raw }) => raw?.color,
  };
  const facilities = { data: [], borderWidth: 0, backgroundColor: ({ raw }) => raw?.color };
  return {
    type: "bubble",
    data: { datasets: [centers, facilities] },
    options: { scales: { x: titled(), y: titled() }, layout: { padding: { top: 8 } } },
    tooltip: {
      title: ([{ raw }]) => shortened(raw.label),
      label: ({ raw, datasetIndex }) =>
        `${datasetIndex ? "facility" : "center"} of weight ${format.compact(raw.weight)}`,
    },
    plugins: [centerLabels],
  };
}

export class Plot {
  #chart;
  #selects;
  #caption;
  #fields = "";
  #scene;
  #components;

  constructor(card, signal) {
    this.#chart = newChart(card.querySelector("canvas"), chartConfig(), signal);
    this.#selects = [card.querySelector(".x"), card.querySelector(".y")];
    this.#caption = card.querySelector(".caption");
    for (const select of this.#selects) select.addEventListener("change", () => this.#draw());
  }

  /** `summary` is null if it is too large to fetch. */
  show(model, summary, colors) {
    if (!model.centers.length) return;
    const scale = model.scale ?? model.centers[0].map(() => 1);
    const faint = colors.map((color) => translucent(color, 0.42));
    const dressed = (dot, cluster, color) => ({
      ...dot,
      color,
      label: format.clusterName(model.ids[cluster], model.names?.[cluster]),
    });
    const centers = heaviest(model.centers, model.weights).map((dot) =>
      dressed(dot, dot.index, colors[dot.index]),
    );
    const facilities = heaviest(summary?.points ?? [], summary?.weights).map((dot) => {
      const cluster = nearest(dot.point, model.centers, scale);
      return dressed(dot, cluster, faint[cluster]);
    });
    this.#scene = { centers, facilities, scale, fields: model.fields };
    this.#offerAxes(scale.map((_, i) => format.fieldName(model.fields, i)));
    this.#describe(facilities.length, summary?.points.length);
    this.#draw();
  }

  #describe(shown, total) {
    const which = shown < total ? `the ${format.whole(shown)} heaviest of ` : "";
    this.#caption.textContent =
      total === undefined
        ? "Diamonds are centers. The facilities are too many to show."
        : `Diamonds are centers. Dots are ${which}${format.counted(total, "facility", "facilities")}, sized by weight.`;
  }

  #offerAxes(names) {
    if (JSON.stringify(names) === this.#fields) return;
    this.#fields = JSON.stringify(names);
    this.#components = undefined;
    const choices = names.map((name, i) => [`field:${i}`, name]);
    if (names.length > 1) choices.push(["component:0", "PC 1"], ["component:1", "PC 2"]);
    choices.push(["weight", "Weight"]);
    const defaults = [
      ["field:0", "weight"],
      ["field:0", "field:1"],
    ][names.length - 1] ?? ["component:0", "component:1"];
    this.#selects.forEach((select, i) => {
      reconcile(
        select,
        choices.map(([value, name]) => element("option", { value }, name)),
      );
      select.value = defaults[i];
    });
  }

  /** The title of a chosen axis, and the place of a dot on it. */
  #axisFor(choice) {
    const [kind, index] = choice.split(":");
    const { centers, facilities, scale, fields } = this.#scene;
    const dots = facilities.length ? facilities : centers;
    if (kind === "weight") {
      // Centers outweigh facilities by far, so they stand on the baseline.
      const weighed = new Set(dots);
      const title = facilities.length ? "weight of a facility" : "weight";
      return { title, place: (dot) => (weighed.has(dot) ? dot.weight : 0) };
    }
    if (kind === "field")
      return {
        title: shortened(format.fieldName(fields, index)),
        place: (dot) => dot.point[index],
      };
    this.#scene.components ??= principalComponents(
      dots.map((dot) => dot.point),
      dots.map((dot) => dot.weight),
      scale,
      this.#components,
    );
    this.#components = this.#scene.components;
    const { share, project } = this.#components[index];
    const title = `principal component ${Number(index) + 1} (${format.percent(share)} of variance)`;
    return { title, place: (dot) => project(dot.point) };
  }

  #draw() {
    const { centers, facilities } = this.#scene;
    const [x, y] = this.#selects.map((select) => this.#axisFor(select.value));
    const placed = (dot, r) => ({
      x: x.place(dot),
      y: y.place(dot),
      r,
      color: dot.color,
      label: dot.label,
      weight: dot.weight,
    });
    const largest = Math.min(12, Math.max(4, 150 / Math.sqrt(facilities.length)));
    const radius = (dot) => Math.max(2, largest * Math.sqrt(dot.weight / facilities[0].weight));
    const { data, options } = this.#chart;
    data.datasets[0].data = centers.map((dot) => placed(dot, centers.length > MOST_LABELS ? 5 : 8));
    data.datasets[1].data = facilities.map((dot) => placed(dot, radius(dot)));
    const dots = [...centers, ...facilities];
    fit(options.scales.x, x.title, dots.map(x.place));
    fit(options.scales.y, y.title, dots.map(y.place));
    this.#chart.update();
  }
}
