import type { ModelFailure } from "../../machines/model.ts";

export function failureOf(
  symptom: { status: number; detail: string; retryAfterMs?: number },
  _callee: { name: string; model: string; key: string | undefined },
): ModelFailure {
  const { status, detail: message, retryAfterMs } = symptom;
  if (/too long|context/i.test(message)) return { kind: "overflow", message };
  if ([401, 402, 403].includes(status) || /quota|credit|billing/i.test(message)) {
    return { kind: "refused", message };
  }
  return status === 429 || status >= 500
    ? { kind: "busy", message, retryAfterMs }
    : { kind: "invalid", message };
}
