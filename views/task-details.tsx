/** Everything about one task: the request in the person's words, each step, and what it cost. */
import { ArrowLeft } from "lucide-preact";
import type { VNode } from "preact";
import type { TaskDetails } from "../machines/steps.ts";
import type { Task } from "../machines/task.ts";
import { Feedback } from "./form.tsx";
import { Page } from "./page.tsx";
import { Cursor, Partial } from "./partial.tsx";
import { TaskRow } from "./task-row.tsx";
import { Time } from "./time.tsx";

export function TaskPage({ details }: { details: TaskDetails }): VNode {
  const { id, title, conversationId } = details.task;
  return (
    <Page title={title} place="elsewhere" class="details">
      <a class="button quiet back" href={`/conversations/${conversationId}#${id}`}>
        <ArrowLeft size={18} />Back to the conversation
      </a>
      <h1>Details</h1>
      <div id="details">
        <Details details={details} />
      </div>
      <Cursor url={`/tasks/${id}/updates`} watch={conversationId} />
    </Page>
  );
}

export function TaskUpdate({ details }: { details: TaskDetails }): VNode {
  return (
    <Partial id="details" swap="innerMorph">
      <Details details={details} />
    </Partial>
  );
}

function Details({ details: { task, order, model, steps } }: { details: TaskDetails }): VNode {
  const { instruction, deliverables = [], criteria = [] } = order?.assignment ?? {};
  return (
    <>
      <TaskRow task={task} href={`/conversations/${task.conversationId}#${task.resultId ?? task.id}`} />
      {task.problem && <Feedback>{task.problem.message}</Feedback>}
      <dl class="facts">
        <dt>You asked</dt>
        <dd>
          {order?.said.map(({ text, attachments }) => (
            <p key={text} class="quoted">
              {[text, ...attachments.map(({ name }) => `(${name})`)].join("\n")}
            </p>
          ))}
        </dd>
        <dt>Vak's brief</dt>
        <dd>{[instruction, ...deliverables, ...criteria].map((line) => <p key={line}>{line}</p>)}</dd>
        <dt>Model</dt>
        <dd>{model}</dd>
        <dt>Used</dt>
        <dd>{spendInWords(task.spend)}</dd>
      </dl>
      <h2 class="eyebrow">Steps</h2>
      <ol class="steps">
        {steps.map(({ at, text, note, failed }, index) => (
          <li key={index}>
            <Time at={at} exact />
            <div>
              {text}
              {failed && <span class="badge">did not work</span>}
              {note && <small>{note}</small>}
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}

function spendInWords({ tokens, usd, estimated }: Task["spend"]): string {
  const money = usd > 0 ? `, $${usd.toFixed(usd < 0.1 ? 4 : 2)}` : "";
  return `${tokens.toLocaleString("en")} tokens${money}${
    estimated ? " (an estimate, as the model did not report it all)" : ""
  }`;
}
