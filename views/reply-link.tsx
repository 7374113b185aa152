/** Aims the composer at a task. As a plain link it loads the conversation with that target set. */
import type { ComponentChildren, VNode } from "preact";
import type { Task } from "../machines/task.ts";

export function ReplyLink({ task, children }: { task: Task; children?: ComponentChildren }): VNode | null {
  if (task.state === "stopped") return null;
  return (
    <a
      class="button quiet"
      href={`/conversations/${task.conversationId}?target=${task.id}#composer`}
      data-reply-to={task.id}
      data-title={task.title}
    >
      {children}Reply
    </a>
  );
}
