/** A session's description, as tags and a row of figures. */
import { element } from "./dom.js";
import * as format from "./format.js";

export function tags(session) {
  const { method, objective, half_life: halfLife, keep } = session.options;
  const texts = [
    method,
    objective !== "means" && objective,
    session.dims && format.counted(session.dims, "field"),
    session.scale && "scaled",
    session.warming_up && "learning its scale",
    halfLife && `half-life ${format.duration(halfLife)}`,
    keep === "points" && "keeps points",
    session.pinned && "pinned",
    session.full && "full",
  ];
  return texts.filter(Boolean).map((text) => element("li", { className: "pill" }, text));
}

function figure(title, value, note, severity = "") {
  return element(
    "div",
    { className: "card" },
    element("dt", {}, title),
    element("dd", { className: `value ${severity}` }, value),
    element("dd", { className: "muted caption" }, note),
  );
}

function commonest(counts) {
  return Object.entries(counts ?? {}).sort(([, a], [, b]) => b - a)[0]?.[0];
}

function rejections(session) {
  const reason = commonest(session.rejected_by_reason)?.replaceAll("_", " ");
  const field = commonest(session.rejected_by_field);
  if (!reason) return "rows";
  return field ? `mostly in ${field}` : `mostly ${reason}`;
}

export function figures(session, rate) {
  const age = format.age(session.last_arrival);
  const arrival = age === "now" ? "arriving now" : `last ${age} ago`;
  const score = session.worst_score;
  return [
    figure("Points", format.compact(session.count), session.last_arrival ? arrival : "none yet"),
    figure("Rate", format.rate(rate), "points a second"),
    figure("Worst score", format.score(score), "about 1 is ordinary", format.severity(score)),
    figure(
      "Facilities",
      format.whole(session.facilities),
      `room for ${format.whole(session.capacity)}`,
    ),
    figure(
      "Rejected",
      format.compact(session.rejected),
      rejections(session),
      session.rejected ? "warn" : "",
    ),
  ];
}
