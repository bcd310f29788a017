/** The daemon's HTTP API. Addresses are relative, so a proxy may serve it under any path. */

const PATIENCE_MS = 60_000;

export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export function sessionPath(name, command) {
  return `v1/sessions/${encodeURIComponent(name)}${command ? `/${command}` : ""}`;
}

export function address(path, options = {}) {
  const query = Object.entries(options)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
  return new URL(query.length ? `${path}?${query.join("&")}` : path, document.baseURI).href;
}

export async function get(path, options) {
  let response, body;
  try {
    response = await fetch(address(path, options), { signal: AbortSignal.timeout(PATIENCE_MS) });
    body = await response.json();
  } catch {
    throw new ApiError("connection", "shoald does not answer.");
  }
  if (!response.ok)
    throw new ApiError(body.error?.code, body.error?.message ?? response.statusText);
  return body;
}

function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** A command line that adds the points to the session. */
export function curlAdd(name, points) {
  const url = shellWord(address(sessionPath(name, "points")));
  const body = shellWord(JSON.stringify({ points }));
  return `curl ${url} \\\n  -H 'Content-Type: application/json' \\\n  -d ${body}`;
}

export function curlCenters(name) {
  return `curl ${shellWord(address(sessionPath(name, "centers")))}`;
}
