// The benchmarks' tool, as an extension of pi.
export default function (pi) {
  pi.registerTool({
    name: "shout",
    label: "Shout",
    description: "Upper-cases a text.",
    parameters: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
    execute: async (_callId, { text }) => ({
      content: [{ type: "text", text: text.toUpperCase() }],
      details: {},
    }),
  });
}
