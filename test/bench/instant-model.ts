/** An OpenAI-compatible model that answers in one write, so that its own time hardly counts. */

export interface Heard {
  readonly at: number;
  readonly body: string;
}

/** `decide` gives the tool call to make, or nothing to answer in text. */
export function instantModel(decide: () => { name: string; args: object } | undefined) {
  const requests: Heard[] = [];
  const chunk = (delta: object, finish_reason: string | null) =>
    `data: ${
      JSON.stringify({
        id: "x",
        object: "chat.completion.chunk",
        choices: [{ index: 0, delta, finish_reason }],
      })
    }\n\n`;

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    requests.push({ at: performance.now(), body: await request.text() });
    const call = decide();
    const named = call && { name: call.name, arguments: JSON.stringify(call.args) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: `call${requests.length}`, type: "function", function: named }] }
      : { content: "done" };
    const body = `${chunk({ role: "assistant", ...delta }, null)}${
      chunk({}, call ? "tool_calls" : "stop")
    }data: [DONE]\n\n`;
    return new Response(body, { headers: { "Content-Type": "text/event-stream" } });
  });
  return { url: `http://127.0.0.1:${server.addr.port}/v1`, requests, close: () => server.shutdown() };
}
