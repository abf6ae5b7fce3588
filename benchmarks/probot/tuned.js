// Probot at its quickest: it acknowledges first, keeps the config, and sends both writes at once.
// It also does without the throttle, retries and the request log.

import { createServer } from "node:http";
import { ProbotOctokit, createNodeMiddleware, createProbot } from "probot";
import { CONFIG_FILE, DEFAULTS, triage } from "./triage.js";

const configs = new Map();

async function handle(context) {
  const { repository, issue } = context.payload;
  if (!configs.has(repository.id)) configs.set(repository.id, context.config(CONFIG_FILE, DEFAULTS));
  const { label, body } = triage(issue, await configs.get(repository.id));
  await Promise.all([
    context.octokit.rest.issues.addLabels(context.issue({ labels: [label] })),
    context.octokit.rest.issues.createComment(context.issue({ body })),
  ]);
}

const off = { enabled: false };
const Octokit = ProbotOctokit.defaults((options) => ({ ...options, throttle: off, retry: off }));
const middleware = await createNodeMiddleware(
  (app) => {
    app.on("issues.opened", (context) => {
      setImmediate(() => handle(context).catch((error) => app.log.error(error)));
    });
  },
  { probot: createProbot({ overrides: { Octokit, logLevel: "warn" } }) },
);

createServer({ keepAliveTimeout: 75_000 }, (request, response) =>
  middleware(request, response, () => response.writeHead(404).end()),
).listen({ port: Number(process.env.PORT), host: "127.0.0.1", backlog: 2048 });
