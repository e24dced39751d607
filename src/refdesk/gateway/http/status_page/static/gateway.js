// Every request that the page makes. Tools are called over MCP, exactly as an agent calls them.

const TOKEN_KEY = "refdesk-token";
// What a proxy answers when nothing is behind it.
const PROXY_STATUSES = [502, 503, 504];
let requestCount = 0;

export class TokenNeeded extends Error {
  message = "The gateway needs a token. Enter it at the top of this page.";
}

export class Unreachable extends Error {
  message =
    "Check that the gateway is running, and that this computer can reach it. Start it with " +
    "“docker compose up -d” or “make run”; if it stops again, its log says why.";
}

/** Browsers report every network failure in words of their own, none of which names a cause. */
function unreachable(cause) {
  throw new Unreachable(undefined, { cause });
}

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;

/** Kept until the tab closes. */
export const setToken = (token) => sessionStorage.setItem(TOKEN_KEY, token.trim());

async function request(path, options = {}) {
  // A header holds bytes, and the gateway compares those of UTF-8.
  const token = new TextEncoder().encode(sessionStorage.getItem(TOKEN_KEY) ?? "");
  const authorization = hasToken() ? { authorization: `Bearer ${String.fromCharCode(...token)}` } : {};
  const headers = { ...options.headers, ...authorization };
  const response = await fetch(path, { ...options, headers }).catch(unreachable);
  if (response.status === 401) throw new TokenNeeded();
  return response;
}

async function refusal(response) {
  if (PROXY_STATUSES.includes(response.status)) return new Unreachable();
  const text = await response.text().catch(unreachable);
  return new Error(`The gateway answered HTTP ${response.status}: ${text.slice(0, 300)}`);
}

export async function getJson(path) {
  const response = await request(path, { signal: AbortSignal.timeout(15_000) });
  // When a service is down, /readyz says so in JSON under status 503.
  if (response.headers.get("content-type") !== "application/json") throw await refusal(response);
  return response.json().catch(unreachable);
}

export async function callMcp(method, params = {}, { signal, onProgress } = {}) {
  const id = ++requestCount;
  const response = await request("mcp", {
    method: "POST",
    signal,
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id, method, params: { ...params, _meta: { progressToken: id } } }),
  });
  if (!response.ok) throw await refusal(response);
  for await (const message of events(response)) {
    if (message.error) throw new Error(message.error.message);
    if (message.result) return message.result;
    if (message.method === "notifications/progress") onProgress?.(message.params);
  }
  throw new Unreachable();
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  const read = () => reader.read().catch(unreachable);
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.filter((line) => line.startsWith("data: {")).map((line) => JSON.parse(line.slice(6)));
  }
}
