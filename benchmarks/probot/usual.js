// The app as Probot's docs teach it, on Probot's own server, with the write throttle off.

import { ProbotOctokit, run } from "probot";
import { CONFIG_FILE, DEFAULTS, triage } from "./triage.js";

function app(probot) {
  probot.on("issues.opened", async (context) => {
    const config = await context.config(CONFIG_FILE, DEFAULTS);
    const { label, body } = triage(context.payload.issue, config);
    await context.octokit.rest.issues.addLabels(context.issue({ labels: [label] }));
    await context.octokit.rest.issues.createComment(context.issue({ body }));
  });
}

await run(app, { Octokit: ProbotOctokit.defaults((options) => ({ ...options, throttle: { enabled: false } })) });
