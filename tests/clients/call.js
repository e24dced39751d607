// Makes tool calls with the TypeScript SDK, which checks each result against its output schema.
// Reads {sdk, url or command, calls} on stdin, and prints {tools, outcomes}.

import { json } from "node:stream/consumers";

const MODULES = {
  "1.x": ["index", "stdio", "streamableHttp"].map((name) => `@modelcontextprotocol/sdk/client/${name}.js`),
  current: ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"],
};

const { sdk, url, command, calls } = await json(process.stdin);
const modules = await Promise.all(MODULES[sdk].map((name) => import(name)));
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = Object.assign({}, ...modules);

const client = new Client({ name: "refdesk-tests", version: "1" });
await client.connect(
  url ? new StreamableHTTPClientTransport(new URL(url)) : new StdioClientTransport({ command, env: process.env }),
);
const { tools } = await client.listTools();

const outcomes = [];
for (const call of calls) {
  const progress = [];
  const options = { timeout: 120_000, onprogress: (step) => progress.push(step) };
  const result = await (sdk === "1.x" ? client.callTool(call, undefined, options) : client.callTool(call, options));
  outcomes.push({ ...result, progress });
}
await client.close();
console.log(JSON.stringify({ tools: tools.map(({ name }) => name), outcomes }));
