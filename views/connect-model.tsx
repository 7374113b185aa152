/** The form that connects a model. A key goes in and never comes back out. */
import type { VNode } from "preact";
import type { Provider } from "../machines/choices.ts";
import { COMPATIBLE } from "../machines/model.ts";
import { Field, Form } from "./form.tsx";

export interface ConnectModelProps {
  readonly providers: readonly Provider[];
  /** Where to go once it is connected. */
  readonly back: string;
  readonly offerFallback?: boolean;
}

const WELL_KNOWN = 4;

export function ConnectModel({ providers, back, offerFallback }: ConnectModelProps): VNode {
  const options = providers.map(({ id, name }) => <option key={id} value={id}>{name}</option>);
  return (
    <Form id="connect-model" class="fields" action="/settings/models">
      <input type="hidden" name="back" value={back} />
      <Field label="Provider">
        <select
          name="provider"
          hx-get="/settings/model-names"
          hx-target="#model-names"
          hx-trigger="load, change"
        >
          {options.slice(0, WELL_KNOWN)}
          <option value={COMPATIBLE}>My own server (Ollama, llama.cpp, LM Studio)</option>
          <optgroup label="More providers">{options.slice(WELL_KNOWN)}</optgroup>
        </select>
      </Field>
      <Field class="for-own-server" label="Server address" hint="Any server that speaks the OpenAI protocol.">
        <input name="url" inputmode="url" placeholder="http://localhost:11434/v1" spellcheck={false} />
      </Field>
      <Field
        label="API key"
        hint={
          <>
            Kept on this computer and never shown again.{" "}
            <span class="for-own-server">Most local servers need none.</span>
          </>
        }
      >
        <input name="key" type="password" autocomplete="new-password" />
      </Field>
      <div class="pair">
        <Field label="Model" hint="Leave it empty for the usual choice.">
          <input name="model" list="model-names" autocomplete="off" spellcheck={false} />
        </Field>
        <Field class="for-own-server" label="Context length" hint="In tokens, if the server does not say.">
          <input name="window" type="number" min={2048} />
        </Field>
      </div>
      <datalist id="model-names" />
      <div class="buttons">
        <button type="submit" class="primary" name="then" value="first">Connect</button>
        {offerFallback && <button type="submit" name="then" value="last">Add as a fallback</button>}
        <button type="submit" name="then" value="test">Test</button>
        <span class="busy" role="status">Asking the model…</span>
      </div>
    </Form>
  );
}

export function ModelNames({ models }: { models: readonly Provider[] }): VNode {
  return <>{models.map(({ id, name }) => <option key={id} value={id}>{name}</option>)}</>;
}
