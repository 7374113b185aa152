/** A task's question, with its options and room for any other answer. */
import type { VNode } from "preact";
import type { Decision } from "../machines/task.ts";
import { Form } from "./form.tsx";
import { Mark } from "./mark.tsx";

export function Questions({ decisions }: { decisions: readonly Decision[] }): VNode {
  return <>{decisions.map((decision) => <Question key={decision.id} decision={decision} />)}</>;
}

function Question(
  { decision: { id, title, question, options, fingerprint } }: { decision: Decision },
): VNode {
  const bound = <input type="hidden" name="fingerprint" value={fingerprint} />;
  return (
    <section id={id} class="question" aria-label={`Question about ${title}`}>
      <Mark size={40} mood="calm" />
      <p class="eyebrow">{title}</p>
      <p class="question-text">{question}</p>
      {options.length > 0 && (
        <Form class="buttons" action={`/decisions/${id}`}>
          {bound}
          {options.map((option) => (
            <button key={option} type="submit" name="answer" value={option}>{option}</button>
          ))}
        </Form>
      )}
      <Form class="question-answer" action={`/decisions/${id}`}>
        {bound}
        <input
          id={`${id}-answer`}
          name="answer"
          required
          autocomplete="off"
          aria-label="Your answer"
          placeholder={options.length > 0 ? "Or in your own words" : "Your answer"}
        />
        <button type="submit" class="primary">Answer</button>
      </Form>
    </section>
  );
}
