/** The table of centers, in the user's units. */
import { element, reconcile } from "./dom.js";
import * as format from "./format.js";
import { sum } from "./geometry.js";

const MOST_ROWS = 256;
const MOST_COLUMNS = 64;

function colored(className, color, share) {
  const node = element("span", { className });
  node.style.setProperty("--color", color);
  node.style.setProperty("--share", `${100 * share}%`);
  return node;
}

function caption(model, isExploring) {
  const dims = model.centers[0]?.length;
  return [
    isExploring ? "exploratory" : `${model.pinned ? "pinned" : "served"} model`,
    `cost ${format.compact(model.cost)}`,
    model.scale && "radius and cost in scaled units",
    model.k > MOST_ROWS && `the ${MOST_ROWS} heaviest of ${format.whole(model.k)}`,
    dims > MOST_COLUMNS && `the first ${MOST_COLUMNS} of ${format.whole(dims)} fields`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export class CenterTable {
  #card;

  constructor(card) {
    this.#card = card;
  }

  show(model, colors, isExploring) {
    const { ids, centers, weights, radii, names, fields } = model;
    const shown = [...ids.keys()]
      .sort((a, b) => weights[b] - weights[a])
      .slice(0, MOST_ROWS)
      .sort((a, b) => ids[a] - ids[b]);
    const columns = (centers[0] ?? []).slice(0, MOST_COLUMNS).map((_, field) => ({
      name: format.fieldName(fields, field),
      text: format.formatterFor(shown.map((i) => centers[i][field])),
    }));
    const total = sum(weights);

    const row = (i) => {
      const name = format.clusterName(ids[i], names?.[i]);
      const share = weights[i] / total || 0;
      return element(
        "tr",
        {},
        element("td", { title: `${name} (id ${ids[i]})` }, colored("swatch", colors[i], 1), name),
        ...columns.map(({ text }, field) => element("td", {}, text(centers[i][field]))),
        element("td", { className: "muted" }, format.compact(radii[i])),
        element("td", { className: "muted" }, format.compact(weights[i])),
        element(
          "td",
          { className: "muted" },
          format.percent(share),
          colored("share", colors[i], share),
        ),
      );
    };
    const headings = ["Cluster", ...columns.map(({ name }) => name), "Radius", "Weight", "Share"];
    const head = element("tr", {}, ...headings.map((title) => element("th", { title }, title)));
    reconcile(this.#card.querySelector("thead"), [head]);
    reconcile(this.#card.querySelector("tbody"), shown.map(row));
    this.#card.querySelector(".caption").textContent = caption(model, isExploring);
  }
}
