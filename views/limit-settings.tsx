/** What each day has cost, and the limits. */
import type { VNode } from "preact";
import { inWords } from "../machines/budget.ts";
import type { DaySpend, SettingsView } from "../machines/choices.ts";
import { Field, Form } from "./form.tsx";

export function LimitSettings(
  { view: { settings: { limits: { task, day } }, spend } }: { view: SettingsView },
): VNode {
  return (
    <Form class="fields" action="/settings/limits">
      <SpendChart days={spend} />
      <div class="pair">
        <Limit name="dayUsd" label="US dollars a day" value={day.usd} />
        <Limit name="dayTokens" label="Tokens a day" value={day.tokens} />
      </div>
      <div class="pair">
        <Limit name="taskUsd" label="US dollars a task" value={task.usd} />
        <Limit name="taskTokens" label="Tokens a task" value={task.tokens} />
      </div>
      <Limit name="taskMinutes" label="Minutes of work a task" value={task.seconds / 60} />
      <div class="buttons">
        <button type="submit">Save limits</button>
      </div>
    </Form>
  );
}

function Limit({ label, ...input }: { name: string; label: string; value: number }): VNode {
  return (
    <Field label={label}>
      <input {...input} type="number" min={0} step="any" required />
    </Field>
  );
}

const [STEP, BAR, HEIGHT] = [16, 11, 96];
const dates = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** In money, or in tokens when no model had a price. */
function SpendChart({ days }: { days: readonly DaySpend[] }): VNode {
  const unit = days.some(({ usd }) => usd > 0) ? "usd" : "tokens";
  const most = Math.max(...days.map((day) => day[unit]));
  const total = days.reduce((sum, day) => sum + day[unit], 0);
  const nameOf = ({ day }: DaySpend): string => dates.format(Date.parse(day));
  const words = (day: DaySpend): string => `${nameOf(day)}: ${inWords(day[unit], unit)}`;
  const today = days.at(-1);
  return (
    <figure class="spend">
      <figcaption>
        <strong>{inWords(today?.[unit] ?? 0, unit)}</strong> today
        <span>{inWords(total, unit)} in {days.length} days</span>
      </figcaption>
      <svg
        viewBox={`0 0 ${(days.length - 1) * STEP + BAR} ${HEIGHT}`}
        role="img"
        aria-label={`Spend by day. ${
          days.filter((day) => day[unit] > 0).map(words).join(". ") || "Nothing yet"
        }.`}
      >
        {days.map((day, index) => {
          const height = Math.max(2, most > 0 ? day[unit] / most * HEIGHT : 0);
          const tone = day[unit] === 0 ? "none" : day === today ? "today" : undefined;
          return (
            <rect
              key={day.day}
              class={tone}
              x={index * STEP}
              y={HEIGHT - height}
              width={BAR}
              height={height}
              rx={1.5}
            >
              <title>{words(day)}</title>
            </rect>
          );
        })}
      </svg>
      <p class="aside">
        <span>{days[0] && nameOf(days[0])}</span>
        {most > 0 && <span>highest {inWords(most, unit)}</span>}
        <span>Today</span>
      </p>
    </figure>
  );
}
