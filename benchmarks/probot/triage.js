// What both peers share: the config's defaults, a keyword classifier and the comment.

export const CONFIG_FILE = "triagist.yml";
export const DEFAULTS = {
  prefix: "workflow:",
  keywords: {
    development: ["bug", "fix", "error", "crash", "implement", "add", "feature", "refactor"],
    performance: ["slow", "latency", "memory", "optimize", "performance", "cpu", "timeout"],
    migration: ["migrate", "migration", "upgrade", "replace", "deprecated", "port"],
    research: ["investigate", "compare", "evaluate", "research", "document", "why"],
    "product-design": ["design", "wireframe", "mockup", "persona", "roadmap", "ux"],
  },
};

export function triage(issue, config) {
  const words = new Set(`${issue.title} ${issue.body ?? ""}`.toLowerCase().match(/[a-z]+/g));
  const [type, found] = Object.entries(config.keywords)
    .map(([type, keywords]) => [type, keywords.filter((keyword) => words.has(keyword))])
    .reduce((best, next) => (next[1].length > best[1].length ? next : best));
  return { label: config.prefix + type, body: `**${type}** · ${found.join(", ")}\n\nReact 👍 to accept.` };
}
