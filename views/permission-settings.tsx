/** The standing permissions that a person gave, and whether commands have a sandbox. */
import type { VNode } from "preact";
import type { SettingsView } from "../machines/choices.ts";
import { Form } from "./form.tsx";
import { Time } from "./time.tsx";

export function PermissionSettings({ view: { permissions, noSandbox } }: { view: SettingsView }): VNode {
  return (
    <>
      {permissions.length === 0 && <p>You have given none, so Vak asks every time.</p>}
      {permissions.map(({ id, label, grantedAt }) => (
        <Form key={id} class="entry" action={`/settings/permissions/${id}/revoke`}>
          <p>
            {label}
            <small>
              Given <Time at={grantedAt} withClock />
            </small>
          </p>
          <button type="submit" class="quiet">Revoke</button>
        </Form>
      ))}
      <p class="aside">
        {noSandbox
          ? `Commands have no sandbox, because ${noSandbox}, so each one needs your approval.`
          : "Commands run in a sandbox with no network, so they need no approval."}
      </p>
    </>
  );
}
