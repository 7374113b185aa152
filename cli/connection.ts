/** A way to Vak that does not depend on a server: it uses the one that is running, or runs one itself. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Contact, findServer } from "./client.ts";
import type { Config } from "./config.ts";
import { Failure, HomeInUse } from "./failure.ts";
import type { Host } from "./host.ts";

const TRIES = 5;
const RESTART_MS = 30_000;

export class Connection {
  private server: Contact | undefined;
  private own: Host | undefined;

  constructor(private readonly config: Config) {}

  /** Whether work stops when this process does. */
  get isOwn(): boolean {
    return this.own !== undefined;
  }

  /** If the server goes away meanwhile, `work` runs again with the next one, so it must be safe to repeat. */
  async use<A>(work: (server: Contact) => Promise<A>): Promise<A> {
    for (let tries = 1;; tries++) {
      try {
        return await work(this.server ??= await this.connect());
      } catch (error) {
        const mayPass = error instanceof HomeInUse || !(error instanceof Failure);
        if (!mayPass || this.own || tries === TRIES) throw error;
        // Taking the home now would keep a server that is being restarted from coming back.
        this.server = this.server && !this.server.temporary ? await this.awaitRestart() : undefined;
      }
    }
  }

  async close(): Promise<void> {
    await this.own?.close();
  }

  private async connect(): Promise<Contact> {
    const running = await findServer(this.config);
    if (running) return running;
    const { startHost } = await import("./host.ts");
    return this.own = await startHost(this.config, { host: "127.0.0.1", port: 0, temporary: true });
  }

  private async awaitRestart(): Promise<Contact> {
    for (const end = Date.now() + RESTART_MS; Date.now() < end; await sleep(200)) {
      const running = await findServer(this.config);
      if (running) return running;
    }
    throw new Failure(
      "The server has stopped. What it had accepted is saved, and goes on when Vak next runs.",
    );
  }
}
