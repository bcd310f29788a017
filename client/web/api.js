/** The daemon's HTTP API. Addresses are relative, so a proxy may serve it under any path. */

const PATIENCE_MS = 60_000;
const TOKEN_KEY = "shoal token";

class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export function sessionPath(name, command) {
  if (name === "." || name === "..") {
    throw new ApiError("invalid", "Browsers take this name for a folder; use the command line.");
  }
  return `v1/sessions/${encodeURIComponent(name)}${command ? `/${command}` : ""}`;
}

function address(path, options = {}) {
  const query = Object.entries(options)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
  return new URL(query.length ? `${path}?${query.join("&")}` : path, document.baseURI).href;
}

/** The token lasts as long as the tab. */
export function useToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token);
}

function unreachable() {
  throw new ApiError("connection", "shoald does not answer.");
}

async function request(path, options, signal) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(address(path, options), { headers, signal }).catch(unreachable);
  if (response.ok) return response;
  const { error } = await response.json().catch(unreachable);
  throw new ApiError(error.code, error.message);
}

export async function get(path, options) {
  const response = await request(path, options, AbortSignal.timeout(PATIENCE_MS));
  return response.json().catch(unreachable);
}

/** Opens a stream of server-sent events. It uses fetch, because EventSource sends no token. */
export async function listen(path, options, signal) {
  const response = await request(path, options, signal);
  return eventsOf(response.body.pipeThrough(new TextDecoderStream()).getReader());
}

async function* eventsOf(reader) {
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) unreachable();
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
    }
  }
}

function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function curl(name, command) {
  const token = sessionStorage.getItem(TOKEN_KEY)
    ? ` \\\n  -H "Authorization: Bearer $SHOAL_TOKEN"`
    : "";
  return `curl ${shellWord(address(sessionPath(name, command)))}${token}`;
}

/** A command line that adds the points to the session. */
export function curlAdd(name, points) {
  const body = shellWord(JSON.stringify({ points }));
  return `${curl(name, "points")} \\\n  -H 'Content-Type: application/json' \\\n  -d ${body}`;
}

export function curlCenters(name) {
  return curl(name, "centers");
}
