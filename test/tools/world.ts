/** Real folders and loopback servers, each removed when its test ends. */
import { Effect } from "effect";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Content, Tool, ToolContext } from "../../connectors/tools/tool.ts";

export function makeFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "vak-tools-" }));
  onTestFinished(() => Deno.remove(folder, { recursive: true }));

  for (const [path, content] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(folder, path)), { recursive: true });
    Deno.writeFileSync(join(folder, path), typeof content === "string" ? utf8(content) : content);
  }
  return folder;
}

export interface Site {
  readonly host: string;
  readonly port: number;
  readonly url: string;
  readonly requests: { method: string; url: URL; headers: Headers; body: string }[];
}

export function serve(
  answer: (url: URL) => Response | Promise<Response>,
  tls?: Deno.TlsCertifiedKeyPem,
): Site {
  const requests: Site["requests"] = [];
  const stop = new AbortController();
  const options = { hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {}, ...tls };
  const server = Deno.serve(options, async (request) => {
    const url = new URL(request.url);
    requests.push({
      method: request.method,
      url,
      headers: new Headers(request.headers),
      body: await request.text(),
    });
    return await answer(url);
  });
  onTestFinished(() => stop.abort());

  const host = `127.0.0.1:${server.addr.port}`;
  return { host, port: server.addr.port, url: `http://${host}`, requests };
}

export async function run<Args>(
  tool: Tool<Args>,
  args: Args,
  context: Partial<ToolContext>,
): Promise<Content> {
  const whole: ToolContext = {
    folder: "",
    allowHosts: [],
    search: { provider: "searxng" },
    task: "t_1",
    history: { shadow: "", keep: () => Effect.void },
    ...context,
  };
  const output = await Effect.runPromise(tool.run(tool.args.parse(args), whole));
  if (!("text" in output)) throw new Error(`${tool.name} gave no content`);
  return output;
}

/** The message of an expected refusal. A success or a defect fails the test. */
export async function refusal(attempt: Promise<unknown>): Promise<string> {
  const outcome = await attempt.catch((error: unknown) => error);
  if (outcome instanceof Error && "_tag" in outcome) return outcome.message;
  throw new Error("Expected a refusal", { cause: outcome });
}

export function utf8(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text);
}

export async function command(program: string, args: string[]): Promise<string> {
  const output = await new Deno.Command(program, { args, signal: AbortSignal.timeout(20_000) }).output();
  if (!output.success) throw new Error(`${program} failed: ${new TextDecoder().decode(output.stderr)}`);
  return new TextDecoder().decode(output.stdout);
}
