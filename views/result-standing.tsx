/** The parts of a result that follow its task: whether it is still the latest version, and what can be done with it. */
import { Reply } from "lucide-preact";
import type { VNode } from "preact";
import type { Task } from "../machines/task.ts";
import { Feedback, Form } from "./form.tsx";
import { Partial } from "./partial.tsx";
import { ReplyLink } from "./reply-link.tsx";

interface StandingProps {
  readonly task: Task;
  /** The result's revision. */
  readonly revision: number;
}

export function resultAnchor({ id, revision }: { id: string; revision: number }): string {
  return `${id}-v${revision}`;
}

/** Where a task's latest result is in its conversation, or else its row. */
export function placeOf({ id, conversationId, result }: Task): string {
  return `/conversations/${conversationId}#${result ? resultAnchor(result) : id}`;
}

export function Version({ task, revision }: StandingProps): VNode | null {
  if (isLatest({ task, revision })) {
    return revision > 1 ? <span class="badge">Version {revision}</span> : null;
  }
  const newer = task.result && task.result.revision > revision ? task.result : undefined;
  return (
    <>
      <span class="badge earlier">Earlier version {revision}</span>
      {newer
        ? <a href={placeOf(task)}>See version {newer.revision}</a>
        : <span>from before your change</span>}
    </>
  );
}

export function ResultActions({ task, revision }: StandingProps): VNode | null {
  const { result } = task;
  if (result?.revision !== revision) return null;
  const canApply = result.kind === "change" && !result.applied && isLatest({ task, revision });
  return (
    <Form
      class="buttons"
      action={`/results/${result.id}/apply`}
      feedback={result.applied && <Feedback good>Applied to your files.</Feedback>}
    >
      {canApply && <button type="submit" class="primary" name="revision" value={revision}>Apply</button>}
      <ReplyLink task={task}>
        <Reply size={18} />
      </ReplyLink>
    </Form>
  );
}

/** Brings every version of a task's result on the page up to date. */
export function ResultsUpdate({ task }: { task: Task }): VNode {
  const { id = "", revision: latest = 0 } = task.result ?? {};
  return (
    <>
      {Array.from({ length: latest }, (_, index) => index + 1).map((revision) => (
        <>
          <Partial id={`${resultAnchor({ id, revision })}-version`} swap="innerMorph">
            <Version task={task} revision={revision} />
          </Partial>
          <Partial id={`${resultAnchor({ id, revision })}-actions`} swap="innerMorph">
            <ResultActions task={task} revision={revision} />
          </Partial>
        </>
      ))}
    </>
  );
}

function isLatest({ task: { result, revision: taskRevision }, revision }: StandingProps): boolean {
  return result?.revision === revision && result.taskRevision === taskRevision;
}
