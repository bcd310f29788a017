/** Starts the dashboard: the list on one side, and the chosen session or a welcome on the other. */
import { curlAdd, curlCenters, get, useToken } from "./api.js";
import { say } from "./dom.js";
import { counted } from "./format.js";
import { SessionList } from "./list.js";
import { Poller } from "./poller.js";
import { chosenSession } from "./route.js";
import { SessionPage } from "./session.js";

const INTERVAL_MS = 3000;
const INTERVAL_MS_PER_SESSION = 5;
const EXAMPLE = [
  { temp: 20, rpm: 900 },
  { temp: 22, rpm: 910 },
  { temp: 80, rpm: 3000 },
];

const find = (selector) => document.querySelector(selector);
const poller = new Poller(refresh, INTERVAL_MS);
const list = new SessionList(() => poller.now());
let page = null;

async function refresh() {
  try {
    const info = await get("v1/info");
    await list.load(info.sessions ?? 0);
    poller.intervalMs = Math.max(INTERVAL_MS, INTERVAL_MS_PER_SESSION * list.size);
    say(find("#server"), `${info.version} · ${info.kernel} · ${counted(info.threads, "thread")}`);
    say(find("#welcome-title"), list.size ? "Choose a session" : "No sessions yet");
    showTrouble(null);
  } catch (error) {
    showTrouble(error);
  }
}

function showTrouble(error) {
  const isLocked = error?.code === "unauthorized";
  find("#sign-in").hidden = !isLocked;
  find(".panes").hidden = isLocked;
  say(find("#sign-in .muted"), isLocked ? error.message : null);
  const warning = error && `${error.message} What you see may be out of date; trying again.`;
  say(find("#offline"), isLocked ? null : warning);
}

function navigate() {
  const name = chosenSession();
  page?.close();
  page = name ? new SessionPage(find("#session"), name) : null;
  document.title = name ? `${name} · shoal` : "shoal";
  document.body.classList.toggle("has-session", Boolean(name));
  find("#welcome").hidden = Boolean(name);
  list.render();
  scrollTo(0, 0);
}

find("#sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  useToken(find("#token").value.trim());
  location.reload();
});
say(find("#try-add"), curlAdd("pumps", EXAMPLE));
say(find("#try-centers"), curlCenters("pumps"));
addEventListener("hashchange", navigate);
navigate();
poller.now();
