// Every request that the page makes. Tools are called over MCP, exactly as an agent calls them.

const TOKEN_KEY = "refdesk-token";
let requestCount = 0;

export class TokenNeeded extends Error {}

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;

/** Kept until the tab closes. */
export const setToken = (token) => sessionStorage.setItem(TOKEN_KEY, token.trim());

async function request(path, options = {}) {
  // A header holds bytes, and the gateway compares those of UTF-8.
  const token = new TextEncoder().encode(sessionStorage.getItem(TOKEN_KEY) ?? "");
  const authorization = hasToken() ? { authorization: `Bearer ${String.fromCharCode(...token)}` } : {};
  const response = await fetch(path, { ...options, headers: { ...options.headers, ...authorization } });
  if (response.status === 401) throw new TokenNeeded("The gateway requires another token.");
  return response;
}

async function refusal(response) {
  return new Error(`HTTP ${response.status}: ${(await response.text()).slice(0, 300)}`);
}

export async function getJson(path) {
  const response = await request(path, { signal: AbortSignal.timeout(15_000) });
  // When a service is down, /readyz says so in JSON under status 503.
  if (response.headers.get("content-type") !== "application/json") throw await refusal(response);
  return response.json();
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
  throw new Error("The gateway closed the connection before it answered.");
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.filter((line) => line.startsWith("data: {")).map((line) => JSON.parse(line.slice(6)));
  }
}
