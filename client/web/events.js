/** A session's recent events, in plain words. */
import { listen, sessionPath } from "./api.js";
import { element, say } from "./dom.js";
import * as format from "./format.js";

const MOST_EVENTS = 50;
/** A position from which the server sends all the events that it still has. */
const BEFORE_ALL = 1;
const QUIET = "Listening. Anomalies, new clusters and silences will show here.";

const cluster = (event) => format.clusterName(event.cluster, event.name);
const row = (event) => `row ${format.whole(event.row)}`;

function causes(event) {
  const parts = (event.causes ?? [])
    .filter(([, share]) => share >= 0.1)
    .map(
      ([field, share]) =>
        `${typeof field === "number" ? format.fieldName(null, field) : field} (${format.percent(share)})`,
    );
  return parts.length ? `, mostly in ${parts.join(" and ")}` : "";
}

/** For each type of event, its style class and its words. */
const WORDING = new Map(
  Object.entries({
    anomaly: [
      "bad",
      (e) => `Unusual ${row(e)}: ${format.score(e.score)} radii from ${cluster(e)}${causes(e)}.`,
    ],
    normal: [
      "good",
      (e) =>
        `Back to normal after ${format.counted(e.rows, "row")}; the worst scored ${format.score(e.peak)}.`,
    ],
    born: ["muted", (e) => `A new cluster appeared: ${cluster(e)}.`],
    retired: ["muted", (e) => `A cluster is gone: ${cluster(e)}.`],
    rejecting: ["warn", (e) => `Rows are being rejected, from ${row(e)}: ${e.reason}.`],
    accepting: ["good", (e) => `Rows are accepted again, from ${row(e)}.`],
    silent: ["warn", (e) => `Nothing has arrived for ${format.duration(e.at - e.last_arrival)}.`],
    resumed: ["good", (e) => `Points are arriving again, after ${format.duration(e.seconds)}.`],
    missed: ["muted", () => "Some events were missed."],
  }),
);

export class EventLog {
  #list;
  #caption;
  #name;
  #listening = null;
  #after = BEFORE_ALL;

  constructor(card, name, signal) {
    this.#list = card.querySelector("ol");
    this.#caption = card.querySelector(".caption");
    this.#name = name;
    document.addEventListener("visibilitychange", () => this.#stop(), { signal });
    signal.addEventListener("abort", () => this.#stop());
  }

  /** Listens, from where it last stopped, until the tab is hidden or the connection is lost. */
  async follow() {
    if (this.#listening || document.hidden) return;
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    try {
      const events = await listen(
        sessionPath(this.#name, "events"),
        { after: this.#after },
        signal,
      );
      say(this.#caption, this.#list.children.length ? null : QUIET);
      for await (const event of events) this.#show(event);
    } catch (error) {
      if (signal.aborted) return;
      say(this.#caption, `Events are not coming through: ${error.message}`);
      this.#stop();
    }
  }

  #stop() {
    this.#listening?.abort();
    this.#listening = null;
  }

  #show(event) {
    const isPrehistory = event.type === "missed" && this.#after === BEFORE_ALL;
    this.#after = event.id;
    // A name that ends in * also matches other sessions.
    if (isPrehistory || event.session !== this.#name || !WORDING.has(event.type)) return;
    const [className, words] = WORDING.get(event.type);
    const time = element("time", {}, format.clock(event.at));
    this.#list.prepend(element("li", { className }, element("p", {}, time, words(event))));
    this.#list.children[MOST_EVENTS]?.remove();
    say(this.#caption, null);
  }
}
