import { Effect } from "effect";
import { join } from "node:path";
import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { MAX_FILE_BYTES } from "../../connectors/tools/limits.ts";
import type { Reply } from "../../connectors/tools/web/exchange.ts";
import { type Guard, guardedRequest, type WebRequest } from "../../connectors/tools/web/guarded-request.ts";
import { command, makeFolder, refusal, serve, utf8 } from "./world.ts";

function send(request: WebRequest, guard: Guard): Promise<Reply> {
  return Effect.runPromise(guardedRequest(request, guard));
}

function toLoopback(): Promise<{ address: string; family: number }[]> {
  return Promise.resolve([{ address: "127.0.0.1", family: 4 }]);
}

function redirect(location: string, status = 302): Response {
  return new Response(null, { status, headers: { location } });
}

function compressed(encoding: string, bytes: Uint8Array): Response {
  return new Response(new Uint8Array(bytes), { headers: { "content-encoding": encoding } });
}

describe("the guard", () => {
  it("sends nothing to a private host, however it is named", async () => {
    const site = serve(() => new Response("private"));

    for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
      const message = await refusal(send({ url: `http://${host}:${site.port}/` }, { allowHosts: [] }));
      expect(message).toContain("VAK_ALLOW_HOSTS");
    }
    await refusal(
      send({ url: `http://shop.test:${site.port}/` }, { allowHosts: [site.host], resolve: toLoopback }),
    );
    expect(site.requests).toEqual([]);
  });

  it("checks a redirect like a first request", async () => {
    const hidden = serve(() => new Response("private"));
    const site = serve(() => redirect(hidden.url));

    expect(await refusal(send({ url: site.url }, { allowHosts: [site.host] }))).toContain(hidden.host);
    expect(hidden.requests).toEqual([]);
  });

  it("refuses other schemes and credentials, in a redirect too", async () => {
    const file = `file://${makeFolder({ "a.txt": "private" })}/a.txt`;
    const site = serve(() => redirect(file));
    const guard = { allowHosts: [site.host] };

    expect(await refusal(send({ url: file }, guard))).toContain("http://");
    expect(await refusal(send({ url: site.url }, guard))).toContain("http://");
    expect(await refusal(send({ url: `http://me:pw@${site.host}` }, guard))).toContain("password");
  });

  it("connects to the address that it checked, and verifies TLS against the name", async () => {
    const folder = makeFolder();
    const [certPath, keyPath] = [join(folder, "cert.pem"), join(folder, "key.pem")];
    await command("openssl", [
      ..."req -x509 -newkey rsa:2048 -nodes -subj /CN=shop.test -addext subjectAltName=DNS:shop.test".split(
        " ",
      ),
      ...["-addext", "basicConstraints=critical,CA:FALSE", "-out", certPath, "-keyout", keyPath],
    ]);
    const cert = Deno.readTextFileSync(certPath);
    const site = serve(() => new Response("hello"), { cert, key: Deno.readTextFileSync(keyPath) });

    // Only this resolver knows these names, so a second look-up anywhere else would fail.
    const asked: string[] = [];
    const guard: Guard = {
      allowHosts: [`shop.test:${site.port}`, `other.test:${site.port}`],
      resolve: (name) => {
        asked.push(name);
        return toLoopback();
      },
    };
    expect(await refusal(send({ url: `https://shop.test:${site.port}/` }, guard))).toMatch(/cert/i);

    const trusted = getCACertificates();
    setDefaultCACertificates([cert]);
    onTestFinished(() => setDefaultCACertificates(trusted));
    expect((await send({ url: `https://shop.test:${site.port}/` }, guard)).status).toBe(200);
    expect(await refusal(send({ url: `https://other.test:${site.port}/` }, guard))).toMatch(/cert/i);

    expect(asked).toEqual(["shop.test", "shop.test", "other.test"]);
    expect(site.requests.map(({ url }) => url.hostname)).toEqual(["shop.test"]);
  });
});

describe("a request", () => {
  it("carries a method and a body once, without following the redirect", async () => {
    const site = serve(() => redirect("/again", 307));
    const url = `http://localhost:${site.port}/`;
    const reply = await send({ url, method: "POST", body: "é" }, { allowHosts: [`localhost:${site.port}`] });

    expect(reply.status).toBe(307);
    expect(site.requests).toMatchObject([{ method: "POST", body: "é" }]);
    expect(site.requests[0]?.headers.get("content-length")).toBe("2");
  });

  it("keeps its headers from another origin", async () => {
    const other = serve(() => new Response("ok"));
    const site = serve(() => redirect(other.url));
    await send({ url: site.url, headers: { "x-key": "k" } }, { allowHosts: [site.host, other.host] });

    expect([site, other].map(({ requests }) => requests[0]?.headers.get("x-key"))).toEqual(["k", null]);
  });

  it("ends a redirect loop", async () => {
    const site = serve(() => redirect("/"));
    expect(await refusal(send({ url: site.url }, { allowHosts: [site.host] }))).toContain("more than 10");
  });

  it("unpacks an answer, up to the size limit", async () => {
    const site = serve(({ pathname }) => {
      if (pathname === "/br") return compressed("br", brotliCompressSync("hello"));
      if (pathname === "/broken") return compressed("gzip", utf8("not gzip"));
      if (pathname === "/empty") return compressed("gzip", new Uint8Array());
      return compressed("gzip", gzipSync(new Uint8Array(MAX_FILE_BYTES + 1)));
    });
    const guard = { allowHosts: [site.host] };

    expect(new TextDecoder().decode((await send({ url: `${site.url}/br` }, guard)).bytes)).toBe("hello");
    expect((await send({ url: `${site.url}/empty` }, guard)).bytes).toHaveLength(0);
    expect(await refusal(send({ url: `${site.url}/broken` }, guard))).toContain("failed");
    expect(await refusal(send({ url: site.url }, guard))).toContain("over 50 MB");
  });

  it("hangs up on a time-out and on an interruption", async () => {
    let hangUps = 0;
    const site = serve(() =>
      new Response(
        new ReadableStream({ start: (body) => body.enqueue(utf8("a")), cancel: () => void hangUps++ }),
      )
    );
    const allowHosts = [site.host];

    expect(await refusal(send({ url: site.url }, { allowHosts, seconds: 0.5 }))).toContain(
      "within 0.5 seconds",
    );
    await Effect.runPromise(Effect.timeoutOption(guardedRequest({ url: site.url }, { allowHosts }), 500));
    await expect.poll(() => hangUps).toBe(2);
  });

  it("tells a request that never left from one that may have arrived", async () => {
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const host = `127.0.0.1:${listener.addr.port}`;
    const post = (): Promise<Reply> =>
      send({ url: `http://${host}`, method: "POST" }, { allowHosts: [host] });

    const dropped = expect(post()).rejects.toMatchObject({ mayHaveArrived: true });
    const connection = await listener.accept();
    await connection.read(new Uint8Array(1024));
    connection.close();
    await dropped;

    listener.close();
    await expect(post()).rejects.toMatchObject({ mayHaveArrived: false });
  });
});
