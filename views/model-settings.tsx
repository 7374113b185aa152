/** The connected models in their order, and the way to add one. */
import type { VNode } from "preact";
import type { SettingsView } from "../machines/choices.ts";
import { ConnectModel } from "./connect-model.tsx";
import { Form } from "./form.tsx";

export function ModelSettings(
  { view: { settings: { models }, fixed, providers } }: { view: SettingsView },
): VNode {
  const isFixed = fixed.includes("models");
  const form = <ConnectModel providers={providers} back="/settings" offerFallback={models.length > 0} />;
  if (models.length === 0) return form;
  return (
    <>
      <ol class="models">
        {models.map((ref, index) => (
          <li key={index}>
            <Form class="entry" action="/settings/ladder">
              <input type="hidden" name="model" value={JSON.stringify(ref)} />
              <p>
                <strong>{ref.model}</strong>
                <span class="badge">{index === 0 ? "First choice" : "Fallback"}</span>
                <small>{ref.url ?? providers.find(({ id }) => id === ref.provider)?.name}</small>
              </p>
              {index > 0 && <button type="submit" class="quiet" name="then" value="first">Make first</button>}
              <button type="submit" class="quiet" name="then" value="test">Test</button>
              {!isFixed && <button type="submit" class="quiet" name="then" value="remove">Remove</button>}
            </Form>
          </li>
        ))}
      </ol>
      {isFixed
        ? <p class="aside">VAK_MODEL sets the model. Start Vak without it to choose one here.</p>
        : (
          <details>
            <summary>Add a model, or change a key</summary>
            {form}
          </details>
        )}
    </>
  );
}
