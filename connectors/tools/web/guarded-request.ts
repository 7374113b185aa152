/** An HTTP request that reaches only public addresses and allowed hosts, at the first hop and every later one. */
import { Effect } from "effect";
import type { LookupAddress } from "node:dns";
import { hostAndPort, isPublicAddress, literalAddress } from "./address.ts";
import { exchange, type Reply, RequestFailed } from "./exchange.ts";

export interface WebRequest {
  readonly url: string;
  readonly method?: string;
  /** With lower-case names. They go to the first origin only. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
}

export interface Guard {
  readonly allowHosts: readonly string[];
  readonly seconds?: number;
  readonly resolve?: (hostname: string) => Promise<LookupAddress[]>;
}

const MAX_REDIRECTS = 10;
const SECONDS = 30;

/** Any status is a reply. Only a GET follows redirects, so a request with an effect is sent once. */
export function guardedRequest(request: WebRequest, guard: Guard): Effect.Effect<Reply, RequestFailed> {
  const seconds = guard.seconds ?? SECONDS;
  const message = `No complete answer came within ${seconds} seconds. Try later, or another source.`;

  return Effect.timeoutOrElse(follow(request, guard), {
    duration: `${seconds} seconds`,
    orElse: () => Effect.fail(new RequestFailed({ message, mayHaveArrived: true })),
  });
}

const follow = Effect.fnUntraced(
  function* (request: WebRequest, guard: Guard): Effect.fn.Return<Reply, RequestFailed> {
    const method = request.method?.toUpperCase() ?? "GET";
    const first = yield* checkUrl(request.url);
    let url = first;

    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const addresses = yield* permittedAddresses(url, guard);
      const { headers, body }: Partial<WebRequest> = url.origin === first.origin ? request : {};
      const reply = yield* exchange({ url, addresses, method, headers, body });

      const location = [301, 302, 303, 307, 308].includes(reply.status) && reply.headers.location;
      if (!location || method !== "GET") return reply;
      url = yield* checkUrl(location, url);
    }
    return yield* refuse(`${first.href} redirects more than ${MAX_REDIRECTS} times. Try another source.`);
  },
);

function checkUrl(address: string, base?: URL): Effect.Effect<URL, RequestFailed> {
  const url = URL.parse(address, base);
  if (!url || !/^https?:$/.test(url.protocol)) {
    return refuse("Only a full address that begins with http:// or https:// can be fetched.");
  }
  if (url.username || url.password) {
    return refuse("An address with a user name or password is never fetched.");
  }
  // A fragment is never sent, so the leak rule ignores it. It must not come back as part of the reply.
  url.hash = "";
  return Effect.succeed(url);
}

const permittedAddresses = Effect.fnUntraced(
  function* (url: URL, guard: Guard): Effect.fn.Return<LookupAddress[], RequestFailed> {
    const literal = literalAddress(url);
    const addresses = literal
      ? [{ address: literal, family: literal.includes(":") ? 6 : 4 }]
      : yield* Effect.tryPromise(() => (guard.resolve ?? resolveName)(url.hostname)).pipe(
        Effect.catch(({ cause }) => refuse(`${url.hostname} was not found (${cause}). Check the address.`)),
      );

    const host = hostAndPort(url);
    const isAllowed = guard.allowHosts.some((allowed) => allowed.toLowerCase() === host);
    const permitted = addresses.filter(({ address }) => isAllowed || isPublicAddress(address));
    if (permitted.length > 0) return permitted;

    const message = `${host} is not a public address, so nothing was sent to it. ` +
      `The person can allow it in Settings, or by adding ${host} to VAK_ALLOW_HOSTS.`;
    return yield* new RequestFailed({ message, mayHaveArrived: false, privateHost: host });
  },
);

async function resolveName(hostname: string): Promise<LookupAddress[]> {
  const { lookup } = await import("node:dns/promises");
  return await lookup(hostname, { all: true });
}

function refuse(message: string): Effect.Effect<never, RequestFailed> {
  return Effect.fail(new RequestFailed({ message, mayHaveArrived: false }));
}
