/** The page of one session: fetches what has changed, and hands it to the panels. */
import { curlAdd, get, sessionPath } from "./api.js";
import { CenterTable } from "./centers.js";
import { Palette } from "./charts.js";
import { reconcile, say } from "./dom.js";
import { EventLog } from "./events.js";
import { Explorer } from "./explorer.js";
import { figures, tags } from "./figures.js";
import { Plot } from "./plot.js";
import { Poller } from "./poller.js";
import { Rate } from "./rate.js";

const INTERVAL_MS = 2000;
const MODEL_MAX_AGE_SECONDS = 2;
const MOST_SUMMARY_NUMBERS = 500_000;

function samplePoint({ fields, dims }) {
  if (fields) return Object.fromEntries(fields.map((field) => [field, 1]));
  return Array(dims ?? 2).fill(1);
}

export class SessionPage {
  #root;
  #name;
  #closing = new AbortController();
  #poller = new Poller(() => this.#refresh(), INTERVAL_MS, this.#closing.signal);
  #rate = new Rate();
  #palette = new Palette();
  #panels;
  #drawn = null;

  constructor(root, name) {
    const { signal } = this.#closing;
    root.replaceChildren(document.querySelector("#session-template").content.cloneNode(true));
    this.#root = root;
    this.#name = name;
    this.#find(".name").textContent = name;
    this.#panels = {
      plot: new Plot(this.#find(".plot"), signal),
      explorer: new Explorer(this.#find(".explore"), name, () => this.#poller.now(), signal),
      table: new CenterTable(this.#find(".centers")),
      events: new EventLog(this.#find(".events"), name, signal),
    };
    this.#poller.now();
  }

  close() {
    this.#closing.abort();
    this.#root.replaceChildren();
  }

  #find(selector) {
    return this.#root.querySelector(selector);
  }

  async #get(command, options) {
    const reply = await get(sessionPath(this.#name, command), options);
    this.#closing.signal.throwIfAborted();
    return reply;
  }

  async #refresh() {
    try {
      const session = await this.#get();
      this.#describe(session);
      if (session.facilities) await this.#refreshModel(session);
      say(this.#find(".problem"), null);
    } catch (error) {
      if (!this.#closing.signal.aborted) this.#complain(error);
    }
  }

  #complain(error) {
    const isGone = error.code === "no_session";
    if (isGone) {
      this.#find(".panels").hidden = this.#find(".empty").hidden = true;
      this.#find(".figures").replaceChildren();
      this.#find(".tags").replaceChildren();
    }
    const text = isGone
      ? "There is no such session. It may have been dropped, or have expired."
      : error.message;
    // The banner above already tells of a lost connection.
    say(this.#find(".problem"), error.code === "connection" ? null : text);
  }

  #describe(session) {
    reconcile(this.#find(".tags"), tags(session));
    reconcile(this.#find(".figures"), figures(session, this.#rate.update(session.count)));
    this.#find(".panels").hidden = !session.facilities;
    this.#find(".empty").hidden = Boolean(session.facilities);
    if (!session.facilities)
      say(this.#find(".empty code"), curlAdd(this.#name, [samplePoint(session)]));
    this.#panels.explorer.follow(session);
    this.#panels.events.follow();
  }

  async #refreshModel(session) {
    const { plot, explorer, table } = this.#panels;
    const { k } = explorer;
    const state = JSON.stringify([
      k,
      session.count,
      session.last_arrival,
      session.pinned,
      session.options,
    ]);
    if (state === this.#drawn) return;
    const isSmall = session.facilities * session.dims <= MOST_SUMMARY_NUMBERS;
    const [model, summary] = await Promise.all([
      this.#get("centers", { k, max_age: MODEL_MAX_AGE_SECONDS }),
      isSmall ? this.#get("summary") : null,
    ]);
    const colors = this.#palette.colorsOf(model.ids);
    plot.show(model, summary, colors);
    table.show(model, colors, k !== null);
    if (k === null) explorer.showServed(model.k);
    this.#drawn = model.pinned || model.count >= session.count ? state : null;
  }
}
