/** Confines a command with bubblewrap: the system's programs to read, one folder to write, and nothing else. */
import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { Context, Effect } from "effect";

export interface SandboxState {
  /** Why there is no sandbox, as the end of a sentence. */
  readonly missing: string | undefined;
}

export interface Launch {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
}

export interface Confinement {
  readonly command: string;
  readonly workspace: string;
  readonly cwd: string;
  /** Bubblewrap's arguments that make up the workspace. */
  readonly mounts: readonly string[];
}

/** Found out once, by the first command, so that an approval and its run agree. */
export const Sandbox = Context.Reference<Effect.Effect<SandboxState>>("vak/Sandbox", {
  defaultValue: () => {
    let probing: Promise<SandboxState> | undefined;
    return Effect.promise(() => probing ??= probe());
  },
});

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
const CONFIGURATION = ["alternatives", "fonts", "ld.so.cache", "localtime", "passwd", "group"].map((name) =>
  `/etc/${name}`
);
/** Test runners look up `localhost`, and the real hosts file would name the person's other machines. */
const HOSTS = "/tmp/.hosts";
const TEMPORARY_BYTES = 2 ** 30;

export function sandboxed({ command, workspace, cwd, mounts }: Confinement): Launch {
  const args = [
    ...isolation(),
    // The home folder may lie under a system one, and Vak's own data must stay out of sight.
    ...["--tmpfs", dirname(workspace), ...mounts],
    ...["--symlink", HOSTS, "/etc/hosts"],
    ...["--remount-ro", dirname(workspace), "--remount-ro", "/", "--chdir", cwd],
    ...["--", "/bin/sh", "-c", `echo 127.0.0.1 localhost > ${HOSTS} && exec "$@"`, "sh"],
    ...[existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh", "-c", command],
  ];
  return { program: "bwrap", args, cwd: workspace, env: bareEnvironment("/tmp") };
}

export function unconfined({ command, workspace, cwd }: Confinement): Launch {
  const [program, flag] = Deno.build.os === "windows" ? ["cmd.exe", "/c"] : ["/bin/sh", "-c"];
  return { program, args: [flag, command], cwd, env: bareEnvironment(workspace) };
}

function bareEnvironment(HOME: string): Launch["env"] {
  const { PATH = "/usr/bin:/bin", SystemRoot } = process.env;
  return { PATH, HOME, LANG: "C.UTF-8", NO_COLOR: "1", ...SystemRoot && { SystemRoot } };
}

function isolation(): string[] {
  return [
    ...["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
    ...[...SYSTEM, ...CONFIGURATION, ...nodeFolders()].flatMap((path) => ["--ro-bind-try", path, path]),
    ...[
      "--proc",
      "/proc",
      "--remount-ro",
      "/proc",
      "--dev",
      "/dev",
      "--size",
      String(TEMPORARY_BYTES),
      "--tmpfs",
      "/tmp",
    ],
  ];
}

/** Version managers keep Node under the person's home, of which nothing else is shown. */
function nodeFolders(): string[] {
  const node = process.env.PATH?.split(delimiter).map((folder) => join(folder, "node")).find(existsSync);
  const bin = node && dirname(realpathSync(node));
  return bin ? [bin, join(bin, "../lib/node_modules")] : [];
}

function probe(): Promise<SandboxState> {
  if (Deno.build.os !== "linux") return Promise.resolve({ missing: "Vak has one only on Linux" });
  return new Promise((resolve) => {
    execFile(
      "bwrap",
      [...isolation(), "--", "/bin/sh", "-c", "true"],
      { timeout: 10_000 },
      (error, _output, complaint) => {
        const broken = `bubblewrap does not work here (${complaint.trim().split("\n")[0] || error?.code})`;
        resolve({
          missing: error ? error.code === "ENOENT" ? "bubblewrap is not installed" : broken : undefined,
        });
      },
    );
  });
}
