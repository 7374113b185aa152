/** The list of conversations. */
import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import type { ConversationStatus } from "../machines/timeline.ts";
import { Lines } from "./lines.tsx";
import { Page } from "./page.tsx";

const NOTES = { idle: undefined, replying: "Replying", waiting: "Needs you", failed: "Needs you" } as const;

export interface ConversationsProps {
  readonly conversations: readonly ConversationStatus[];
  /** The last conversation shown, when there may be older ones. */
  readonly next?: string;
}

export function ConversationsPage({ conversations, next }: ConversationsProps): VNode {
  return (
    <Page title="Conversations" place="Conversations">
      <div class="heading">
        <h1>Conversations</h1>
        <a class="button" href="/">
          <Plus size={18} />New
        </a>
      </div>
      {conversations.length === 0 && (
        <p class="aside">Nothing here yet. Whatever you ask will be kept in this list.</p>
      )}
      <ConversationLines conversations={conversations} />
      {next && <a class="button quiet pager" href={`/conversations?after=${next}`}>Older conversations</a>}
    </Page>
  );
}

export function ConversationLines({ conversations }: ConversationsProps): VNode {
  const lines = conversations.map(({ id, title, state, updatedAt }) => ({
    href: `/conversations/${id}`,
    title,
    note: NOTES[state],
    at: updatedAt,
  }));
  return <Lines lines={lines} />;
}
