/** The `vak` command. */
import process from "node:process";
import { parseArgs, type ParseArgsOptionsConfig } from "node:util";
import manifest from "../package.json" with { type: "json" };
import { readConfig } from "./config.ts";
import { Failure } from "./failure.ts";

const HELP = `Vak, a personal assistant that runs on your own computer.

  vak                                  Serve, print a sign-in link and open the browser
  vak serve [--port N] [--host H]      Serve only, on 127.0.0.1:7433 by default
  vak ask TEXT [--file F]… [--json]    Ask, and wait for the answer and its tasks ("-" reads the text from input)
  vak tasks [--json]                   List ongoing and recent tasks

Data lives in VAK_HOME, which is ~/vak-home by default.`;

const ADDRESS = { port: { type: "string" }, host: { type: "string" } } as const;
const JSON_FLAG = { json: { type: "boolean" } } as const;

async function main(argv: string[]): Promise<number> {
  if (argv[0] === "help" || argv.includes("--help") || argv.includes("-h")) return print(HELP);
  if (argv[0] === "--version") return print(manifest.version);

  const [command, ...args] = argv[0] === undefined || argv[0].startsWith("-") ? ["open", ...argv] : argv;
  const config = readConfig(process.env);
  switch (command) {
    case "open":
    case "serve":
      return (await import("./serve.ts")).serve(config, {
        ...parse(args, ADDRESS).values,
        open: command === "open",
      });
    case "ask": {
      const { values, positionals } = parse(
        args,
        { ...JSON_FLAG, file: { type: "string", multiple: true } },
        true,
      );
      return (await import("./ask.ts")).ask(config, positionals.join(" "), values);
    }
    case "tasks":
      return (await import("./tasks.ts")).tasks(config, parse(args, JSON_FLAG).values);
    default:
      throw new Failure(`There is no command "${command}". See vak --help.`, 2);
  }
}

function parse<Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
  allowPositionals = false,
) {
  try {
    return parseArgs({ args, options, allowPositionals });
  } catch (error) {
    throw new Failure(`${error instanceof Error ? error.message.split(". ")[0] : error}. See vak --help.`, 2);
  }
}

function print(text: string): number {
  console.log(text);
  return 0;
}

try {
  Deno.exit(await main(Deno.args));
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  console.error(error.message);
  Deno.exit(error.exitCode);
}
