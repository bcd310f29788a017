/** The little mathematics that the plot needs. Points are arrays of numbers. */

const ROUNDS = 40;
const NEGLIGIBLE = 1e-13;

export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

function dot(a, b) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

function addScaled(target, factor, vector) {
  for (let i = 0; i < target.length; i++) target[i] += factor * vector[i];
}

/** The index of the center that is nearest to the point, with each field divided by its scale. */
export function nearest(point, centers, scale) {
  let best = 0;
  let least = Infinity;
  centers.forEach((center, index) => {
    let square = 0;
    for (let i = 0; i < point.length && square < least; i++) {
      square += ((point[i] - center[i]) / scale[i]) ** 2;
    }
    if (square < least) [best, least] = [index, square];
  });
  return best;
}

/** The direction of most variance that is square to `others`, by power iteration. */
function leadingDirection(rows, shares, start, others) {
  const total = sum(rows.map((row, i) => shares[i] * dot(row, row)));
  let direction = start;
  let variance = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const next = start.map(() => 0);
    rows.forEach((row, i) => addScaled(next, (shares[i] * dot(row, direction)) / total, row));
    for (const other of others) addScaled(next, -dot(next, other), other);
    variance = Math.sqrt(dot(next, next));
    if (!(variance > NEGLIGIBLE)) return { direction: start.map(() => 0), share: 0 };
    direction = next.map((value) => value / variance);
  }
  return { direction, share: variance };
}

/**
 * The first two principal components of weighted, scaled points: each has a `direction`, its
 * `share` of the variance, and `project`. They point the way of `previous` ones, if there are any,
 * so that a live plot does not flip.
 */
export function principalComponents(points, weights, scale, previous) {
  const total = sum(weights);
  const shares = weights.map((weight) => weight / total);
  const mean = scale.map(() => 0);
  points.forEach((point, i) => addScaled(mean, shares[i], point));
  const centered = (point) => point.map((value, i) => (value - mean[i]) / scale[i]);
  const rows = points.map(centered);

  const components = [];
  for (const rank of [0, 1]) {
    // The uneven part keeps the start from being square to the answer.
    const start = scale.map(
      (_, i) => (previous?.[rank].direction[i] ?? 0) + 0.01 * Math.sin(1 + i + rank * i),
    );
    const found = leadingDirection(
      rows,
      shares,
      start,
      components.map((each) => each.direction),
    );
    components.push({ ...found, project: (point) => dot(centered(point), found.direction) });
  }
  return components;
}
