/** Vak's JSON API as tests use it, over a socket or without one. */
import { expect } from "vitest";

export const TOKEN = "a-token-for-tests";

export function clientOf(fetcher: (path: string, init: RequestInit) => Response | Promise<Response>) {
  const request = async (method: string, path: string, body?: unknown, headers = {}) =>
    await fetcher(path, {
      method,
      headers: { Authorization: `Bearer ${TOKEN}`, ...headers },
      body: body === undefined || typeof body === "string" || body instanceof FormData
        ? body
        : JSON.stringify(body),
    });

  async function json(method: string, path: string, body?: unknown, headers = {}) {
    const response = await request(method, path, body, headers);
    const answer = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${answer.detail}`);
    return answer;
  }

  const get = (path: string) => json("GET", path);
  const post = (path: string, body?: unknown, headers = {}) => json("POST", path, body, headers);
  const read = (id: string) => get(`/api/conversations/${id}`);
  const say = (id: string, text: string, more = {}) =>
    post(`/api/conversations/${id}/messages`, { text, ...more }, { "Idempotency-Key": crypto.randomUUID() });

  /** Waits until the conversation has the shape, and returns it. */
  async function until(id: string, shape: object) {
    let conversation;
    await expect.poll(async () => conversation = await read(id)).toMatchObject(shape);
    return conversation;
  }

  /** Waits until nothing is being replied to or worked on. */
  async function settled(id: string) {
    const busy = (conversation) =>
      conversation.state === "replying" ||
      conversation.tasks.some(({ state }) => ["queued", "working"].includes(state));
    await expect.poll(async () => busy(await read(id))).toBe(false);
    return read(id);
  }

  async function ask(text: string, more = {}): Promise<string> {
    const { id } = await post("/api/conversations", {});
    await say(id, text, more);
    return id;
  }

  async function upload(name: string, content: BlobPart): Promise<string> {
    const form = new FormData();
    form.set("file", new File([content], name));
    return (await post("/api/attachments", form)).id;
  }

  const events = async (id: string) => (await get(`/api/actors/${id}`)).events;

  return { request, get, post, read, say, ask, until, settled, upload, events };
}

export function texts(conversation): string[] {
  return conversation.messages.map(({ text }) => text);
}
