/** Numbers and times, for people. */

const NOTHING = "–";

const ANOMALOUS_SCORE = 4;
const ALARMING_SCORE = 10;
const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
];

const compactFormat = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

function isExtreme(value) {
  return value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15);
}

export function compact(value) {
  if (!Number.isFinite(value)) return NOTHING;
  return isExtreme(value) ? value.toExponential(1) : compactFormat.format(value);
}

export function rate(value, unit = "") {
  if (value === null) return NOTHING;
  return compact(Number(value.toFixed(value < 10 ? 1 : 0))) + unit;
}

export function whole(value) {
  return value.toLocaleString("en");
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${whole(count)} ${count === 1 ? noun : plural}`;
}

export function percent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** A formatter with enough digits to tell these values apart, however far they are from zero. */
export function formatterFor(values) {
  const largest = Math.max(...values.map(Math.abs));
  const spread = Math.max(...values) - Math.min(...values) || largest || 1;
  if (isExtreme(largest)) {
    const digits = Math.min(15, 3 + Math.max(0, Math.floor(Math.log10(largest / spread))));
    return (value) => value.toExponential(digits);
  }
  const decimals = Math.min(
    15,
    Math.max(0, 2 - Math.floor(Math.log10(Math.min(spread, largest || 1)))),
  );
  return new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: "negative",
  }).format;
}

export function duration(seconds) {
  const [unit, size] = UNITS.find(([, each]) => seconds >= each) ?? UNITS.at(-1);
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** The time since a Unix time. */
export function age(time) {
  if (!time) return NOTHING;
  const seconds = Date.now() / 1000 - time;
  return seconds < 3 ? "now" : duration(seconds);
}

export function clock(time) {
  return new Date(1000 * time).toLocaleTimeString([], { hourCycle: "h23" });
}

export function score(value) {
  return Number.isFinite(value) && value < 100 ? value.toFixed(1) : compact(value);
}

/** The style class of a score. */
export function severity(value) {
  if (value > ALARMING_SCORE) return "bad";
  return value > ANOMALOUS_SCORE ? "warn" : "";
}

export function fieldName(fields, index) {
  return fields?.[index] ?? `column ${index}`;
}

export function clusterName(id, name) {
  return name ?? `cluster ${id}`;
}
