/** One task in one line: what it is, how it stands in plain words, and what can be done about it. */
import {
  CalendarClock,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDotDashed,
  CirclePause,
  CircleStop,
  Contrast,
  type LucideIcon,
  MessageCircleQuestion,
} from "lucide-preact";
import type { VNode } from "preact";
import { hasEnded, type Progress, stateInWords, type Task, type TaskState } from "../machines/task.ts";
import { Form } from "./form.tsx";
import { Time } from "./time.tsx";

const ICONS: Record<TaskState, LucideIcon> = {
  queued: CircleDashed,
  working: CircleDotDashed,
  waiting: MessageCircleQuestion,
  scheduled: CalendarClock,
  paused: CirclePause,
  complete: CircleCheck,
  partial: Contrast,
  failed: CircleAlert,
  stopped: CircleStop,
};

/** The title leads to `href`, or to the task's details. */
export function TaskRow({ task, href }: { task: Task; href?: string }): VNode {
  const Icon = ICONS[task.state];
  return (
    <div id={task.id} class="task" data-state={task.state} role="group" aria-label={`Task: ${task.title}`}>
      <Icon class="task-icon" size={22} />
      <div class="task-words">
        <a class="task-title" href={href ?? `/details/${task.id}`}>{task.title}</a>
        <p>
          <strong aria-live="polite">{stateInWords(task)}</strong>
          {task.state === "working" && <Activity progress={task} />}
          {task.state === "queued" && <span>starts when other work makes room</span>}
        </p>
      </div>
      <Controls task={task} />
    </div>
  );
}

export function Activity({ progress: { activity, attempt, retry } }: { progress: Progress }): VNode {
  if (retry) {
    return (
      <>
        <span>
          next try at <Time at={retry.at} exact /> (attempt {attempt})
        </span>
        <small>{retry.cause}</small>
      </>
    );
  }
  return (
    <>
      {activity && <span>{activity}</span>}
      {attempt > 1 && <span>attempt {attempt}</span>}
    </>
  );
}

function Controls({ task }: { task: Task }): VNode {
  const held = task.state === "paused" || task.pauseRequested;
  const open = [held ? "Resume" : "Pause", "Stop"];
  const controls = task.state === "failed" ? ["Retry"] : hasEnded(task) ? [] : open;
  return (
    <Form class="task-controls" action={`/tasks/${task.id}`}>
      {controls.map((label) => (
        <button key={label} type="submit" class="quiet" name="control" value={label.toLowerCase()}>
          {label}
        </button>
      ))}
      <a class="button quiet" href={`/details/${task.id}`}>Details</a>
    </Form>
  );
}
