/** The list of sessions. */
import { get } from "./api.js";
import { element, reconcile } from "./dom.js";
import * as format from "./format.js";
import { Rate } from "./rate.js";
import { chosenSession, linkTo } from "./route.js";

/** With more sessions than this, the server does the searching and the sorting. */
const MOST_LOADED = 5000;
const ROWS_AT_A_TIME = 100;

const byName = new Intl.Collator("en", { numeric: true }).compare;

function row(session) {
  const { name, rate, last_arrival: arrival, worst_score: score } = session;
  const tr = element(
    "tr",
    {},
    element("td", {}, element("a", { href: linkTo(name), title: name }, name)),
    element("td", {}, format.rate(rate, "/s")),
    element("td", { className: "muted" }, format.age(arrival)),
    element(
      "td",
      {},
      element("span", { className: `pill ${format.severity(score)}` }, format.score(score)),
    ),
  );
  if (name === chosenSession()) tr.setAttribute("aria-current", "true");
  return tr;
}

export class SessionList {
  #search = document.querySelector("#search");
  #rows = document.querySelector("#session-rows");
  #more = document.querySelector("#more");
  #headings = document.querySelectorAll("[data-sort]");
  #sessions = [];
  #rates = new Map();
  #total = 0;
  #sort = "name";
  #reverse = false;
  #shown = ROWS_AT_A_TIME;

  /** `reload` is called when what the user asks for is not among the sessions at hand. */
  constructor(reload) {
    const changed = () => {
      this.#shown = ROWS_AT_A_TIME;
      this.render();
      if (this.#isPartial) reload();
    };
    this.#search.addEventListener("input", changed);
    for (const heading of this.#headings) {
      heading.addEventListener("click", () => {
        this.#reverse = this.#sort === heading.dataset.sort && !this.#reverse;
        this.#sort = heading.dataset.sort;
        changed();
      });
    }
    this.#more.addEventListener("click", () => {
      this.#shown += ROWS_AT_A_TIME;
      this.render();
    });
    this.#rows.addEventListener("click", ({ target }) => {
      if (!target.closest("a")) target.closest("tr").querySelector("a").click();
    });
  }

  get size() {
    return this.#sessions.length;
  }

  get #isPartial() {
    return this.#total > MOST_LOADED;
  }

  async load(total) {
    this.#total = total;
    const sessions = await this.#fetch();
    this.#rates = new Map(sessions.map(({ name }) => [name, this.#rates.get(name) ?? new Rate()]));
    this.#sessions = sessions.map((each) => ({
      ...each,
      rate: this.#rates.get(each.name).update(each.count),
    }));
    this.render();
  }

  render() {
    const words = this.#search.value.toLowerCase();
    const matches = this.#sessions.filter(({ name }) => name.toLowerCase().includes(words));
    matches.sort((a, b) => (this.#reverse ? this.#compare(b, a) : this.#compare(a, b)));
    reconcile(this.#rows, matches.slice(0, this.#shown).map(row));
    this.#more.hidden = matches.length <= this.#shown;

    const all = format.counted(this.#isPartial ? this.#total : this.size, "session");
    const count = words || this.#isPartial ? `${format.whole(matches.length)} of ${all}` : all;
    document.querySelector("#session-count").textContent = count;
    this.#search.placeholder = this.#isPartial
      ? "Search by the start of a name"
      : "Search sessions";
    const direction = (this.#sort === "name") === this.#reverse ? "descending" : "ascending";
    for (const heading of this.#headings) {
      heading.parentElement.ariaSort = heading.dataset.sort === this.#sort ? direction : null;
    }
  }

  #compare(a, b) {
    const difference = this.#sort === "name" ? 0 : (b[this.#sort] ?? -1) - (a[this.#sort] ?? -1);
    return difference || byName(a.name, b.name);
  }

  async #fetch() {
    if (this.#isPartial) {
      const sort = this.#sort === "rate" ? "last_arrival" : this.#sort;
      const reverse = this.#reverse && sort !== "name" ? true : null;
      return (await get("v1/sessions", { prefix: this.#search.value || null, sort, reverse }))
        .sessions;
    }
    const sessions = [];
    let after = null;
    do {
      const page = await get("v1/sessions", { after });
      sessions.push(...page.sessions);
      after = page.next;
    } while (after);
    return sessions;
  }
}
