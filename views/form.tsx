/** A form that works as plain HTML. With htmx it stays in place and shows the server's answer inside itself. */
import { CircleAlert, CircleCheck } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";

export interface FormProps {
  readonly action: string;
  readonly id?: string;
  readonly class?: string;
  readonly files?: boolean;
  readonly feedback?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function Form({ action, files, feedback, children, ...attributes }: FormProps): VNode {
  return (
    <form
      {...attributes}
      method="post"
      action={action}
      enctype={files ? "multipart/form-data" : undefined}
      hx-post={action}
      hx-target="find .feedback"
      hx-sync="this:drop"
    >
      {children}
      <div class="feedback" aria-live="polite">{feedback}</div>
    </form>
  );
}

export function Feedback({ good, children }: { good?: boolean; children: ComponentChildren }): VNode {
  return (
    <p class={good ? "good" : "bad"}>
      {good ? <CircleCheck size={18} /> : <CircleAlert size={18} />}
      <span>{children}</span>
    </p>
  );
}

export interface FieldProps {
  readonly label: string;
  readonly hint?: ComponentChildren;
  readonly class?: string;
  readonly children: ComponentChildren;
}

export function Field({ label, hint, class: kind = "", children }: FieldProps): VNode {
  return (
    <label class={`field ${kind}`}>
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}
